"""What one run of training does. The defaults made the shipped `table-finder` and `top`."""

from dataclasses import dataclass
from typing import Literal

Setting = Literal["deck", "table"]


@dataclass(frozen=True)
class TrainingPlan:
    """How some of the models are trained."""

    models: tuple[str, ...]
    setting: Setting
    samples: str
    steps: int
    batch: int
    rate: float
    frozen: int = 0
    """How many of the first layers are left as they are, which saves their share of the time."""


PLANS = {
    "table-finder": TrainingPlan(
        ("table-finder",), "table", "windows", steps=5000, batch=24, rate=6e-4, frozen=2
    ),
    "top": TrainingPlan(("top",), "table", "tops", steps=7500, batch=96, rate=7e-4, frozen=4),
    "faces": TrainingPlan(("quick", "careful"), "deck", "crops", steps=0, batch=96, rate=1e-4),
    "finder": TrainingPlan(("finder",), "deck", "frames", steps=0, batch=16, rate=1e-4),
}
SEED, SCENES = 1, 14_000
TRIALS = {"deck": 8000, "table": 1000}

ELDERS = {"top": "quick", "table-finder": "finder"}
"""A model that the starting folder lacks begins as a copy of this one."""
