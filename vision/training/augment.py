"""Makes a fresh view of each stored picture, on the training device."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from vision.training.samples import STORED_REACH, STORED_RIM_REACH
from vision.training.table_samples import STORED_TOP_REACH, WINDOW_PX
from vision.views import CAREFUL_PX, MIRRORED_SHARE, QUICK_PX, REACH, RIM_REACH, TOP_REACH, TOP_RISE

Tensors = dict[str, Tensor]


def _normal(like: Tensor, *shape: int) -> Tensor:
    return torch.randn(len(like), *shape, device=like.device)


def _uniform(like: Tensor, low: float, high: float) -> Tensor:
    return torch.rand(len(like), 1, 1, 1, device=like.device) * (high - low) + low


def _sometimes(like: Tensor, chance: float) -> Tensor:
    return (_uniform(like, 0, 1) < chance).float()


def _planes(stored: Tensor) -> Tensor:
    return stored.permute(0, 3, 1, 2).contiguous().float() / 255


def resized(pictures: Tensor, side: int) -> Tensor:
    """Bilinear, as two products: PyTorch's own kernel is slow on many small pictures."""
    old = pictures.shape[-1]
    places = (torch.arange(side, device=pictures.device) + 0.5) * (old / side) - 0.5
    weights = 1 - (places.clamp(0, old - 1)[:, None] - torch.arange(old, device=pictures.device)).abs()
    weights = weights.clamp(min=0).T
    return ((pictures @ weights).mT @ weights).mT.contiguous()


def _developed(pictures: Tensor) -> Tensor:
    """Another camera: its colours, tone curve, sharpening and noise."""
    pictures = torch.lerp(pictures, pictures.flip(1), _sometimes(pictures, 0.25))
    pictures = torch.lerp(pictures, pictures.roll(1, 1), _sometimes(pictures, 0.3) * _uniform(pictures, 0, 1))
    saturation = (1 + _normal(pictures, 1, 1, 1) * 0.25) * (1 - _sometimes(pictures, 0.04))
    pictures = torch.lerp(pictures.mean(1, keepdim=True).expand_as(pictures), pictures, saturation)
    padded = functional.pad(pictures, (1, 1, 1, 1), "replicate")
    rows = padded[..., :-2] + padded[..., 1:-1] + padded[..., 2:]
    soft = (rows[:, :, :-2] + rows[:, :, 1:-1] + rows[:, :, 2:]) / 9
    pictures = torch.lerp(pictures, soft, _sometimes(pictures, 0.6) * _uniform(pictures, -1.5, 0.7))
    pictures = (pictures.clamp(1e-3, 1).log() * (_normal(pictures, 1, 1, 1) * 0.2).exp()).exp()
    gain = (_normal(pictures, 1, 1, 1) * 0.15 + _normal(pictures, 3, 1, 1) * 0.05).exp()
    noise = torch.randn_like(pictures[:1]) * _uniform(pictures, 0, 1) ** 3 * 0.025
    return (pictures * gain + _normal(pictures, 1, 1, 1) * 0.025 + noise).clamp(0, 1)


