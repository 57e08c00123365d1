"""The one picture that may leave the hub."""

import cv2
import numpy as np

from vision.throws.results import Reading, Result

_SIZE = 360
_WITHIN_RIM = 0.94  # Allows for error in where the rim was found.
_FONT, _FONT_SCALE = cv2.FONT_HERSHEY_SIMPLEX, 0.5
_LINE = 22
_INK = (16, 20, 28)
_SURE, _UNSURE = (225, 240, 245), (60, 190, 255)


def picture(reading: Reading) -> bytes:
    """A JPEG of the inside of the cup alone, since beyond its rim the deck looks up at faces."""
    cup = reading.settled.cup
    scale = _SIZE / (2 * _WITHIN_RIM * cup.radius)
    centre = _SIZE / 2
    move = np.array([[scale, 0, centre - scale * cup.x], [0, scale, centre - scale * cup.y]])
    canvas = cv2.warpAffine(reading.settled.frame, move, (_SIZE, _SIZE), borderValue=_INK)
    rows, columns = np.ogrid[:_SIZE, :_SIZE]
    canvas[np.hypot(rows - centre, columns - centre) > centre] = _INK

    spots = [
        (*(move @ (result.die.x, result.die.y, 1)).tolist(), scale * result.die.radius)
        for result in reading.dice
    ]
    taken = [(x - 0.6 * radius, y - 0.6 * radius, 1.2 * radius, 1.2 * radius) for x, y, radius in spots]
    for result, (x, y, radius) in zip(reading.dice, spots, strict=True):
        text, colour = label(result), _SURE if result.sure else _UNSURE
        width = cv2.getTextSize(text, _FONT, _FONT_SCALE, 1)[0][0] + 10
        left, top = _free_place(x, y, radius, width, taken)
        taken.append((left, top, width, _LINE))
        target = np.array([np.clip(x, left, left + width), top + _LINE / 2])
        start = (x, y) + (target - (x, y)) * radius / max(radius, float(np.hypot(*(target - (x, y)))))
        cv2.circle(canvas, (round(x), round(y)), round(radius), colour, 1, cv2.LINE_AA)
        cv2.line(
            canvas,
            start.round().astype(int).tolist(),
            target.round().astype(int).tolist(),
            colour,
            1,
            cv2.LINE_AA,
        )
        cv2.rectangle(canvas, (left, top), (left + width, top + _LINE), _INK, cv2.FILLED)
        cv2.putText(canvas, text, (left + 5, top + _LINE - 6), _FONT, _FONT_SCALE, colour, 1, cv2.LINE_AA)
    return cv2.imencode(".jpg", canvas, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()


def label(result: Result) -> str:
    digits = 2 if result.die.kind == "d100" else 1
    said = f"underside {result.underside:0{digits}}, top {result.top:0{digits}}"
    if result.die.kind == "d4":
        said = f"underside lacks {result.top}"
    return said if result.sure else f"{said}?"


def _free_place(
    x: float, y: float, radius: float, width: int, taken: list[tuple[float, float, float, float]]
) -> tuple[int, int]:
    """The corner of a label that is near its die, and hides no numeral and no other label."""
    tops, lefts = np.mgrid[0 : _SIZE - _LINE : 6, 0 : _SIZE - width : 6]
    cost = np.hypot(lefts + width / 2 - x, 2 * (np.abs(tops + _LINE / 2 - y) - radius - _LINE / 2))
    for left, top, across, down in taken:
        wide = np.minimum(lefts + width, left + across) - np.maximum(lefts, left)
        tall = np.minimum(tops + _LINE + 2, top + down + 2) - np.maximum(tops, top)
        cost += 1000 * ((wide > 0) & (tall > 0))
    best = int(cost.argmin())
    return int(lefts.flat[best]), int(tops.flat[best])
