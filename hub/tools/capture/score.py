"""Scores today's reader against a folder's labels."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from firmware_bridge import Slam
from firmware_bridge.recording import load
from hub.tools.capture.folder import CaptureFolder
from hub.tools.capture.labels import Label
from vision.dice import Die
from vision.images import load_image
from vision.reader import Reader


@dataclass
class ReaderScore:
    """Counts of throws and dice, which `--json` prints under these names."""

    throws: int = 0
    dice: int = 0
    right: int = 0
    """Sure or not."""
    sure_and_right: int = 0
    sure_and_wrong: int = 0
    misread: list[str] = field(default_factory=list)
    """The pictures in which a die was wrong, missed or imagined."""
    throws_with_switches: int = 0
    throws_felt: int = 0
    slams_in_traces: int = 0

    def add(self, name: str, labels: Sequence[Label], dice: Sequence[Die]) -> None:
        """A label has no place in the picture, so dice of one kind may match in any order."""
        truth = Counter((label.kind, label.top) for label in labels)
        read = Counter((die.kind, die.value) for die in dice)
        sure = Counter((die.kind, die.value) for die in dice if die.sure)
        self.throws += 1
        self.dice += len(labels)
        self.right += sum(min(count, read[face]) for face, count in truth.items())
        trusted = sum(min(count, sure[face]) for face, count in truth.items())
        self.sure_and_right += trusted
        self.sure_and_wrong += sure.total() - trusted
        if dict(read) != dict(truth):
            self.misread.append(name)

    def lines(self) -> Iterator[str]:
        def share(count: int) -> str:
            return f"{count} ({count / self.dice:.1%})" if self.dice else "0"

        yield f"Throws:          {self.throws}"
        yield f"Dice:            {self.dice}"
        yield f"Right:           {share(self.right)}"
        yield f"Sure and right:  {share(self.sure_and_right)}"
        yield f"Sure and wrong:  {share(self.sure_and_wrong)}"
        if self.throws_with_switches:
            felt = f"{self.throws_felt} of {self.throws_with_switches} throws"
            yield f"Slams felt:      {felt}, and {self.slams_in_traces} in the traces"
        if self.misread:
            yield f"Misread:         {' '.join(self.misread)}"


def score(folder: CaptureFolder) -> ReaderScore:
    folder.check()
    total, reader = ReaderScore(), Reader()
    for picture, throw in folder.throws():
        total.add(picture.name, throw.dice, reader.read(load_image(picture)))
        total.throws_with_switches += throw.felt is not None
        total.throws_felt += bool(throw.felt)
    for trace in folder.traces():
        total.slams_in_traces += sum(isinstance(gesture, Slam) for gesture in load(trace).play())
    return total
