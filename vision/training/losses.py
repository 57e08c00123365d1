"""How wrong the networks are about a batch. Each function gives the losses, then figures to watch."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.training.augment import Tensors
from vision.training.nets import cell_centres
from vision.views import ASPECTS, CELL, CLASSES, COVERS, NO_DIE, POSES

_KINDS = [*(kind for kind, _ in CLASSES), None]
_SAME_KIND = torch.tensor([[one == other for other in _KINDS] for one in _KINDS])
_D20 = torch.tensor([kind == "d20" for kind in _KINDS])


def _mean_where(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / (weights.sum() + 1)


def inputs(name: str, batch: Tensors) -> tuple[Tensor, ...]:
    """What the model of that name is shown of a batch."""
    if name in ("quick", "careful"):
        return batch["small" if name == "quick" else "picture"], batch["bearings"]
    return (batch["picture"],)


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


def top_loss(top: nn.Module, batch: Tensors) -> tuple[Tensors, Tensors]:
    faces, second, _, lie = top(batch["picture"])
    aspect, mirrored, truth = batch["aspect"], batch["mirrored"], batch["answer"].argmax(1)
    is_die = truth != NO_DIE
    # From overhead a d20 looks just as it would at a steep slant with another face on top. The model is
    # only believed about a slant, so there, as in a mirror, it is asked for nothing but the kind.
    vague = (mirrored > 0) | (_D20.to(truth.device)[truth] & (aspect == ASPECTS.index("overhead")))
    logs = faces.log_softmax(1)
    of_kind = logs.masked_fill(~_SAME_KIND.to(truth.device)[truth], -1e4).logsumexp(1)
    mirror = functional.binary_cross_entropy_with_logits(second[:, -1], mirrored, reduction="none")
    astray = functional.smooth_l1_loss(lie, batch["lie"], reduction="none", beta=0.2)
    losses = {
        "face": -torch.where(vague, of_kind, (logs * batch["answer"]).sum(1)).mean(),
        "aspect": functional.cross_entropy(second[:, :-1], aspect, ignore_index=-1),
        "mirror": 0.7 * _mean_where(mirror, is_die.float()),
        "lie": _mean_where(astray, batch["known"]),
    }
    right = (faces.argmax(1) == truth).float()
    groups = {name: ~vague & (aspect == at) for at, name in enumerate(ASPECTS)} | {"no die": ~is_die}
    return losses, {name: _mean_where(right, group.float()) for name, group in groups.items()}
