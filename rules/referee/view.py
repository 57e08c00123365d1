"""A live duel as the public sees it."""

import math

from rules.games.asks import Ask, Throw
from rules.referee.bout import Bout
from rules.referee.desk import slot
from rules.wire.public import MAX_SHOWN, Asking, Duel


def fingerprint(bout: Bout) -> object:
    """Differs whenever `view` would, and is far cheaper."""
    race = bout.facedown
    racing = race and (race.phase, tuple(race.waiting_on), race.verdict is not None and race.verdict.slams)
    return bout.record.id, bout.record.length, racing, [bout.throws.by(throw) for throw in bout.throws.due]


def view(bout: Bout) -> Duel:
    record, race = bout.record, bout.facedown
    progress, answers = record.progress, record.standing
    last_verdict = next((answer.verdict for answer in reversed(answers) if answer.race), None)
    return Duel(
        id=record.id,
        game=record.started.game,
        title=record.game.title,
        setup=record.started.setup,
        players=tuple(record.players.values()),
        phase=race.phase if race else "asking" if progress.open else "over",
        scene=record.game.scene(),
        events=tuple(progress.events[-MAX_SHOWN:]),
        answers=tuple(answers[-MAX_SHOWN:]),
        asks=tuple(_asking(bout, ask) for ask in progress.open if ask.key in record.askings),
        waiting_on=tuple(race.waiting_on) if race else (),
        verdict=race.verdict if race else last_verdict,
        window_ends=race.window_ends if race else None,
        window_s=record.started.window_s,
        keeper=record.started.keeper,
        bell_rung=bool(race and race.bell_rung),
        outcome=progress.outcome,
    )


def _asking(bout: Bout, ask: Ask) -> Asking:
    deadline = None if math.isinf(bout.gives_up) else bout.gives_up
    fields: dict[str, object] = {"id": bout.record.askings[ask.key], "deadline": deadline, **slot(ask)}
    player = bout.record.players.get(getattr(ask, "who", None) or "")
    fields |= {"seat": player and player.seat, "by": "cup" if "race" in fields else "typing"}
    if isinstance(ask, Throw):
        fields["by"] = bout.throws.by(ask)
        if revealed := bout.throws.revealed(ask):
            fields |= {"guess": revealed.dice, "picture": revealed.picture}
    return Asking.model_validate(fields)
