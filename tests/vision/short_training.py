"""Trains every model for two steps, twice over. `.ci/training` runs this in the training environment."""

import subprocess
import sys
import tempfile
from pathlib import Path

from vision.network import MODELS
from vision.reader import Reader
from vision.render import Rig, Toss, render
from vision.training.recipe import PLANS

DICE = [Toss("d6", 5, at=(-24, 0)), Toss("d6", 3, at=(0, 5)), Toss("d4", 2, at=(24, 0))]
SLANT = Rig(seed=3, table=True, tilt=(0.85, 0), view_mm=90, depth_mm=300)


def train(folder):
    steps = [f"--steps={name}=2" for name in PLANS]
    return subprocess.Popen(
        [sys.executable, "-m", "vision.training", folder, "--scenes=20", "--trials=10", *steps]
    )


def main(first, second):
    assert [run.wait() for run in [train(first), train(second)]] == [0, 0]
    for shipped in MODELS.glob("*.onnx"):
        made, again = ((folder / shipped.name).read_bytes() for folder in (first, second))
        assert made == again, f"One seed made two different files of {shipped.name}."
        assert made != shipped.read_bytes(), f"{shipped.name} was not trained."
    # Two steps teach nothing, so these pass only if training began from the shipped weights.
    for shot, view in ((render(Rig.sample(1), DICE), "below"), (render(SLANT, DICE, "bare"), "above")):
        readout = Reader(first).read_picture(shot.frame)
        seen, true = ([(die.kind, die.value) for die in dice] for dice in (readout.dice, shot.dice))
        assert (readout.view, seen) == (view, true), readout
    print("Training repeats, and starts from the shipped models.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch, "first"), Path(scratch, "second"))
