"""Judges each measure of a rig, and says how to mend it."""

import math
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, computed_field

from vision import motion
from vision.aim.measures import OFF_CENTRE_MM, RIM_MM, DeckView
from vision.bare_deck import dice_under
from vision.dice import Frame
from vision.errors import VisionError
from vision.tray import PictureReader
from vision.tray import advice as tray_advice
from vision.watcher import DeckReader

_LEAST_PX_PER_MM = 2.2
_WIDEST_VIEW_MM = 220
_MIRROR_LEAD = 5
_MOST_BLUR_MM = 0.55
_LEAST_HIGHLIGHT = 100
_MOST_WASHED_OUT = 0.7
_MOST_MARKS_MM = 55
_LEDS_CLEAR_BY_MM = 15
_MORE_LIGHT = "Turn the LEDs up, or raise exposure_ms or gain."
_LESS_LIGHT = "Turn the LEDs down, or set a lower exposure_ms or gain."


class AimCheck(BaseModel):
    name: str
    passed: bool
    measured: str
    advice: str
    """What to change. Empty if it passed."""


class Report(BaseModel):
    """Holds no picture and no face of any die."""

    checks: list[AimCheck]
    px_per_mm: float | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)


def _check(name: str, passed: bool, measured: str, advice: str) -> AimCheck:
    return AimCheck(name=name, passed=passed, measured=measured, advice="" if passed else advice)


def inspect_rig(frames: Sequence[Frame], reader: DeckReader, cup_mm: float = 80) -> Report:
    """`frames` are the newest of one camera, and `cup_mm` is the inside width of the cup's mouth."""
    if not frames:
        raise VisionError("The camera has sent no frame yet. Try again in a moment.")
    frame = frames[-1]
    cup = reader.survey(frame)
    if cup.cover != "cup":
        return Report(checks=[_check("deck", False, "no cup seen", _why_no_cup(frame))])
    scene = DeckView(frame, cup, dice_under(cup, reader.read(frame)), cup_mm)
    mask, newest = motion.cup_mask(frame, cup), motion.thumbnail(frame)
    steady = not any(motion.moved(motion.thumbnail(each), newest, mask) for each in frames[:-1])
    checks = [
        _check("deck", True, f"a cup {2 * cup.radius:.0f} pixels wide", ""),
        _view(scene),
        _scale(scene, min(frame.shape[:2]) / scene.px_per_mm),
    ]
    if checks[-1].passed:  # Dice too small to be found would be taken for glare and dirt.
        checks += [_focus(scene), _exposure(scene), _mirror(frame, reader)] if scene.dice else []
        checks += [_glare(scene), _dirt(scene), _dice(scene)]
    if len(frames) > 1:
        advice = "Keep the cup still. If it was, run the LEDs with no dimmer, and tighten the camera's mount."
        checks.append(
            _check("steadiness", steady, "still" if steady else "the picture moves or flickers", advice)
        )
    return Report(checks=checks, px_per_mm=round(scene.px_per_mm, 2))


def inspect_tray(frames: Sequence[Frame], reader: PictureReader) -> Report:
    """For a camera above the dice. `frames` are its newest, with a few dice in view."""
    if not frames:
        raise VisionError("The camera has sent no frame yet. Try again in a moment.")
    dice = reader.read_picture(frames[-1], "above", radius=None).dice
    fault = tray_advice(frames[-1], dice) or ("" if dice else "Lay a few dice where they will be thrown.")
    measured = f"{sum(die.sure for die in dice)} of {len(dice)} read for sure" if dice else "none seen"
    return Report(checks=[_check("dice", not fault, measured, fault)])


def light_fault(frame: Frame) -> str | None:
    """What can be said of the light with no cup on the deck."""
    dark, light = np.percentile(motion.thumbnail(frame), (5, 99))
    if light < 40:
        return f"The picture is almost black. Uncover the lens. {_MORE_LIGHT}"
    if dark > 215:
        return f"The picture is almost white. {_LESS_LIGHT}"
    return None


def _why_no_cup(frame: Frame) -> str:
    return light_fault(frame) or (
        "Stand the cup mouth down over two dice, on the middle of the deck. "
        "If it is there, the camera is too near to see its rim, or points elsewhere."
    )


