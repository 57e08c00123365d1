"""The referee's own announcements, in words fit to be spoken."""

import math
import re
from collections.abc import Sequence
from dataclasses import asdict
from itertools import takewhile
from typing import Any

from rules.games.asks import PERCENTILE, Ask, Choice, Race, RaceResult, Throw, percentile
from rules.games.game import Event, Outcome, Scene
from rules.games.kit import listed, verb
from rules.games.rolls.names import ROLL_GAMES
from rules.wire.public import Answered, Player, Verdict


def start(title: str, players: Sequence[Player]) -> Event:
    why = []
    for player in players:
        if player.dice == "rolled":
            why.append(f"The referee rolls for {player.name}.")
        else:
            owned = listed([f"d{sides}s" for sides in player.owns]) or "no dice"
            why.append(f"{player.name} has {owned}; the referee rolls any others.")
    everyone = [player.name for player in players]
    text = f"{title.rstrip('!')}! Step up, {listed(everyone)}." if everyone else title
    return Event("start", text, {"players": everyone}, tuple(why))


def ready(throws: Sequence[Throw], digests: dict[str, str]) -> Event:
    why = tuple(f"{throw.who}: {throw.words}." for throw in throws)
    return Event("ready", "Dice in the cups, and let's hear them rattle.", {"plans": digests}, why)


def armed(bell: bool) -> Event:
    return Event("armed", "Wait for the bell." if bell else "Eyes front. Draw when you dare.", {"bell": bell})


def bell() -> Event:
    return Event("bell", "Draw!")


def false_start(who: str) -> Event:
    return Event("false_start", f"{who} jumps the bell!", {"who": who})


def first(verdict: Verdict) -> Event:
    data = {"who": verdict.first, "verdict": verdict.model_dump(mode="json")}
    if verdict.first is None:
        return Event(
            "dead_heat", f"Dead heat! {listed(verdict.leaders)} slap leather as one.", data, gap(verdict)
        )
    return Event("first", f"{verdict.first} draws first!", data, gap(verdict))


def drawn(
    result: RaceResult, entrants: Sequence[str], verdict: Verdict | None, plans: Sequence[Any]
) -> Event:
    leaders = verdict.leaders if verdict else (result["first"],)
    outdrew = [who for who in result["slammed"] if who not in leaders]
    held = [who for who in entrants if who not in result["slammed"] + result["false_starts"]]
    parts = []
    if outdrew:
        parts.append(f"{listed(outdrew)} {'goes' if len(outdrew) == 1 else 'go'} for the outdraw.")
    if held:
        parts.append(f"{verb(held, 'hold')} steady.")
    data = {
        **result,
        "held": held,
        "verdict": verdict and verdict.model_dump(mode="json"),
        "plans": list(plans),
    }
    return Event("drawn", " ".join(parts) or "Every cup is down.", data, gap(verdict) if verdict else ())


def stalled(silent: Sequence[str]) -> Event:
    text = f"No word from the table of {listed(silent)}. The Keeper will rule on this one."
    return Event("stalled", text, {"silent": list(silent)})


def halted(reason: str) -> Event:
    text = f"{reason} It keeps happening, so the Keeper will rule on this one."
    return Event("stalled", text, {"silent": [], "reason": reason})


def disputed(race: Race, who: str, keeper: bool) -> Event:
    then = "The Keeper will rule on it." if keeper else "With no Keeper to rule, the call stands."
    text = f"Hold on. Word has come late that {who} drew first. {then}"
    return Event("disputed", text, {"who": who, "key": race.key})


def refacedown(reason: str) -> Event:
    return Event("refacedown", f"{reason} Holster up and face off again.", {"reason": reason})


def too_soon(who: str) -> Event:
    return Event("refacedown", f"Easy, {who}. Nobody's called it yet.", {"who": who})


def ask(throw: Throw) -> Event:
    return Event("ask", f"{throw.who}, {throw.label}: {throw.words}.", {"who": throw.who, "key": throw.key})


