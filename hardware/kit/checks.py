"""Whether a design should work, from the CAD's own figures."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from hardware.kit.cad import Design, Figures, Optics
from hardware.kit.shapes import triangles
from vision.aim.measures import OFF_CENTRE_MM, RIM_MM

_NEWTONS_A_GRAM = 0.00981
_FORCE_AT_THE_STOP = 1.5
"""A lever's force at the end of its travel, against that at its click. An estimate."""
_BED_MM = 220
_CABLE_GRAMS = 15
_DICE_GRAMS = 8 * 4
_LEAST_OVERTRAVEL = 0.7
"""Omron asks for a stroke of 70% to 100% of the rated overtravel."""


class KitCheck(NamedTuple):
    name: str
    passed: bool
    finding: str


def view_mm(rig: Optics) -> float:
    """How much of the plate's top the picture's short side shows. The plate bends the rays inwards."""
    angle = math.radians(rig.short_view / 2)
    bent = math.asin(math.sin(angle) / rig.plate_index)
    return 2 * ((rig.lens_depth - rig.plate_thick) * math.tan(angle) + rig.plate_thick * math.tan(bent))


def apparent_depth(rig: Optics) -> float:
    return rig.lens_depth - rig.plate_thick * (1 - 1 / rig.plate_index)


def focus(rig: Optics) -> KitCheck:
    away = apparent_depth(rig)
    finding = f"the dice seem {away:.0f} mm away, and the lens focuses from {rig.nearest_focus:g}"
    return KitCheck("focus", away >= rig.nearest_focus, finding)


def view(rig: Optics) -> KitCheck:
    slack, needed = view_mm(rig) / 2 - rig.mouth / 2 - RIM_MM, max(OFF_CENTRE_MM, rig.play)
    return KitCheck("view", slack >= needed, f"a cup is seen {slack:.1f} mm off centre, and needs {needed:g}")


def glare(rig: Optics) -> KitCheck:
    """The plate's top is the worse mirror: its underside, and refraction, put the image farther out."""
    image = min(radius * rig.lens_depth / (rig.lens_depth - z) for radius, z in rig.strip_edges)
    reach = rig.play + rig.mouth / 2
    finding = f"the LEDs are mirrored from {image:.1f} mm out, and the cup's mouth reaches {reach:g}"
    return KitCheck("glare", image > reach, finding)


def shield(rig: Optics) -> KitCheck:
    tip, tip_z = rig.shield_tip
    crossing = min(r * (rig.lens_depth + tip_z) / (rig.lens_depth + z) for r, z in rig.strip_edges)
    finding = f"light on its way to the lens meets the shelf {crossing - tip:.1f} mm from its edge"
    return KitCheck("shield", crossing > tip, finding)


def travel(rig: Figures) -> KitCheck:
    least, most = _LEAST_OVERTRAVEL * rig.switch_overtravel, rig.switch_overtravel
    settable = least <= rig.overtravel <= most and rig.switch_slot >= rig.switch_tolerance
    finding = f"the hard stop comes {rig.overtravel:g} mm after the click, within {least:.2f} to {most:g}"
    if rig.pod_bearings:
        return KitCheck("travel", settable, finding)
    lift = rig.plate_lift * _from_pivot(rig, rig.trigger_y) / rig.plate_side
    finding += f"; the plate lifts {lift:.1f} mm, and the switch opens at {_stroke(rig):g}"
    return KitCheck("travel", settable and lift > _stroke(rig), finding)


def weight(rig: Figures) -> KitCheck:
    switch = _FORCE_AT_THE_STOP * rig.switch_force / _NEWTONS_A_GRAM
    if rig.pod_bearings:
        needed = len(rig.pod_bearings) * switch + _CABLE_GRAMS
    else:
        # The spring must open the switch under a cupful of dice at the far side of the fence, and an
        # empty cup at the near side must close it. These are moments about the plate's near edge.
        spring = rig.spring_rate * _stroke(rig) / _NEWTONS_A_GRAM
        loads = ((_DICE_GRAMS, rig.play), (spring, rig.spring_y), (switch, rig.trigger_y))
        needed = sum(grams * _from_pivot(rig, y) for grams, y in loads) / _from_pivot(rig, -rig.play)
    finding = f"the cup weighs {rig.cup_grams:.0f} g, and {needed:.0f} g holds it on the hard stop"
    return KitCheck("weight", rig.cup_grams > needed, finding)


def landing(design: Design) -> KitCheck:
    """A printed cup must land on its rim wherever the fence allows, and the fence must allow no more."""
    play = design.figures.play
    if design.clashes("fence-reached", "cup", "switches"):
        return KitCheck("landing", False, f"the cup lands on the fence before it is {play:g} mm off centre")
    if not design.clashes("fence-passed", "cup"):
        return KitCheck("landing", False, f"the fence lets the cup stray over {play:g} mm")
    return KitCheck("landing", True, f"the rim lands on the plate up to {play:g} mm off centre")


def printable(stls: Sequence[Path]) -> KitCheck:
    awkward = []
    for stl in stls:
        corners = triangles(stl).reshape(-1, 3)
        least, most = corners.min(axis=0), corners.max(axis=0)
        if abs(least[2]) > 0.01 or (most - least).max() > _BED_MM:
            awkward.append(stl.stem)
    which = f"{', '.join(awkward)} will not" if awkward else f"all {len(stls)} parts"
    return KitCheck("print", not awkward, f"{which} lie on a {_BED_MM} mm bed")


def _from_pivot(rig: Figures, y: float) -> float:
    return rig.plate_side / 2 + y


def _stroke(rig: Figures) -> float:
    """From the hard stop to where the switch opens again."""
    return rig.overtravel + rig.switch_differential


OPTICS = (focus, view, glare, shield)
MECHANICS = (travel, weight)
