"""Makes the next models from the shipped ones: renders, trains, exports and sets the thresholds."""

import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from vision.errors import VisionError
from vision.network import MODELS
from vision.training import recipe
from vision.training.bank import render_bank, workers
from vision.training.calibrate import calibrate
from vision.training.samples import typical_inputs
from vision.training.scenes import fonts


def _plans(steps: list[str]) -> dict[str, recipe.TrainingPlan]:
    plans = dict(recipe.PLANS)
    for each in steps:
        name, _, count = each.partition("=")
        if name not in plans or not count.isdecimal():
            raise VisionError(f"Give --steps as NAME=NUMBER, where NAME is one of {', '.join(plans)}.")
        plans[name] = replace(plans[name], steps=int(count))
    return plans


def main(
    folder: Annotated[
        Path, typer.Argument(help="For the renders, checkpoints and models. A run resumes from it.")
    ],
    start: Annotated[Path, typer.Option(help="The models to start from.")] = MODELS,
    seed: Annotated[int, typer.Option(min=0, max=10**6)] = recipe.SEED,
    steps: Annotated[
        list[str] | None, typer.Option(metavar="NAME=NUMBER", help=f"For any of {', '.join(recipe.PLANS)}.")
    ] = None,
    scenes: Annotated[int, typer.Option(min=10, help="Scenes to learn from.")] = recipe.SCENES,
    trials: Annotated[
        int | None, typer.Option(min=10, help="Held-out scenes that set the thresholds.")
    ] = None,
    cores: Annotated[int, typer.Option(min=1, help="The last digits of the weights depend on it.")] = 1,
) -> None:
    """Makes the next models from the shipped ones: renders, trains, exports and sets the thresholds."""
    plans = _plans(steps or [])
    if folder.resolve() == start.resolve() or not (start / "quick.onnx").exists():
        raise VisionError(f"--start must be a folder of models, and not {folder} itself.")
    # The workers import this module too, and have no use for PyTorch.
    import torch

    from vision.training.export import export, quantise
    from vision.training.fit import fit

    torch.set_num_threads(cores)
    shutil.copytree(start, folder, dirs_exist_ok=True)
    with workers(os.cpu_count() or 1) as executor:
        for name, plan in plans.items():
            if plan.steps:
                print(f"Training {name}", flush=True)
                files = render_bank(folder / "bank", plan.setting, scenes, seed, fonts(False), executor)
                checkpoint = folder / f"{name}-{seed}-{scenes}-{plan.steps}.pt"
                for model, net in fit(plan, files, start, checkpoint, seed).items():
                    export(model, net, folder / f"{model}.onnx")
        for model, examples in typical_inputs(np.random.default_rng(seed), fonts(False)).items():
            quantise(folder / f"{model}.onnx", examples)
        # Tables are read by the deck's face models too, so their threshold is always set again.
        for setting in sorted({"table", *(plan.setting for plan in plans.values() if plan.steps)}):
            calibrate(folder, setting, trials or recipe.TRIALS[setting], fonts(True), executor)


if __name__ == "__main__":
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.command()(main)
    try:
        app()
    except VisionError as fault:
        sys.exit(str(fault))
