"""Muon beside AdamW, against PyTorch's own two optimisers."""

from copy import deepcopy

import pytest
import torch
from torch import nn

from unrolled.training import muon
from unrolled.training.muon import MuonAndAdamW, orthogonalised
from unrolled.training.optimisers import adamw


@pytest.fixture(params=[True, False], ids=["bfloat16", "float32"], autouse=True)
def precision(request, monkeypatch):
    monkeypatch.setattr(muon, "has_fast_bfloat16", lambda device: request.param)
    torch.manual_seed(0)


@pytest.mark.parametrize("shape", [(3, 8, 20), (3, 20, 8)])
def test_singular_values_come_near_to_one_and_the_vectors_stay(shape):
    matrices = torch.randn(shape) * torch.tensor([1e-3, 1, 1e3])[:, None, None]
    left, _, right = torch.linalg.svd(matrices, full_matrices=False)
    middle = left.mT @ orthogonalised(matrices).float() @ right.mT
    values = middle.diagonal(dim1=1, dim2=2)
    assert values.min() > 0.65 and values.max() < 1.25
    assert (middle - values.diag_embed()).abs().max() < 0.05


def test_a_gradient_of_zero_gives_no_step():
    assert not orthogonalised(torch.zeros(1, 3, 4)).any()


def test_the_steps_are_those_of_pytorch_s_muon_and_adamw():
    start = nn.ModuleList(nn.Linear(*sizes) for sizes in [(8, 24), (24, 8), (8, 24)])
    ours, theirs = deepcopy(start), deepcopy(start)
    optimisers = [
        adamw(ours, 5.0, MuonAndAdamW),
        torch.optim.Muon(
            [layer.weight for layer in theirs],
            weight_decay=5.0,
            adjust_lr_fn="match_rms_adamw",
        ),
        torch.optim.Adam([layer.bias for layer in theirs], betas=(0.9, 0.99)),
    ]
    for _ in range(4):
        for own, twin in zip(ours.parameters(), theirs.parameters(), strict=True):
            own.grad = torch.randn_like(own)
            twin.grad = own.grad.clone()
        for optimiser in optimisers:
            optimiser.step()
    models = start.parameters(), ours.parameters(), theirs.parameters()
    for before, own, twin in zip(*models, strict=True):
        # PyTorch's is always in bfloat16, which has two or three digits.
        assert (own - twin).norm() < 0.03 * (twin - before).norm()