def _turned_back(pairs: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    """Columns of x and y in turn, along the axes of a turned crop."""
    x, y = pairs[:, 0::2], pairs[:, 1::2]
    return torch.stack([cos * x + sin * y, cos * y - sin * x], 2).flatten(1)


def _misplaced(like: Tensor, looseness: Tensor | float = 1) -> tuple[Tensor, Tensor]:
    """A finder's errors: a scale, and a shift in halves of the stored picture."""
    return (_normal(like, 1) * 0.065 * looseness).exp(), _normal(like, 2) * 0.035 * looseness


def _grid(cos: Tensor, sin: Tensor, reach: Tensor, shift: Tensor, side: int, skew: float = 0.025) -> Tensor:
    """Where each pixel of a turned crop lies in the stored picture. `reach` is along the crop's x and y."""
    linear = (torch.cat([cos, -sin, sin, cos], 1).view(-1, 2, 2) + _normal(cos, 2, 2) * skew) * reach[:, None]
    line = (torch.arange(side, device=cos.device) + 0.5) * (2 / side) - 1
    grid = line[None, None, :, None] * linear[:, None, None, :, 0] + shift[:, None, None]
    return grid + line[None, :, None, None] * linear[:, None, None, :, 1]


def _recropped(stored: Tensor, grid: Tensor) -> Tensor:
    """Some of these crops are shaken, and some were a few pixels across."""
    side = grid.shape[1]
    # A gentle ripple gives every numeral a shape that no font has.
    ripple = resized(_normal(stored, 2, 9, 9), side)
    grid = grid + ripple.permute(0, 2, 3, 1) * _uniform(stored, -0.005, 0.014).clamp(min=0)
    pictures = functional.grid_sample(stored, grid, padding_mode="border", align_corners=False)
    # The rows are in no order, so a slice is as good as a draw, and a GPU need not stop to count it.
    shaken, coarse, coarser = (slice(start, None, 10) for start in range(3))
    moved = (grid + _normal(stored, 1, 1, 2) * 0.026)[shaken]
    later = functional.grid_sample(stored[shaken], moved, padding_mode="border", align_corners=False)
    pictures[shaken] = (pictures[shaken] + later) / 2
    shade = resized(_normal(stored, 1, 4, 4), side)
    pictures = _developed(pictures * (1 + shade * _uniform(stored, 0, 0.15)))
    for rows, fewer in ((coarse, 50), (coarser, 40)):
        pictures[rows] = resized(resized(pictures[rows], fewer), side)
    return torch.lerp(pictures, 1 - pictures, _sometimes(stored, 0.04))


def tops(batch: Tensors) -> Tensors:
    """Upright, give or take a hand-held camera's lean. Some are mirrored, and some very loosely cut."""
    stored = _planes(batch["picture"])
    turn, mirrored = _normal(stored, 1) * 0.08, _sometimes(stored, MIRRORED_SHARE).view(-1, 1)
    cos, sin = turn.cos(), turn.sin()
    signs = torch.cat([1 - 2 * mirrored, torch.ones_like(mirrored)], 1)
    scale, shift = _misplaced(stored, 0.9 + 1.6 * _sometimes(stored, 0.25).view(-1, 1))
    reach = torch.cat([scale * each / STORED_TOP_REACH for each in TOP_REACH], 1) * signs
    x, y = (-shift * STORED_TOP_REACH).split(1, 1)
    x, y = (_turned_back(torch.cat([x, y + TOP_RISE], 1), cos, sin) * signs / scale).split(1, 1)
    return batch | {
        "picture": _recropped(stored, _grid(cos, sin, reach, shift, QUICK_PX)),
        "lie": _turned_back(batch["lie"], cos, sin) * signs.repeat(1, 2),
        "mirrored": mirrored.view(-1),
        "fit": torch.cat([x, y - TOP_RISE, -scale.log()], 1),
    }


def crops(batch: Tensors) -> Tensors:
    stored = _planes(batch["picture"])
    turn = _uniform(stored, 0, 2 * math.pi).view(-1, 1)
    cos, sin = turn.cos(), turn.sin()
    scale, shift = _misplaced(stored)
    # The finder's circle is never exact, and now and then it misses the cup.
    places = _turned_back(batch["bearings"][:, :4], cos, sin) + _normal(stored, 4) * 0.03
    in_cup = batch["bearings"][:, 4:] * (1 - _sometimes(stored, 0.02).view(-1, 1))
    pictures = _recropped(stored, _grid(cos, sin, scale * REACH / STORED_REACH, shift, CAREFUL_PX))
    return batch | {
        "picture": pictures,
        "small": resized(pictures, QUICK_PX),
        "bearings": torch.cat([places * in_cup, in_cup], 1),
        "lie": _turned_back(batch["lie"], cos, sin),
    }


def rims(batch: Tensors) -> Tensors:
    """Turned any way, and loosely cut: the finder has no true circle to find in a bowl."""
    stored = _planes(batch["picture"])
    turn = _uniform(stored, 0, 2 * math.pi).view(-1, 1)
    scale, shift = _misplaced(stored, 2)
    grid = _grid(turn.cos(), turn.sin(), scale * RIM_REACH / STORED_RIM_REACH, shift, QUICK_PX)
    return batch | {"picture": _recropped(stored, grid)}


def frames(batch: Tensors) -> Tensors:
    """Flipped either way, with the circles of the dice and of any cup."""
    pictures = _planes(batch["picture"])
    circles = {name: batch[name].clone() for name in ("dice", "cup") if name in batch}
    for axis in (0, 1):
        flipped = _sometimes(pictures, 0.5).view(-1) > 0
        pictures[flipped] = pictures[flipped].flip(3 - axis)
        for each in circles.values():
            each[flipped, ..., axis] = pictures.shape[3 - axis] - each[flipped, ..., axis]
    return batch | circles | {"picture": _developed(pictures)}


def windows(batch: Tensors) -> Tensors:
    """Moved and resized, and half of them turned any way, with the circles of the dice."""
    stored, half = _planes(batch["picture"]), WINDOW_PX / 2
    turn = (_uniform(stored, 0, 2 * math.pi) * _sometimes(stored, 0.5)).view(-1, 1)
    cos, sin = turn.cos(), turn.sin()
    scale, shift = _misplaced(stored, 1.5)
    grid = _grid(cos, sin, scale, shift, WINDOW_PX, skew=0)
    # Sampling between pixels would blur every window, and the search's copies are sharp.
    pictures = functional.grid_sample(stored, grid, "bicubic", align_corners=False)
    centres = _turned_back((batch["dice"][..., :2] / half - 1 - shift[:, None]).flatten(1), cos, sin) / scale
    circles = [(centres.view(len(stored), -1, 2) + 1) * half, batch["dice"][..., 2:] / scale[:, None]]
    return {"picture": _developed(pictures), "dice": torch.cat(circles, 2)}
