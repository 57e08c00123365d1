"""Numerals as masks, from the fonts of installed `fontpkg` packages."""

from dataclasses import dataclass
from functools import cache

import cv2
import fontpkg
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vision.render.texture import Array

HEIGHT = 40
"""Every glyph is cut to its ink and scaled to this many pixels, which also lines up old-style figures."""


@dataclass(frozen=True)
class Font:
    family: str
    weight: int = 400


RUNTIME_FONTS = (Font("arimo", 700), Font("arimo"), Font("bitter", 700), Font("bitter", 500))


@cache
def _typeface(font: Font) -> ImageFont.FreeTypeFont:
    chosen = fontpkg.select_file(fontpkg.family(font.family), font.weight, "normal", True)
    typeface = ImageFont.truetype(str(chosen.path), 96, layout_engine=ImageFont.Layout.BASIC)
    if chosen.variable:
        settings = [
            font.weight if axis["name"] == b"Weight" else axis["default"] or 0
            for axis in typeface.get_variation_axes()
        ]
        typeface.set_variation_by_axes(list(settings))
    return typeface


@cache
def glyph(font: Font, character: str) -> Array:
    sheet = Image.new("L", (200, 200))
    ImageDraw.Draw(sheet).text((100, 100), character, fill=255, font=_typeface(font), anchor="mm")
    box = sheet.getbbox()
    if box is None:
        return np.zeros((HEIGHT, HEIGHT // 3), np.uint8)
    ink = np.asarray(sheet.crop(box))
    width = max(2, round(ink.shape[1] * HEIGHT / ink.shape[0]))
    return cv2.resize(ink, (width, HEIGHT), interpolation=cv2.INTER_AREA)
