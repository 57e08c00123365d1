"""What an undo takes back: one answer, and those that the game asked for only once it had that one."""

from rules.errors import RulesError
from rules.games.asks import Race
from rules.referee.commands import Undo
from rules.store.entries import TakenBack
from rules.store.record import DuelRecord


def steps(record: DuelRecord) -> dict[str, int]:
    """When the game asked for each standing answer. Asks that were open together share a step."""
    progress = record.progress
    step_of = {ask.key: step for step, asks in enumerate(progress.steps) for ask in asks}
    return {ask.key: step_of[ask.key] for ask in progress.answered}


def taken_back(record: DuelRecord, key: str | None = None) -> list[str]:
    """That key, then the later ones. By default it is the latest answer that the referee did not roll."""
    step = steps(record)
    if key is None:  # A correction leaves an answer at its first place in `answers`.
        given = [key for key, it in record.answers.items() if key in step and it.source != "referee"]
        key = max(reversed(given), key=step.__getitem__, default=None)
    if key is None or key not in step:
        return []
    return [key, *(later for later in step if step[later] > step[key])]


def entry_for(record: DuelRecord, undo: Undo) -> TakenBack:
    """Answers that a correction had set aside go too, or they would come back unasked."""
    keys = taken_back(record, undo.key)
    if not keys:
        raise RulesError("There is nothing to undo.")
    if undo.takes_back is not None and set(undo.takes_back) != set(keys):
        raise RulesError("The fight has moved on, so that would take back other answers. Look again.")
    step = steps(record)
    *earlier, reopened = record.progress.steps[: step[keys[0]] + 1]
    races = [ask for asks in earlier for ask in asks if isinstance(ask, Race)]
    still_asked = {ask.key for ask in (*reopened, *(races[-1].throws if races else ()))}
    return TakenBack(
        keys=(*keys, *(key for key in record.answers if key not in step)),
        unasked=tuple(key for key in record.askings if key not in still_asked),
    )
