"""Processes that render."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

import cv2


def _one_thread() -> None:
    cv2.setNumThreads(1)


def workers(count: int) -> ProcessPoolExecutor:
    # Each process has one core to itself, so a library's own threads would only get in the way.
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _one_thread)
