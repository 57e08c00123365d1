"""How long the reader takes on one core, by the size of the frame and the number of dice.

    uv run python tests/benchmarks/reader.py [YOLO.onnx]

Given YOLO11n exported at 640×480, it times that too, in turn with the reader. The dice are of random
materials and colours, so some are doubtful and get the large model's second look.
"""

import statistics
import sys
import time
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from vision.dice import FACES
from vision.network import Network
from vision.reader import Reader
from vision.render import Rig, Toss, render

FRAMES = 60


def throw(size, count, seed):
    rng = np.random.default_rng(seed)
    kinds = ["d100", *["d10"] * (count - 1)]
    tosses = [
        Toss(
            kind,
            int(rng.choice(FACES[kind])),
            tuple(rng.integers(256, size=3)),
            style=int(rng.integers(1, 1 << 30)),
        )
        for kind in kinds
    ]
    return render(
        replace(Rig.sample(seed), size=size, view_mm=125, cup_radius_mm=44), tosses, seed=seed
    ).frame


def ms(work, *arguments, **options):
    began = time.perf_counter()
    work(*arguments, **options)
    return (time.perf_counter() - began) * 1000


def main():
    cv2.setNumThreads(1)
    print(f"loading the models: {ms(Reader):.0f} ms")
    reader, yolo = Reader(), Network(Path(sys.argv[1])) if sys.argv[1:] else None
    noise = np.random.default_rng(0).random((1, 3, 480, 640), np.float32)
    for size in ((640, 480), (1280, 720)):
        for count in (2, 8):
            frames = [throw(size, count, seed) for seed in range(FRAMES)]
            reads = [ms(reader.read, frame) for frame in frames]
            survey = statistics.median(ms(reader.survey, frame) for frame in frames)
            line = (
                f"{size[0]}×{size[1]}, {count} dice: median {statistics.median(reads):.1f} ms, "
                f"mean {statistics.mean(reads):.1f}, worst {max(reads):.1f}; survey {survey:.2f}"
            )
            if yolo:
                theirs = statistics.median(ms(yolo, images=noise) for _ in range(15))
                line += f"; YOLO11n {theirs:.1f} ms, {theirs / statistics.median(reads):.1f} times the median"
            print(line)


if __name__ == "__main__":
    main()
