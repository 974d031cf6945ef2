"""The optimiser that most recipes use."""

from typing import Any

import torch
from torch import nn


def adamw(
    model: nn.Module,
    weight_decay: float,
    kind: type[torch.optim.AdamW] = torch.optim.AdamW,
) -> torch.optim.AdamW:
    """AdamW, which leaves biases and gains undecayed. The loop sets its learning rate."""
    groups: list[dict[str, Any]] = [
        {"params": [p for p in model.parameters() if p.ndim > 1]},
        {"params": [p for p in model.parameters() if p.ndim <= 1], "weight_decay": 0.0},
    ]
    return kind(groups, betas=(0.9, 0.99), weight_decay=weight_decay, fused=True)
