"""How long the hall waits for things."""

from dataclasses import dataclass


@dataclass(slots=True)
class Waits:
    """In seconds. A process's tables share one."""

    rival_s: float = 15.0  # For a lone visitor's rival, before the referee steps in.
    entrants_s: float = 60.0  # For a match's players to cross the hall.
    step_up_s: float = 30.0  # To rattle, which may come after a walk to the table or a round's telling.
    idle_s: float = 20.0  # To slam.
    cups_s: float = 60.0  # For failed cups to come back, before those with no phone lose their places.
    second_look_s: float = 3.0  # Before a doubted die with no phone behind it is thrown again.
    after_practice_s: float = 4.0  # The stage needs this long to tell how it ended.
    after_duel_s: float = 12.0
    between_pairs_s: float = 4.0  # So that the queue and the QR code are seen.
    heartbeat_s: float = 1.0
    silence_s: float = 4.0  # Before another process is taken to be down.
