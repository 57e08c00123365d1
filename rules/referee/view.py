"""A live duel as the public sees it."""

from rules.games.asks import Ask, Throw
from rules.referee import undo
from rules.referee.live_duel import LiveDuel
from rules.referee.writer import slot
from rules.store.record import DuelRecord
from rules.wire.public import MAX_SHOWN, Asking, Duel, NumberedEvent


def fingerprint(live: LiveDuel) -> object:
    """Differs whenever `view` would, and is far cheaper."""
    race = live.facedown
    racing = race and (race.phase, tuple(race.waiting_on), race.verdict, race.window_ends)
    asking = [live.throws.by(throw) for throw in live.throws.due], [*live.patience.deadlines.values()]
    return live.record.id, live.record.length, racing, asking


def view(live: LiveDuel) -> Duel:
    record, race = live.record, live.facedown
    progress, answers = record.progress, record.standing
    last_verdict = next((answer.verdict for answer in reversed(answers) if answer.race), None)
    duel = Duel(
        id=record.id,
        game=record.started.game,
        title=record.game.title,
        setup=record.started.setup,
        players=tuple(record.players.values()),
        phase=race.phase if race else "asking" if progress.open else "over",
        scene=record.scene,
        events=_events(record),
        announced=record.told,
        answers=tuple(answers[-MAX_SHOWN:]),
        steps=dict([*undo.steps(record).items()][-MAX_SHOWN:]),
        undo=tuple(undo.taken_back(record)),
        disputed=record.disputed,
        disputed_by=record.disputed_by,
        asks=tuple(_asking(live, ask) for ask in progress.open if ask.key in record.askings),
        waiting_on=tuple(race.waiting_on) if race else (),
        verdict=race.verdict if race else last_verdict,
        window_ends=race.window_ends if race else None,
        window_s=record.started.window_s,
        keeper=record.started.keeper,
        bell_rung=bool(race and race.bell_rung),
        false_starts=race.false_starts if race else (),
        outcome=progress.outcome,
    )
    duel.model_dump_json(include={"scene", "asks"})  # A game's fault must show now, not when this is sent.
    return duel


def _events(record: DuelRecord) -> tuple[NumberedEvent, ...]:
    numbered = list(enumerate(zip(record.progress.events, record.told_by, strict=True)))
    return tuple(
        NumberedEvent(event.kind, event.text, event.data, event.why, place, number)
        for place, (event, number) in numbered[-MAX_SHOWN:]
    )


def _asking(live: LiveDuel, ask: Ask) -> Asking:
    asking, patience = live.record.askings[ask.key], live.patience
    fields: dict[str, object] = {"id": asking, **slot(ask)}
    fields |= {"deadline": patience.deadlines.get(asking), "patience_s": patience.spans.get(asking)}
    player = live.record.players.get(getattr(ask, "who", None) or "")
    fields |= {"seat": player and player.seat, "by": "cup" if "race" in fields else "typing"}
    if isinstance(ask, Throw):
        fields["by"] = live.throws.by(ask)
        if revealed := live.throws.revealed(ask):
            fields |= {"guess": revealed.dice, "picture": revealed.picture, "pictured": revealed.pictured}
    return Asking.model_validate(fields)
