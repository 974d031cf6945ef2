"""A student's runs: their table, the best of them, and its file."""

import copy
import itertools
import math
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from unrolled.models.loop import Point
from unrolled.project import ProjectError
from unrolled.trained.card import Card
from unrolled.trained.card import Point as CardPoint
from unrolled.trained.files import Config, write_model
from unrolled.training.processes import describe

Fit = Callable[[Any], tuple[nn.Module, list[Point]]]  # from settings


class Run(NamedTuple):
    """One trained network, on the CPU."""

    name: str
    settings: Any  # a dataclass
    network: nn.Module
    curve: list[Point]
    score: float  # on the validation data
    seconds: float
    hardware: str


class Experiments:
    """Runs by name. ``score`` judges a network on the validation data."""

    def __init__(
        self, score: Callable[[nn.Module], float], *, best: Callable[..., Run]
    ) -> None:
        self.score = score
        self.choose = best  # min or max
        self.runs: dict[str, Run] = {}

    def run(self, name: str, fit: Fit, settings: Any) -> Run:
        """Train and score. It takes the place of any run of the same name."""
        torch.manual_seed(settings.seed)
        start = time.perf_counter()
        network, curve = fit(settings)
        seconds = time.perf_counter() - start
        if not any(math.isfinite(point.valid_loss) for point in curve):
            raise ProjectError(f"{name!r} has no finite loss: try a lower rate.")
        hardware = describe(next(network.parameters()).device)
        network = _as_stored(network)
        score = float(self.score(network))
        self.runs[name] = Run(name, settings, network, curve, score, seconds, hardware)
        return self.runs[name]

    def best(self) -> Run:
        """The run with the best validation score."""
        return self.choose(self.runs.values(), key=lambda run: run.score)

    def table(self, baseline: float) -> None:
        """Print each run, with the settings in which it differs from the first."""
        first, *_ = (asdict(run.settings) for run in self.runs.values())
        print(f"validation{'weights':>12}  seconds  run")
        print(f"{baseline:10.3f}{'':23}the baseline")
        for run in self.runs.values():
            weights = sum(p.numel() for p in run.network.parameters())
            now = asdict(run.settings)
            changes = ", ".join(f"{k}={v}" for k, v in now.items() if first.get(k) != v)
            label = f"{run.name}: {changes}" if changes else run.name
            print(f"{run.score:10.3f}{weights:12,}{run.seconds:9.0f}  {label}")


def _as_stored(network: nn.Module) -> nn.Module:
    """Rounded as its file will be, so that every score is that of the saved model."""
    network = copy.deepcopy(network).cpu().eval()
    for tensor in network.state_dict().values():
        if tensor.is_floating_point() and tensor.half().isfinite().all():
            tensor.copy_(tensor.half())
    return network


def save_run(run: Run, data: str | Path, kind: str, config: Config) -> Path:
    """Store it beside the data, under a name that is not in use."""
    data = Path(data).expanduser().absolute()
    names = (f"{data.stem}-model-{k}.safetensors" for k in itertools.count(1))
    path = next(p for p in map(data.with_name, names) if not p.exists())
    finite = [point for point in run.curve if math.isfinite(point.valid_loss)]
    card = Card(
        name=run.name,
        kind=kind,
        summary="a final project's model",
        recipe=_plain(asdict(run.settings)),
        data=data.name,
        licence="not stated: it depends on the data's",
        hardware=run.hardware,
        seconds=round(run.seconds, 1),
        measure="validation loss",
        curve=[CardPoint(*point) for point in run.curve],
        kept_step=min(finite, key=lambda point: point.valid_loss).step,
    )
    weights = {key: t.numpy() for key, t in run.network.state_dict().items()}
    try:
        write_model(path, card, _plain(config), weights)
    except OSError as error:
        raise ProjectError(
            f"{path} cannot be written: {error.strerror}. In place of DATA, give "
            "save_run a name in another folder."
        ) from None
    print(f"Saved {path.name}, beside {data.name}.")
    return path


def _plain(value: Any) -> Any:
    """A search draws its settings as NumPy's numbers, which JSON does not know."""
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items()}
    return value.item() if isinstance(value, np.generic) else value


def require_same(loaded: Any, answers: Callable[[Any], Any], expected: Any) -> None:
    """Stop unless ``answers(loaded)`` is what the network gave before it was saved."""
    try:
        loaded.network  # noqa: B018 (building it is what may fail)
    except (RuntimeError, KeyError, TypeError):
        same = False
    else:
        found = answers(loaded)
        is_numbers = isinstance(found, np.ndarray)
        same = (
            np.allclose(found, expected, atol=1e-4) if is_numbers else found == expected
        )
    if not same:
        raise ProjectError(
            "The file is saved, but the network that was built from it is not yours. If "
            "you changed the architecture, set OWN_ARCHITECTURE = True in this cell."
        )
    print("The loaded model gives the same answers.")