def _view(scene: DeckView) -> AimCheck:
    slack, at_best = scene.slack_mm(), scene.slack_mm(centred=True)
    if at_best >= OFF_CENTRE_MM:
        right, down = scene.offset_mm()
        ways = [(right, "left", "right"), (down, "top", "bottom")]
        where = " and ".join(
            f"{abs(mm):.0f} mm towards the {way[mm > 0]}" for mm, *way in ways if abs(mm) >= 1
        )
        advice = (
            f"The cup is {where} of the picture. If it stands on the deck's middle, aim the camera at it."
        )
    else:
        cup = scene.cup_mm / 2 + RIM_MM
        farther = math.ceil(100 * (OFF_CENTRE_MM - at_best) / (at_best + cup))
        advice = f"Move the camera {farther}% farther from the plate, or use a wider lens or a narrower cup."
    measured = f"the cup can stray {max(0, math.floor(slack))} mm, and needs {OFF_CENTRE_MM}"
    return _check("view", slack >= OFF_CENTRE_MM, measured, advice)


def _scale(scene: DeckView, view_mm: float) -> AimCheck:
    measured = f"{scene.px_per_mm:.1f} pixels a millimetre, {view_mm:.0f} mm across the short side"
    if view_mm > _WIDEST_VIEW_MM:
        advice = f"Dice are too small to find in over {_WIDEST_VIEW_MM} mm: bring the camera nearer."
        return _check("scale", False, measured, advice)
    advice = f"Numerals need {_LEAST_PX_PER_MM}. Raise width and height."
    return _check("scale", scene.px_per_mm >= _LEAST_PX_PER_MM, measured, advice)


def _mirror(frame: Frame, reader: DeckReader) -> AimCheck:
    """A reversed 2 can pass for a 5, so the dice must not read better the other way round."""
    as_is, flipped = (
        min((die.confidence for die in reader.read(each)), default=0)
        for each in (frame, frame[:, ::-1].copy())
    )
    reversed_ = 1 - as_is > _MIRROR_LEAD * (1 - flipped) + 0.002
    measured = "the numerals read better reversed" if reversed_ else "no sign of a reversed picture"
    return _check(
        "mirror", not reversed_, measured, "Set mirrored = true for this camera, or remove it if set."
    )


def _focus(scene: DeckView) -> AimCheck:
    blur = scene.blur_mm()
    advice = (
        f"Bring it under {_MOST_BLUR_MM} mm: turn the lens, set focus_mm to the distance from lens to plate, "
        "or try other values of usb_focus."
    )
    return _check("focus", blur <= _MOST_BLUR_MM, f"edges spread over {blur:.2f} mm", advice)


def _exposure(scene: DeckView) -> AimCheck:
    highlight, washed_out = scene.highlight(), scene.washed_out()
    dark = highlight < _LEAST_HIGHLIGHT
    measured = f"highlights at {highlight:.0f} of 255, {washed_out:.0%} washed out"
    return _check(
        "exposure",
        not dark and washed_out <= _MOST_WASHED_OUT,
        measured,
        _MORE_LIGHT if dark else _LESS_LIGHT,
    )


def _glare(scene: DeckView) -> AimCheck:
    nearest, wanted = scene.glare_mm(), scene.cup_mm / 2 + _LEDS_CLEAR_BY_MM
    if nearest > scene.cup_mm / 2 - RIM_MM:  # From the rim outwards, much else is pale.
        nearest = scene.led_ring_mm()
    measured = (
        f"a light is mirrored {nearest:.0f} mm from the middle" if nearest < math.inf else "none near the cup"
    )
    advice = (
        f"Move the LEDs farther out, or nearer to the plate, until they are mirrored beyond {wanted:.0f} mm."
    )
    return _check("glare", nearest >= wanted, measured, advice)


def _dirt(scene: DeckView) -> AimCheck:
    marks = scene.marks_mm()
    advice = "Wipe both sides of the plate with a soft cloth. If the marks are scratches, change its film."
    return _check("dirt", marks <= _MOST_MARKS_MM, f"{marks:.0f} mm of specks and scratches", advice)


def _dice(scene: DeckView) -> AimCheck:
    if not scene.dice:
        advice = "Put two dice under the cup. If they are there, the picture is far too soft or too dark."
        return _check("dice", False, "none seen", advice)
    sure = sum(die.sure for die in scene.dice)
    advice = "Mend the other faults, and lay the dice flat. If a die is still doubted, teach it to the deck."
    return _check("dice", sure == len(scene.dice), f"{sure} of {len(scene.dice)} read for sure", advice)
