"""A learned, scaled average of a network's layers."""

import torch
from torch import Tensor, nn


class ScalarMix(nn.Module):
    """A learned weighted mean of the layers, times a learned gain."""

    def __init__(self, layers: int) -> None:
        super().__init__()
        self.w = nn.Parameter(torch.zeros(layers))
        self.gamma = nn.Parameter(torch.ones(()))

    def forward(self, layers: Tensor) -> Tensor:
        return self.gamma * torch.tensordot(self.w.softmax(dim=0), layers, dims=1)
