"""Muon for a network's matrices, in one optimiser with AdamW for its other weights.

``torch.optim.Muon`` takes the same step, but always in bfloat16, which most processors
can only emulate, and one matrix at a time.
"""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor

from unrolled.training.processes import has_fast_bfloat16

MOMENTUM = 0.95
ADAM_SIZE = 0.2  # the usual root mean square of Adam's step, over its rate
QUINTIC = (3.4445, -4.7750, 2.0315)  # Keller Jordan's, as in PyTorch
ITERATIONS = 5


def orthogonalised(matrices: Tensor) -> Tensor:
    """Each of a stack of matrices, with its singular values brought near to 1.

    An odd polynomial of a matrix keeps its singular vectors, and is applied to each
    singular value. This one, repeated, takes most of (0, 1] to between 0.7 and 1.2.
    """
    if matrices.shape[1] > matrices.shape[2]:  # so that the squares below are small
        return orthogonalised(matrices.mT).mT
    x = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    if has_fast_bfloat16(x.device):
        x = x.bfloat16()
    first, third, fifth = QUINTIC
    for _ in range(ITERATIONS):
        square = x @ x.mT
        even_terms = square.baddbmm(square, square, beta=third, alpha=fifth)
        x = x.baddbmm(even_terms, x, beta=first)
    return x


class MuonAndAdamW(torch.optim.AdamW):
    """AdamW, except that the first group, which holds matrices, takes Muon's step."""

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        matrices = self.param_groups[0]
        by_shape = defaultdict(list)
        for weight in matrices["params"]:
            by_shape[weight.shape].append(weight)
        for weights in by_shape.values():
            self._move(weights, matrices)
        super().step()

    def _move(self, weights: list[Tensor], group: dict[str, Any]) -> None:
        directions = orthogonalised(torch.stack([*map(self._direction, weights)]))
        size = ADAM_SIZE * max(weights[0].shape) ** 0.5
        for weight, direction in zip(weights, directions, strict=True):
            weight.mul_(1 - group["lr"] * group["weight_decay"])
            weight.sub_(direction, alpha=group["lr"] * size)
            weight.grad = None  # AdamW passes over a weight that has no gradient

    def _direction(self, weight: Tensor) -> Tensor:
        """Nesterov's momentum."""
        assert weight.grad is not None
        memory = self.state[weight]
        if not memory:
            memory["step"] = torch.zeros(())  # AdamW loads no state without one
            memory["momentum"] = torch.zeros_like(weight)
        memory["momentum"].lerp_(weight.grad, 1 - MOMENTUM)
        return weight.grad.lerp(memory["momentum"], MOMENTUM)
