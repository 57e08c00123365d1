"""The gunshots, the bell and the rest, made from sines and noise."""

import io
import wave
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from rules.announcer.sounds import Sound, file_of

Samples = NDArray[np.float64]

RATE = 22_050


def _seconds(length: float) -> Samples:
    return np.arange(round(length * RATE), dtype=np.float64) / RATE


def _noise(t: Samples, below_hz: float) -> Samples:
    spectrum = np.fft.rfft(np.random.default_rng(1873).standard_normal(len(t)))
    noise = np.fft.irfft(spectrum / (1 + (np.fft.rfftfreq(len(t), 1 / RATE) / below_hz) ** 2), len(t))
    return np.asarray(noise / noise.std())


def _tone(hertz: Samples) -> Samples:
    return np.sin(2 * np.pi * np.cumsum(hertz) / RATE)


def _later(samples: Samples, seconds: float) -> Samples:
    return np.pad(samples, (round(seconds * RATE), 0))[: len(samples)]


def _shot() -> Samples:
    t = _seconds(1.0)
    crack = _noise(t, 5000) * np.exp(-t / 0.014)
    blast = _noise(t, 700) * np.exp(-t / 0.07)
    thump = _tone(45 + 130 * np.exp(-t / 0.03)) * np.exp(-t / 0.09)
    canyon = 0.2 * _later(blast, 0.27) + 0.08 * _later(blast, 0.55) + 0.1 * _noise(t, 250) * np.exp(-t / 0.3)
    return np.asarray(np.tanh(1.3 * crack + blast + 1.4 * thump + canyon))


def _ricochet() -> Samples:
    t = _seconds(1.0)
    whine = _tone(900 + 2700 * np.exp(-t / 0.22)) * (1 + 0.5 * np.sin(2 * np.pi * 70 * t))
    return np.asarray(_shot() + 0.3 * _later(whine * np.exp(-t / 0.25), 0.11))


def _click() -> Samples:
    t = _seconds(0.25)
    tick = (_noise(t, 6000) + np.sin(2 * np.pi * 2600 * t)) * np.exp(-t / 0.005)
    return np.asarray(0.4 * tick + _later(tick, 0.07))


def _bell() -> Samples:
    t = _seconds(1.6)
    # A church bell's partials: hum, prime, minor third, fifth, nominal and above, each with its level.
    partials = ((0.5, 0.4), (1, 0.7), (1.2, 0.6), (1.5, 0.25), (2, 1), (2.5, 0.3), (3, 0.45), (4.1, 0.3))
    ring = sum(
        level * np.sin(2 * np.pi * 440 * at * t) * np.exp(-t * (1 + at * 0.7)) for at, level in partials
    )
    return np.asarray(ring + 0.5 * _noise(t, 4000) * np.exp(-t / 0.004))


def _slam() -> Samples:
    t = _seconds(0.3)
    thud = _tone(55 + 120 * np.exp(-t / 0.025)) * np.exp(-t / 0.07)
    return np.asarray(thud + 0.4 * _noise(t, 1200) * np.exp(-t / 0.02))


def _twang() -> Samples:
    """An A minor chord, strummed slowly through a tremolo."""
    t = _seconds(1.8)
    chord = np.zeros_like(t)
    for string, hertz in enumerate((110, 164.8, 220, 261.6, 329.6, 493.9)):
        pluck = sum(np.sin(2 * np.pi * hertz * n * t) * np.exp(-t * (1 + n / 2)) / n for n in range(1, 12))
        chord += _later(np.asarray(pluck), string * 0.055)
    return np.asarray(chord * (1 + 0.3 * np.sin(2 * np.pi * 6 * t)))


RECIPES: dict[Sound, Callable[[], Samples]] = {
    "shot": _shot,
    "ricochet": _ricochet,
    "click": _click,
    "bell": _bell,
    "slam": _slam,
    "twang": _twang,
}


def as_wav(samples: Samples) -> bytes:
    fade = np.minimum(1, np.linspace(5, 0, len(samples)))
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, RATE, 0, "NONE", ""))
        writer.writeframes((samples * fade * 29_000 / np.abs(samples).max()).astype("<i2").tobytes())
    return file.getvalue()


if __name__ == "__main__":
    for sound, recipe in RECIPES.items():
        file_of(sound).write_bytes(as_wav(recipe()))