def shown(throw: Throw, values: list[int]) -> str:
    return str(percentile(values)) if throw.dice == PERCENTILE else ", ".join(map(str, values))


def thrown(throw: Throw, answer: Answered) -> Event:
    data = {"who": throw.who, "key": throw.key, "values": answer.value, "source": answer.source}
    numbers = shown(throw, answer.value)
    if answer.source in ("referee", "timeout"):
        late = "Time's up, so the" if answer.source == "timeout" else "The"
        what = f"{throw.who}'s {re.sub('^(the|an?) ', '', throw.label)}" if throw.who else throw.label
        return Event("rolled", f"{late} referee rolls {numbers} for {what}.", data)
    return Event("dice", f"{throw.who or 'The Keeper'} shows {numbers}.", data | {"picture": answer.picture})


def defaulted(request: Ask) -> Event:
    text = f"Time's up, so the referee settles it: {request.label}"
    return Event("rolled", text, {"key": request.key, "source": "timeout"})


def rethrow(throw: Throw, reason: str | None) -> Event:
    text = f"{throw.who}, throw that cup again{f': {reason}' if reason else ''}."
    return Event("rethrow", text, {"who": throw.who, "key": throw.key})


def doubt(throw: Throw) -> Event:
    return Event(
        "doubt", f"One of {throw.who}'s dice wants a second look.", {"who": throw.who, "key": throw.key}
    )


def changed(throw: Throw) -> Event:
    text = f"{throw.who}'s dice moved after they landed. They count as they were first read."
    return Event("changed", text, {"who": throw.who, "key": throw.key})


def mismatch(dice_set: str, advice: str) -> Event:
    return Event("mismatch", f"{dice_set}'s dice: {advice}", {"dice_set": dice_set})


def revision(kind: str, request: Ask, before: Sequence[Event], after: Sequence[Event], fates: str) -> Event:
    """An undo or a correction: the game's first `kept` events stand, and `events` replace the rest."""
    same = takewhile(lambda pair: pair[0] == pair[1], zip(before, after, strict=False))
    kept = sum(1 for _ in same)
    events, said = after[kept:], {event.text for event in before[kept:]}
    data = {"key": request.key, "kept": kept, "events": [asdict(event) for event in events]}
    if kind == "undo" and not events:
        return Event(kind, f"Hold your horses. We take back {request.label}.", data)
    results = [event.text for event in events if event.kind == "result"]
    news = [] if fates else [event.text for event in events if event.text not in said]
    text = " ".join([fates, *(results or news)[-1:]]).strip()
    if text and kind == "correction" and isinstance(request, Choice) and request.optional:
        return Event(kind, text, data | {"optional": True})  # Nothing was wrong.
    return Event(kind, f"Correction. {text or 'Nothing else changes.'}", data)


def changed_fates(before: Scene, after: Scene) -> str:
    """How each fighter stands whose health has changed."""
    was = {card.name: card.health for card in before.cards}
    return " ".join(
        f"{it.name} is {it.state}." if it.out else f"{it.name} is up, at {it.health[0]} of {it.health[1]}."
        for it in after.cards
        if it.health and was.get(it.name) not in (None, it.health)
    )


def last_call(left_s: float) -> Event:
    seconds = max(2, round(left_s))
    return Event("last_call", f"Last call. In {seconds} seconds the fight's off.", {"seconds": seconds})


def abandoned(reason: str, game: str) -> Event:
    return Event("abandoned", f"{reason} The {'roll' if game in ROLL_GAMES else 'fight'}'s off.")


def over(outcome: Outcome) -> Event:
    return Event("over", outcome.text, {"winners": list(outcome.winners)})


def gap(verdict: Verdict) -> tuple[str, ...]:
    if verdict.gap_ms is None or verdict.uncertainty_ms is None:
        return ()
    error = math.ceil(verdict.uncertainty_ms * 10) / 10  # Upwards, as on the stage, so that it stays a bound.
    return (f"The slams were {verdict.gap_ms:.1f} ms apart, give or take {error:.1f}.",)
