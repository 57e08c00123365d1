"""The reader's time on one core, for decks, trays and whole photographs.

    uv run python tests/benchmarks/reader.py [YOLO.onnx]

Given YOLO11n exported at 640×480, it times that too, in turn with the reader. The dice are of random
materials and colours, so some are doubtful and get a second look. Times are the processor's, not the clock's.
"""

import statistics
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from vision.dice import FACES
from vision.network import Network
from vision.reader import Reader
from vision.render import Rig, Toss, render

FRAMES = 24
TRAY = Rig(table=True, view_mm=170, depth_mm=350, cup_radius_mm=70)
PHOTOGRAPH = replace(TRAY, size=(1280, 960), view_mm=300, depth_mm=450, cup_radius_mm=130, things=8)


def throw(rig, count, seed):
    rng = np.random.default_rng(seed)
    tosses = [
        Toss(
            kind,
            int(rng.choice(FACES[kind])),
            tuple(rng.integers(256, size=3)),
            style=int(rng.integers(1, 1 << 30)),
        )
        for kind in ["d100", *["d10"] * (count - 1)]
    ]
    if rig.table:
        return render(replace(rig, seed=seed, tilt=(rng.uniform(0, 0.8), 0)), tosses, "bare", seed=seed)
    return render(replace(Rig.sample(seed), size=rig.size, view_mm=125, cup_radius_mm=44), tosses, seed=seed)


def ms(work):
    began = time.thread_time()
    work()
    return (time.thread_time() - began) * 1000


def cases(reader):
    """Each case's name, and a call for each of its pictures."""
    for size in ((640, 480), (1280, 720)):
        for count in (2, 8):
            shots = [throw(Rig(size=size), count, seed) for seed in range(FRAMES)]
            yield (
                f"Deck, {size[0]}×{size[1]}, {count} dice",
                [partial(reader.read, shot.frame) for shot in shots],
            )
    for count in (2, 5):
        shots = [throw(TRAY, count, seed) for seed in range(FRAMES)]
        calls = [
            partial(reader.read_picture, shot.frame, "above", radius=shot.dice[0].radius) for shot in shots
        ]
        yield f"Tray of known scale, {count} dice", calls
    # A file of 12 megapixels is decoded at the last of these sizes.
    for count, size in ((2, (1280, 960)), (8, (1280, 960)), (20, (1280, 960)), (8, (2000, 1500))):
        frames = [cv2.resize(throw(PHOTOGRAPH, count, seed).frame, size) for seed in range(FRAMES // 2)]
        yield (
            f"Photograph, {size[0]}×{size[1]}, {count} dice",
            [partial(reader.read_picture, each) for each in frames],
        )


def main():
    cv2.setNumThreads(1)
    print(f"Loading the models: {ms(Reader):.0f} ms")
    yolo = Network(Path(sys.argv[1])) if sys.argv[1:] else None
    noise = np.random.default_rng(0).random((1, 3, 480, 640), np.float32)
    for name, calls in cases(Reader()):
        times = [ms(call) for call in calls]
        line = f"{name}: median {statistics.median(times):.1f} ms, worst {max(times):.1f}"
        if yolo:
            theirs = statistics.median(ms(partial(yolo, images=noise)) for _ in range(5))
            line += f"; YOLO11n {theirs:.1f} ms, {theirs / statistics.median(times):.1f} times the median"
        print(line, flush=True)


if __name__ == "__main__":
    main()
