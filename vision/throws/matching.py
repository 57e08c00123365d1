"""Gives each settled die its part in the throw that was asked for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from vision.dice import FACES, Die, Kind
from vision.sets import DiceSet, colours
from vision.sets.checking import name
from vision.throws.opposites import guess_top, look_up
from vision.throws.results import AskedDie, DieResult, Reading, Rethrow
from vision.watcher import Settled


def match(settled: Settled, asked: Sequence[AskedDie], dice_set: DiceSet) -> Reading | Rethrow:
    """Dice that nothing else tells apart are given from left to right in the picture."""
    if len(settled.dice) != len(asked):
        short = len(settled.dice) < len(asked)
        fault = "A die is missing" if short else "There are too many dice"
        return Rethrow("missing" if short else "extra", f"{fault}. Throw {in_words(asked)}.")
    if any(die.pose == "cocked" for die in settled.dice):
        return Rethrow("cocked", "A die is cocked. Throw again.")
    expected: set[Kind] = {each.kind for each in asked}
    if any(each.role == "tens" for each in asked):
        expected.add("d100")
    dice = _fit_kinds([look_up(dice_set, die, expected) for die in settled.dice], asked)
    if dice is None:
        return Rethrow("wrong-kind", f"A die is of the wrong kind. Throw {in_words(asked)}.")
    return Reading(assign(dice, asked, dice_set), settled)


def assign(dice: Sequence[DieResult], asked: Sequence[AskedDie], dice_set: DiceSet) -> tuple[DieResult, ...]:
    """A result for each die that was asked for. `dice` must be as many, and of those kinds."""
    results: dict[int, DieResult] = {}
    for kind in {each.kind for each in asked}:
        places = [i for i, each in enumerate(asked) if each.kind == kind]
        pool = [known for known in dice if _family(known.kind) == kind]
        results.update(zip(places, _cast_roles(pool, [asked[i] for i in places], dice_set), strict=True))
    return tuple(results[i] for i in range(len(asked)))


def _family(kind: Kind) -> Kind:
    """A tens die is a d10."""
    return "d10" if kind == "d100" else kind


def in_words(asked: Sequence[AskedDie]) -> str:
    counts = Counter(name("d100" if each.role == "tens" else each.kind) for each in asked)
    return " and ".join(f"one {kind}" if count == 1 else f"{count} {kind}s" for kind, count in counts.items())


def nearest_face(kind: Kind, die: Die) -> int:
    """The best guess at a die's face, if it is really of another kind than it was read as."""
    face = die.face // 10 if die.kind == "d100" else die.face
    return min(FACES[kind], key=lambda each: abs(each - face))


def _fit_kinds(dice: list[DieResult], asked: Sequence[AskedDie]) -> list[DieResult] | None:
    """A die of the wrong kind spoils the throw, unless the reader doubts it: then it may be the right one."""
    room = Counter(each.kind for each in asked)
    tens = sum(each.role == "tens" for each in asked)
    fitted, misfits = [], []
    for known in sorted(dice, key=lambda known: known.doubt == "face"):
        if room[_family(known.kind)] and (tens or known.kind != "d100"):
            room[_family(known.kind)] -= 1
            tens -= known.kind == "d100"
            fitted.append(known)
        elif known.die.sure or known.doubt is None:
            return None
        else:
            misfits.append(known)
    for known, kind in zip(misfits, room.elements(), strict=True):
        face = nearest_face(kind, known.die)
        fitted.append(DieResult(known.die, kind, face, guess_top(kind, face), "face"))
    return sorted(fitted, key=lambda known: known.die.x)


def _cast_roles(pool: list[DieResult], asked: list[AskedDie], dice_set: DiceSet) -> list[DieResult]:
    """`pool` holds as many dice of one kind as were asked for."""
    cast: dict[int, tuple[DieResult, bool]] = {}
    pool, certain = list(pool), True
    for place, each in enumerate(asked):
        printed = next((known for known in pool if known.kind == "d100"), None)
        if each.role == "tens" and printed:
            certain &= not _may_be_a_plain_d10(printed, pool, dice_set)
            cast[place] = printed, certain
            pool.remove(printed)
    for place, each in enumerate(asked):
        if each.role in ("tens", "draw") and place not in cast:
            index, clear = _pick(pool, each, dice_set)
            certain &= clear or all_show_the_same(pool)
            cast[place] = pool.pop(index), certain
    rest = [place for place in range(len(asked)) if place not in cast]
    certain &= len({asked[place].role for place in rest}) < 2 or all_show_the_same(pool)
    cast.update((place, (known, certain)) for place, known in zip(rest, pool, strict=True))
    return [_result(each, *cast[place]) for place, each in enumerate(asked)]


def _may_be_a_plain_d10(printed: DieResult, pool: list[DieResult], dice_set: DiceSet) -> bool:
    """A doubtful tens die, while another die has the colour that was learnt for the tens."""
    if printed.doubt != "face" or not dice_set.tens_colour or len(pool) < 2:
        return False
    index, clear = colours.nearest([known.die.colour for known in pool], dice_set.tens_colour)
    return clear and pool[index] is not printed


def _pick(pool: list[DieResult], asked: AskedDie, dice_set: DiceSet) -> tuple[int, bool]:
    """The die that has a role by its colour, and whether that is beyond doubt."""
    if len(pool) == 1:
        return 0, True
    seen = [known.die.colour for known in pool]
    learnt = dice_set.tens_colour if asked.role == "tens" else dice_set.draw_colour
    opinions = [colours.nearest(seen, learnt)] if learnt else []
    if asked.role == "draw":
        opinions.append(colours.odd_one(seen))
    elif not learnt:
        # Of two d10s, one that the reader doubts is likelier to be a misread tens die.
        return max(range(len(pool)), key=lambda i: pool[i].doubt == "face"), False
    firm = {index for index, clear in opinions if clear}
    return (firm.pop(), True) if len(firm) == 1 else (opinions[0][0], False)


def all_show_the_same(pool: list[DieResult]) -> bool:
    return all(known.doubt is None and known.top == pool[0].top for known in pool)


def _result(asked: AskedDie, known: DieResult, role_is_certain: bool) -> DieResult:
    return replace(known, role=asked.role, doubt=known.doubt if role_is_certain else "role")
