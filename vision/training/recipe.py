"""What one run of training does. The defaults were the last run of the shipped `top` and `table-finder`."""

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
    "top": TrainingPlan(("top",), "table", "tops", steps=2500, batch=256, rate=1.2e-4, frozen=3),
    "table-finder": TrainingPlan(
        ("table-finder",), "table", "windows", steps=2500, batch=64, rate=1e-4, frozen=2
    ),
    "faces": TrainingPlan(("quick", "careful"), "deck", "crops", steps=0, batch=96, rate=1e-4),
    "finder": TrainingPlan(("finder",), "deck", "frames", steps=0, batch=16, rate=1e-4),
    "viewpoint": TrainingPlan(("viewpoint",), "deck", "rims", steps=0, batch=96, rate=2e-4),
}
SEED, SCENES = 3, 8000
TRIALS = {"deck": 8000, "table": 2000}
