"""Turns as the players' cards call them, and each attack from the range to the last wound."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rules.games.asks import Choice, Field
from rules.games.coffins.dice import DAMAGE, KINDS, Pool, Rolled, damage_dice
from rules.games.coffins.setup import AGAIN, NO_SHOT, REMOVED_AT, STOP, CoffinsSetup, Cowpoke
from rules.games.game import Card, Event, Game, Outcome, Scene, Script, Stat, ask
from rules.games.kit import buttons, choose, counted, finish, verb

RANGES = {"short": "Short", "long": "Long", "too far": "Past long range"}


@dataclass(slots=True)
class Figure:
    """How one cowpoke stands, as the fight goes on."""

    card: Cowpoke
    wounds: int
    dead: bool = False
    stars: int = 0  # Since its turn began, as are the clocks.
    clocks: int = 0
    last_attack: dict[str, Any] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.card.name

    @property
    def out(self) -> bool:
        return self.dead or self.wounds >= REMOVED_AT

    @property
    def state(self) -> str:
        if self.out:
            return "dead" if self.dead else "removed"
        return "wounded" if self.wounds else "standing"

    @property
    def defense(self) -> int:
        return max(0, self.card.defense - self.stars)


class Gunfight(Game[CoffinsSetup]):
    """One fight of Coffins and Tombstones, turn by turn."""

    name = "coffins"
    title = "Coffins and Tombstones"
    setup_model = CoffinsSetup

    def __init__(self, setup: CoffinsSetup) -> None:
        super().__init__(setup)
        self._figures = {cowpoke.name: Figure(cowpoke, cowpoke.wounds) for cowpoke in setup.cowpokes}
        self._attacks: list[dict[str, Any]] = []
        self._turn = 0

    @classmethod
    def example(cls) -> Mapping[str, Any]:
        cowpokes = (
            Cowpoke(name="Marshal Kate", side="Law", shootin=4, calculatin=2),
            Cowpoke(name="Loco Pete", side="Gang", shootin=4, reckless=3, weapon_rating=4),
        )
        return CoffinsSetup(cowpokes=cowpokes).model_dump(mode="json")

    def players(self) -> tuple[str, ...]:
        return tuple(self._figures)

    def play(self) -> Script[Outcome]:
        acting = None
        while self._turn < self.setup.turns and not self._settled():
            self._turn += 1
            picked = yield from self._whose_turn(acting)
            if picked == STOP:
                break
            if acting is None or picked != AGAIN:
                acting = self._figures[picked]
                yield self._begin_turn(acting)
            yield from self._act(acting)

        winners = [figure.name for figure in self._standing()] if self._settled() else []
        text = f"{verb(winners, 'win')} the fight." if winners else "They holster up and call it a day."
        cowpokes = {
            name: {"state": figure.state, "wounds": figure.wounds, "defense": figure.defense}
            for name, figure in self._figures.items()
        }
        return (yield from finish(winners, text, attacks=self._attacks, cowpokes=cowpokes))

    def _standing(self) -> list[Figure]:
        return [figure for figure in self._figures.values() if not figure.out]

    def _settled(self) -> bool:
        return len({figure.card.team for figure in self._standing()}) < 2

    def _key(self, figure: Figure) -> str:
        return f"turn{self._turn}.{figure.name}"

    def _whose_turn(self, last: Figure | None) -> Script[str]:
        names = [figure.name for figure in self._standing()]
        options = {name: name for name in names}
        if last:
            options[AGAIN] = f"{last.name} again, same turn"
        options[STOP] = "Call it a day"
        following = names[(names.index(last.name) + 1) % len(names)] if last else names[0]
        # Put to a player, so that a table with no Keeper can answer it.
        return choose(f"turn{self._turn}.card", following, "Whose card is up?", options, following)

    def _begin_turn(self, figure: Figure) -> Event:
        guard = f" Defense is back to {figure.card.defense}." * (figure.defense < figure.card.defense)
        figure.stars = figure.clocks = 0
        return Event("turn", f"It's {figure.name}'s turn.{guard}", {"name": figure.name})

    def _act(self, attacker: Figure) -> Script[None]:
        fields = self._attack_fields(attacker)
        plan = yield from ask(
            Choice(f"{self._key(attacker)}.attack", attacker.name, "Declare the attack", fields)
        )
        if plan["target"] == NO_SHOT:
            yield Event("no_shot", f"{attacker.name} holds fire.", {"name": attacker.name})
        elif plan["range"] == "too far":
            text = f"{plan['target']} is out of range. {attacker.name} has no shot."
            yield Event("no_shot", text, {"name": attacker.name}, ("Nobody shoots past long range.",))
        else:
            attacker.last_attack = dict(plan)
            yield from self._attack(attacker, self._figures[plan["target"]], plan)

    def _attack_fields(self, attacker: Figure) -> tuple[Field, ...]:
        card = attacker.card
        foes = [figure.name for figure in self._standing() if figure.card.team != card.team]
        # A second shot at the same target is most likely a repeat of the first.
        last = attacker.last_attack if attacker.last_attack.get("target") in foes else {}
        attitudes = {"standard": "All Standard"} | {
            f"{kind} {number}": f"{number} {KINDS[kind]}"
            for kind, score in (("reckless", card.reckless), ("calculatin", card.calculatin))
            for number in range(1, min(score, card.shootin) + 1)
        }
        # Only a bent for one attitude makes it the default.
        bent = "reckless" if card.reckless > card.calculatin else "calculatin"
        traded = min(getattr(card, bent), card.shootin) if card.reckless != card.calculatin else 0
        targets = {name: name for name in foes} | {NO_SHOT: "No shot"}
        return (
            buttons("target", "Target", targets, last.get("target")),
            buttons("attitude", "Attitude", attitudes, f"{bent} {traded}" if traded else None),
            buttons("range", "Range", RANGES, last.get("range")),
            Field("cover", "Defense dice added for cover", last.get("cover", 0), low=-6, high=6),
        )

    def _attack(self, attacker: Figure, target: Figure, plan: Mapping[str, Any]) -> Script[None]:
        attitude, _, number = plan["attitude"].partition(" ")
        traded = int(number or 0)
        dice = {"standard": attacker.card.shootin - traded} | ({attitude: traded} if traded else {})
        for_range = self.setup.short_range if plan["range"] == "short" else self.setup.long_range
        defense = max(0, target.defense + for_range + plan["cover"])
        shots = Pool(self._key(attacker), "symbols", attacker.card, dice, self.setup)
        guard = Pool(self._key(target), "hats", target.card, {"defense": defense}, self.setup)
        attack: dict[str, Any] = {"by": attacker.name, "at": target.name, "dice": dice, "defense": defense}
        manner = {"reckless": "gits Reckless with", "calculatin": "takes careful aim at"}.get(attitude)
        text = f"{attacker.name} {manner or 'draws on'} {target.name}: {shots.words}"
        working = (
            f"Defense {target.card.defense}, {target.defense - target.card.defense:+} for Tin Stars, "
            f"{for_range:+} for {plan['range']} range, {plan['cover']:+} for cover: {defense}."
        )
        yield Event("attack", f"{text} against {guard.words or 'no Defense'}.", dict(attack), (working,))

        answers = yield shots.asks + guard.asks
        fired, ducked = shots.read(answers[: len(shots.asks)]), guard.read(answers[len(shots.asks) :])
        hit = fired.symbols["gun"] > ducked.symbols["hat"]
        critical = hit and fired.symbols["tombstone"] > 0
        attack |= {f"{symbol}s": fired.symbols[symbol] for symbol in ("gun", "tombstone", "star", "clock")}
        attack |= {
            "hats": ducked.symbols["hat"],
            "result": "critical" if critical else "hit" if hit else "miss",
        }
        self._attacks.append(attack)
        verdict = {"critical": "A critical hit!", "hit": "A hit!", "miss": "A miss."}[attack["result"]]
        tally = f"{fired.told('gun', 'tombstone', 'star', 'clock')} against {ducked.told('hat')}"
        text = f"{tally[0].upper()}{tally[1:]}. {verdict}"
        rule = "A hit needs more Guns than Hats. A Tombstone is no Gun, but makes a hit critical."
        yield Event("shot", text, dict(attack), (*fired.why, *ducked.why, rule))
        yield from _costs(attacker, fired)
        if hit:
            yield from self._damage(attacker, target, critical)

    def _damage(self, attacker: Figure, target: Figure, critical: bool) -> Script[None]:
        rating, grit = attacker.card.weapon_rating + critical, target.card.grit
        dice = {"damage": damage_dice(rating, grit)}
        pool = Pool(self._key(attacker), "wounds", attacker.card, dice, self.setup)
        rolled = pool.read((yield pool.asks))
        boost = " with the critical's +1" * critical
        why = [f"Weapon Rating {rating}{boost}, against Grit {grit}: {pool.words}.", *rolled.why]
        if critical and rolled.symbols["coffin"]:
            target.dead, wounds = True, 0
            text = f"A Coffin! {target.name} is bound for Boot Hill."
            why.append("On a critical hit, a Coffin on any die kills.")
        else:
            picker = attacker if rating > grit else target
            wounds = yield from self._pick_wounds(picker, picker is attacker, rolled)
            if rating != grit:
                why.append(f"{picker.name} has the higher rating, and picks the result.")
            target.wounds = min(REMOVED_AT, target.wounds + wounds)
            text = f"{target.name} takes {counted(wounds, 'wound')}." if wounds else "Just a graze."
            text += " That's the end: remove the figure." * target.out
        self._attacks[-1] |= {"damage_dice": dice["damage"], "wounds": wounds, "killed": target.dead}
        data = {"name": target.name, "state": target.state, "out": target.out, "wounds": wounds}
        yield Event("wound", text, data, tuple(why))

    def _pick_wounds(self, picker: Figure, wants_most: bool, rolled: Rolled) -> Script[int]:
        harm = {"graze": 0, "wound": 1, "two wounds": 2, "coffin": self.setup.stand_ins.coffin_wounds}
        # Faces that do the same harm are no choice at all.
        faces = {harm[face]: face for face in reversed(DAMAGE) if rolled.symbols[face]}
        options = {faces[wounds]: DAMAGE[faces[wounds]] for wounds in sorted(faces, reverse=wants_most)}
        return harm[(yield from choose(f"{self._key(picker)}.pick", picker.name, "Pick the damage", options))]

    def scene(self) -> Scene:
        cards = tuple(map(_card, self._figures.values()))
        return Scene(self.title, cards, (Stat("Turn", str(self._turn)),) if self._turn else ())


def _costs(attacker: Figure, fired: Rolled) -> Script[None]:
    name, stars, clocks = attacker.name, fired.symbols["star"], fired.symbols["clock"]
    attacker.stars += stars
    attacker.clocks += clocks
    if stars:
        text = f"{name} is wide open: Defense {attacker.defense} until {name}'s next turn."
        why = "Hit or miss, each Broken Tin Star costs 1 Defense."
        yield Event("tin_star", text, {"name": name, "stars": stars, "defense": attacker.defense}, (why,))
    if clocks:
        text = (
            f"{name} took too long: top card to the bottom of the deck{f', {clocks} times' * (clocks > 1)}."
        )
        yield Event(
            "clock", text, {"name": name, "clocks": clocks}, ("Hit or miss, each Clock costs initiative.",)
        )


def _card(figure: Figure) -> Card:
    card = figure.card
    exposed = (f"{card.defense}, less {counted(figure.stars, 'Broken Tin Star')} until next turn",)
    stats = [
        Stat("Shootin'", str(card.shootin), (f"Reckless {card.reckless}, Calculatin' {card.calculatin}",)),
        Stat("Defense", str(figure.defense), exposed if figure.stars else ()),
        Stat("Grit", str(card.grit)),
        Stat("Weapon", str(card.weapon_rating)),
    ]
    if figure.clocks:
        stats.append(Stat("Clocks", str(figure.clocks), ("Each sent the top card to the bottom.",)))
    health = (0 if figure.out else REMOVED_AT - figure.wounds, REMOVED_AT)
    return Card(figure.name, card.side, figure.state, figure.out, health, tuple(stats))
