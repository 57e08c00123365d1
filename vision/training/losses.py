"""How wrong the networks are about a batch. Nothing here waits for the GPU, so a step can be recorded."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.training.augment import Tensors
from vision.views import CELL, COVERS, POSES


def _mean_where(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / (weights.sum() + 1)


def finder_loss(finder: nn.Module, batch: Tensors) -> Tensors:
    votes, covers, cup = finder(batch["picture"])
    dice = batch["dice"]
    distances = (dice[:, :, :2, None] - finder.fine_cells).square().sum(2).sqrt()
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
    true_cup = batch["cup"]
    cup_astray = (cup[:, :2] - true_cup[:, :2]).abs().sum(1) / 40 + (cup[:, 2] - true_cup[:, 2].log()).abs()
    return {
        "found": found,
        "centre": 2 * _mean_where(astray, (1 - off) / wanted[:, 2].clamp(min=12) ** 2 * 144),
        "cover": functional.cross_entropy(covers, batch["cover"]),
        "cup": 2 * _mean_where(cup_astray, (batch["cover"] == COVERS.index("cup")).float()),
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
    """The losses, and the share of flat dice that each network reads rightly."""
    faces, poses, _, lie = careful(batch["picture"], batch["bearings"])
    quick_faces, quick_poses, _, quick_lie = quick(batch["small"], batch["bearings"])
    # The quick network also learns from the careful one's doubts.
    taught = torch.lerp(batch["answer"], faces.detach().softmax(1), 0.4)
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
