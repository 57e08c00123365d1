"""The networks. Each takes pictures as planes of blue, green and red from 0 to 1."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.views import ASPECTS, CAREFUL_PX, CELL, COVERS, NO_DIE, POSES, QUICK_PX


def _conv(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        last = nn.BatchNorm2d(width)
        nn.init.constant_(last.weight, 0.3)
        self.branch = nn.Sequential(_conv(width, width), nn.Conv2d(width, width, 3, 1, 1, bias=False), last)

    def forward(self, features: Tensor) -> Tensor:
        return functional.relu(features + self.branch(features))


def _channels_last(pictures: Tensor) -> Tensor:
    """Laid out as convolutions train fastest. An exported model lays them out for itself."""
    return pictures if torch.jit.is_tracing() else pictures.contiguous(memory_format=torch.channels_last)


def cell_centres(pictures: Tensor, cell: int) -> Tensor:
    """The x and y of each cell of the pictures, in row order."""
    ys, xs = (torch.arange(length // cell, device=pictures.device) for length in pictures.shape[2:])
    return (torch.stack(torch.meshgrid(ys, xs, indexing="ij")[::-1]).flatten(1) + 0.5) * cell


class TableFinderNet(nn.Module):
    """Each cell votes for the die that it lies on. A picture's sides are any multiples of 32."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            _conv(3, 16, 2, 4), _conv(16, 32, 2), _conv(32, 32), _conv(32, 48, 2), _conv(48, 48)
        )
        self.middle = nn.Sequential(_conv(48, 64, 2), _Residual(64))
        self.coarse = nn.Sequential(_conv(64, 80, 2), _Residual(80), _conv(80, 80))
        self.from_coarse, self.from_middle = _conv(80, 64, kernel=1), _conv(64, 48, kernel=1)
        self.dice = nn.Sequential(_conv(48, 48), nn.Conv2d(48, 4, 1))

    def votes_and_features(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        fine = self.fine(_channels_last(pictures * 4 - 1.5))
        middle = self.middle(fine)
        middle = middle + functional.interpolate(self.from_coarse(self.coarse(middle)), scale_factor=2.0)
        fine = fine + functional.interpolate(self.from_middle(middle), scale_factor=2.0)
        dice, cells = self.dice(fine).flatten(2), cell_centres(pictures, CELL)
        return torch.cat([dice[:, :1] - 3, dice[:, 1:3] * CELL + cells, dice[:, 3:] + 2.4], 1), middle

    def forward(self, pictures: Tensor) -> Tensor:
        """Votes: logit, x, y and log radius."""
        return self.votes_and_features(pictures)[0]


class FinderNet(TableFinderNet):
    """A deck's finder, whose coarser cells also vote for the cover and the cup's circle."""

    def __init__(self) -> None:
        super().__init__()
        self.deck = nn.Sequential(_conv(64, 48), nn.Conv2d(48, 4 + len(COVERS), 1))

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Votes, the logits of the covers, and the cup (x, y, log radius)."""
        votes, middle = self.votes_and_features(pictures)
        deck, cells = self.deck(middle).flatten(2), cell_centres(pictures, 2 * CELL)
        opinions = torch.cat([deck[:, 1:3] * 32 + cells, deck[:, 3:4] + 3.6, deck[:, 4:]], 1)
        agreed = (opinions * deck[:, :1].softmax(2)).sum(2)
        return votes, agreed[:, 3:], agreed[:, :3]


class ViewpointNet(nn.Module):
    """Gives the logit of a round thing being a cup that is seen from inside, and not a bowl from above."""

    side = QUICK_PX

    def __init__(self) -> None:
        super().__init__()
        self.trunk = nn.Sequential(
            _conv(3, 16, 2, 4), _conv(16, 32, 2), _conv(32, 48, 2), _conv(48, 48), _conv(48, 64, 2)
        )
        self.below = nn.Linear(64, 1)

    def forward(self, pictures: Tensor) -> Tensor:
        return self.below(self.trunk(_channels_last(pictures * 4 - 1.5)).mean((2, 3)))[:, 0]


class FaceNet(nn.Module):
    """Names the kind and face in a crop and, apart from that, the die's pose."""

    def __init__(self, side: int, trunk: list[nn.Module], width: int, poses: int = len(POSES)) -> None:
        super().__init__()
        self.side, self.poses = side, poses
        self.trunk = nn.Sequential(*trunk, nn.Flatten(), nn.Linear((side // 16) ** 2 * 48, width, bias=False))
        self.norm, self.place = nn.BatchNorm1d(width), nn.Linear(5, width)
        self.embed = nn.Sequential(nn.Linear(width, 128, bias=False), nn.BatchNorm1d(128))
        self.face = nn.Linear(128, NO_DIE + 1)
        self.pose = nn.Sequential(nn.Linear(width, 96), nn.ReLU(), nn.Linear(96, poses + 4))
        line = torch.linspace(-1, 1, side)
        distance = torch.hypot(line[:, None], line)
        self.register_buffer("window", ((1.15 - distance) * 10).clamp(0, 1), persistent=False)
        middle = (distance < 0.6).float()
        self.register_buffer("middle", middle / middle.mean(), persistent=False)

    def forward(self, pictures: Tensor, bearings: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The logits of faces and of poses, the embedding, and the face's tilt and heading.

        The last is only there to guide the learning.
        """
        # Levelling on the die itself brings faint paint up to the contrast of bold paint.
        centred = pictures - (pictures * self.middle).mean((2, 3), keepdim=True)
        contrast = (centred.abs() * self.middle).mean((1, 2, 3), keepdim=True) + 0.02
        levelled = (centred / contrast).clamp(-5, 5) * self.window
        hidden = functional.relu(self.norm(self.trunk(_channels_last(levelled))) + self.place(bearings))
        embedding, pose = self.embed(hidden), self.pose(hidden)
        faces = self.face(functional.relu(embedding))
        return faces, pose[:, : self.poses], embedding, pose[:, self.poses :]


class TopOutputs(NamedTuple):
    """What the top model gives in training. All but the last two are logits."""

    square: Tensor
    """The result, unless the slant is steep, or that there is no die."""
    steep: Tensor
    """The result, if the slant is steep."""
    aspects: Tensor
    mirrored: Tensor
    fit: Tensor
    """How far the crop's circle is from the die's: x and y in radii, and the log of the radius."""
    lie: Tensor


class TopNet(FaceNet):
    """Names the result in an upright crop."""

    def __init__(self) -> None:
        super().__init__(QUICK_PX, _small_trunk(), 256, len(ASPECTS) + 4)
        self.steep = nn.Linear(128, NO_DIE + 1)

    def forward(self, pictures: Tensor) -> TopOutputs:  # type: ignore[override]
        square, rest, embedding, lie = super().forward(pictures, pictures.new_zeros(1, 5))
        aspects, mirrored, fit = rest.split([len(ASPECTS), 1, 3], 1)
        return TopOutputs(
            square, self.steep(functional.relu(embedding)), aspects, mirrored[:, 0], fit / 4, lie
        )


def _small_trunk() -> list[nn.Module]:
    trunk = [_conv(3, 32, 2, 4), _conv(32, 32), _conv(32, 64, 2), _Residual(64), _conv(64, 96, 2)]
    return [*trunk, _Residual(96), _conv(96, 128, 2), _Residual(128), _conv(128, 48, kernel=1)]


def _large_trunk() -> list[nn.Module]:
    trunk = [_conv(3, 32, 2, 4), _Residual(32), _conv(32, 96, 2), _Residual(96), _conv(96, 128, 2)]
    return [
        *trunk,
        _Residual(128),
        _Residual(128),
        _conv(128, 192, 2),
        _Residual(192),
        _conv(192, 48, kernel=1),
    ]


def build(name: str) -> nn.Module:
    """The network of the model file with that name."""
    if name == "careful":
        return FaceNet(CAREFUL_PX, _large_trunk(), 320)
    if name == "quick":
        return FaceNet(QUICK_PX, _small_trunk(), 256)
    return {"finder": FinderNet, "table-finder": TableFinderNet, "top": TopNet, "viewpoint": ViewpointNet}[
        name
    ]()
