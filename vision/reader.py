"""Frames in, dice out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

from vision.dice import NO_CUP, Deck, Die, Frame, Kind, Pose, Readout, View, result
from vision.errors import VisionError
from vision.faces import body_colour
from vision.finder import Finder, Spot
from vision.judging import DieJudge, JudgedDie, either_way
from vision.network import MODELS
from vision.search import Search
from vision.sifting import Glimpse
from vision.viewpoint import Viewpoint
from vision.views import CLASSES, Floats

EMBEDDING_VERSION = "2"
"""Embeddings can be compared only within one version. Change it whenever `quick.onnx` is trained."""

_SMALLEST_RADIUS_PX = 14
"""Below this a numeral is a few pixels tall, and smaller than any that the models have learnt from."""
_PERHAPS_A_CUP, _LIKELY_A_CUP, _SURELY_A_CUP = 3, 9, 12
"""Logs of the odds."""
_MAYBE_MIRRORED = 0.025


def _legible(frame: Frame, spot: Spot) -> bool:
    """The die is large enough, and the frame's edge does not cut the face that is read."""
    height, width = frame.shape[:2]
    clearance = min(spot.x, spot.y, width - spot.x, height - spot.y)
    return spot.radius >= _SMALLEST_RADIUS_PX and clearance > 0.6 * spot.radius


class Reader:
    """Reads dice on the calling thread. One reader may be shared between threads.

    >>> for die in Reader().read_picture(frame).dice:
    ...     print(die.kind, die.value, die.sure)
    """

    def __init__(self, models: Path = MODELS) -> None:
        self._finder, self._search, self._judge = Finder(models), Search(models), DieJudge(models)
        self._viewpoint = Viewpoint(models)

    def survey(self, frame: Frame) -> Deck:
        """What covers the deck, without reading any die."""
        return self._finder.find(frame)[0]

    def read(self, frame: Frame) -> list[Die]:
        """Every die on a deck, from left to right. The deck's camera is known not to be mirrored."""
        deck, spots = self._finder.find(frame)
        findings = self._judge.findings(frame, deck, self._judge.on_deck(frame, deck, spots), "below")
        return self._dice(frame, [each for each in findings if each.plain], "below", ())

    def read_picture(
        self,
        frame: Frame,
        view: View | None = None,
        *,
        wanted: Sequence[Kind] = (),
        radius: float | None = None,
    ) -> Readout:
        """Reads anyone's picture. Unless told, the view is below only where a cup is seen from inside.

        `wanted` has the kind of each die that was asked for. It helps to find faint dice and to guess at
        doubtful ones, and makes none sure. `radius` is an earlier readout's, from the same fixed camera.
        """
        if view not in (None, *get_args(View)):
            raise VisionError(f'The view must be "above" or "below", not {view!r}.')
        deck, spots = (NO_CUP, []) if view == "above" else self._finder.find(frame)
        if deck.cover == "cup" and (
            view == "below" or self._viewpoint.cup_log_odds(frame, deck, spots) > _SURELY_A_CUP
        ):
            readout = self._readout(frame, deck, self._judge.on_deck(frame, deck, spots), "below", wanted)
            if readout.dice or view:  # An empty cup may be one large dark die.
                return readout
        sized = self._search.at_size(frame, radius) if radius else []
        glimpses = self._judge.sifter.dice(frame, sized, len(wanted), sized=True)
        if not radius or len(glimpses) < len(wanted):
            glimpses = self._judge.sifter.dice(frame, self._search.find(frame), len(wanted))
        cup = self._viewpoint.cup_log_odds(frame, deck, [each.spot for each in glimpses])
        if cup > _LIKELY_A_CUP:
            readout = self.read_picture(frame, "below", wanted=wanted)
        else:
            readout = self._readout(frame, NO_CUP, glimpses, view or "above", wanted)
        if _PERHAPS_A_CUP < cup < _SURELY_A_CUP:
            # The view decides every result, so no die is surer than the view is.
            return replace(readout, dice=tuple(replace(die, sure=False) for die in readout.dice))
        return readout

    def embed(self, frame: Frame, deck: Deck, die: Die) -> Floats:
        """A steadier embedding than the die's own, averaged over eight turns."""
        return self._judge.faces.embed(frame, deck, Spot(die.x, die.y, die.radius, 1))

    def _readout(
        self, frame: Frame, deck: Deck, glimpses: Sequence[Glimpse], view: View, wanted: Sequence[Kind]
    ) -> Readout:
        findings, mirrored = (
            self._judge.findings(frame, deck, glimpses, view),
            self._judge.mirror_chance(frame, deck, glimpses),
        )
        if mirrored > _MAYBE_MIRRORED:
            flipped = [self._judge.flipped(frame, deck, each) for each in glimpses]
            both = zip(findings, self._judge.findings(frame, deck, flipped, view), strict=True)
            findings = [either_way(*pair, mirrored) for pair in both]
        findings = [each for each in findings if each.plain or view == "above"]
        return Readout(tuple(self._dice(frame, findings, view, wanted)), view, mirrored > 0.5)

    def _dice(
        self, frame: Frame, findings: Sequence[JudgedDie], view: View, wanted: Sequence[Kind]
    ) -> list[Die]:
        dice, missing = [], Counter(wanted)
        for finding in sorted(findings, key=lambda each: -each.opinion.confidence):
            die = self._die(frame, finding, view)
            if not die.sure and missing[die.kind] <= 0:
                die = _as_wanted(die, finding, +missing, view)
            missing[die.kind] -= 1
            dice.append(die)
        return sorted(dice, key=lambda die: (die.x, die.y))

    def _die(self, frame: Frame, finding: JudgedDie, view: View) -> Die:
        spot, opinion, least = finding.spot, finding.opinion, self._judge.least
        kind, read = CLASSES[opinion.best]
        # A die that is only perhaps cocked is flat but unsure: that costs a tap, and not a new throw.
        pose: Pose = "moving" if opinion.moving > 0.5 else "flat" if opinion.flat > 0.5 else "cocked"
        level = pose == "flat" and opinion.flat >= least.flat and _legible(frame, spot)
        trusted = opinion.confidence >= least.for_result(finding.askew)
        return Die(
            kind=kind,
            face=CLASSES[finding.facing][1] if finding.askew > 0.5 else read,
            value=result(kind, read, view),
            x=spot.x,
            y=spot.y,
            radius=spot.radius,
            sure=level and trusted and finding.plain,
            pose=pose,
            confidence=opinion.confidence,
            colour=body_colour(frame, spot, kind),
            embedding=opinion.embedding,
            level=level,
        )


def _as_wanted(die: Die, finding: JudgedDie, kinds: Counter[Kind], view: View) -> Die:
    """An unsure die, guessed to be of a kind that is still missing if it could well be. It stays unsure."""
    chances = zip(finding.opinion.faces.tolist(), CLASSES, strict=False)
    chance, (kind, face) = max((each for each in chances if each[1][0] in kinds), default=(0, CLASSES[0]))
    if chance < die.confidence / 30:
        return die
    return replace(die, kind=kind, face=face, value=result(kind, face, view), confidence=chance)
