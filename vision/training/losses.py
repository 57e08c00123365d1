"""How wrong the networks are about a batch. Each function gives the losses, then figures to watch."""

from functools import cache

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.training.augment import Tensors
from vision.training.nets import TopOutputs, cell_centres
from vision.views import ASPECTS, CELL, CLASSES, COVERS, NO_DIE, POSES

_KINDS = [*(kind for kind, _ in CLASSES), None]
_TAUGHT = 0.4
"""How much of what a small network learns is the large one's opinion, with its doubts."""


@cache
def _same_kind(device: torch.device) -> Tensor:
    return torch.tensor([[one == other for other in _KINDS] for one in _KINDS], device=device)


def _mean_where(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / (weights.sum() + 1)


def inputs(name: str, batch: Tensors) -> tuple[Tensor, ...]:
    """What the model of that name is shown of a batch."""
    picture = batch["small" if name == "quick" else "picture"]
    return (picture, batch["bearings"]) if "bearings" in batch else (picture,)


def _votes_loss(votes: Tensor, batch: Tensors) -> Tensors:
    dice = batch["dice"]
    distances = (dice[:, :, :2, None] - cell_centres(batch["picture"], CELL)).square().sum(2).sqrt()
    # However small a die is, the cell nearest to its centre counts as lying on it.
    nearness, nearest = (distances / (dice[:, :, 2:] * 0.45).clamp(min=0.72 * CELL)).min(1)
    wanted = dice.gather(1, nearest[..., None].expand(-1, -1, 3)).transpose(1, 2)
    on, off = (nearness <= 1).float(), (nearness > 1.35).float()
    found = functional.binary_cross_entropy_with_logits(votes[:, 0], on, on + off, reduction="sum") / (
        on.sum() + 1
    )
    astray = (votes[:, 1:3] - wanted[:, :2]).abs().sum(1) / wanted[:, 2] + (
        votes[:, 3] - wanted[:, 2].log()
    ).abs()
    return {
        "found": found,
        "centre": 2 * _mean_where(astray, (1 - off) / wanted[:, 2].clamp(min=12) ** 2 * 144),
    }


def table_finder_loss(finder: nn.Module, batch: Tensors) -> tuple[Tensors, Tensors]:
    return _votes_loss(finder(batch["picture"]), batch), {}


def finder_loss(finder: nn.Module, batch: Tensors) -> tuple[Tensors, Tensors]:
    votes, covers, cup = finder(batch["picture"])
    true_cup = batch["cup"]
    cup_astray = (cup[:, :2] - true_cup[:, :2]).abs().sum(1) / 40 + (cup[:, 2] - true_cup[:, 2].log()).abs()
    return _votes_loss(votes, batch) | {
        "cover": functional.cross_entropy(covers, batch["cover"]),
        "cup": 2 * _mean_where(cup_astray, (batch["cover"] == COVERS.index("cup")).float()),
    }, {}


def viewpoint_loss(viewpoint: nn.Module, batch: Tensors) -> tuple[Tensors, Tensors]:
    below = viewpoint(batch["picture"])
    return {"view": functional.binary_cross_entropy_with_logits(below, batch["below"])}, {
        "right": ((below > 0) == (batch["below"] > 0)).float().mean()
    }


def _face_loss(faces: Tensor, poses: Tensor, lie: Tensor, batch: Tensors, answer: Tensor) -> Tensor:
    weights = 1 - 0.7 * (batch["pose"] > POSES.index("flat")).float()
    face = _mean_where(functional.cross_entropy(faces, answer, reduction="none"), weights)
    pose = functional.cross_entropy(poses, batch["pose"], ignore_index=-1)
    return (
        face
        + pose
        + _mean_where(
            functional.smooth_l1_loss(lie, batch["lie"], reduction="none", beta=0.2), batch["known"]
        )
    )


def faces_loss(quick: nn.Module, careful: nn.Module, batch: Tensors) -> tuple[Tensors, Tensors]:
    faces, poses, _, lie = careful(*inputs("careful", batch))
    quick_faces, quick_poses, _, quick_lie = quick(*inputs("quick", batch))
    taught = torch.lerp(batch["answer"], faces.detach().float().softmax(1), _TAUGHT)
    losses = {
        "careful": _face_loss(faces, poses, lie, batch, batch["answer"]),
        "quick": _face_loss(quick_faces, quick_poses, quick_lie, batch, taught),
    }
    certainty, truth = batch["answer"].max(1)
    flat = ((batch["pose"] == POSES.index("flat")) & (certainty == 1)).float()
    return losses, {
        "careful right": _mean_where((faces.argmax(1) == truth).float(), flat),
        "quick right": _mean_where((quick_faces.argmax(1) == truth).float(), flat),
    }


def _results(said: TopOutputs, batch: Tensors) -> Tensor:
    """The log of the chance of each result, given how the die is really seen."""
    square = said.square.log_softmax(1)
    steep = said.steep.log_softmax(1) + square[:, :NO_DIE].logsumexp(1, keepdim=True)
    return torch.where((batch["aspect"] == ASPECTS.index("steep"))[:, None], steep, square)


def _top_loss(said: TopOutputs, batch: Tensors) -> Tensor:
    logs, truth, mirrored = _results(said, batch), batch["answer"].argmax(1), batch["mirrored"]
    is_die = (truth != NO_DIE).float()
    # In a mirror it is asked for nothing but the kind.
    of_kind = logs.masked_fill(~_same_kind(truth.device)[truth], -1e4).logsumexp(1)
    mirror = functional.binary_cross_entropy_with_logits(said.mirrored, mirrored, reduction="none")
    misfit = functional.smooth_l1_loss(said.fit, batch["fit"], reduction="none", beta=0.05).sum(1)
    astray = functional.smooth_l1_loss(said.lie, batch["lie"], reduction="none", beta=0.2)
    return (
        -torch.where(mirrored > 0, of_kind, (logs * batch["answer"]).sum(1)).mean()
        + functional.cross_entropy(said.aspects, batch["aspect"], ignore_index=-1)
        + _mean_where(0.7 * mirror + misfit, is_die)
        + _mean_where(astray, batch["known"])
    )


def top_loss(top: nn.Module, batch: Tensors) -> tuple[Tensors, Tensors]:
    said = top(*inputs("top", batch))
    right = (_results(said, batch).argmax(1) == batch["answer"].argmax(1)).float()
    groups = {name: batch["aspect"] == at for at, name in enumerate(("no die", *ASPECTS), -1)}
    return {"top": _top_loss(said, batch)}, {
        name: _mean_where(right, (1 - batch["mirrored"]) * group) for name, group in groups.items()
    }
