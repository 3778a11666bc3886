"""What training any flight model comes down to."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from numpy.random import Generator
from torch import Tensor, nn

from core.classes import Array
from flight.training.networks import save_onnx
from models.training.loop import Budget, Plan, Progress, best_device, fit


@dataclass(frozen=True)
class Run:
    folder: Path
    steps: int
    seed: int
    report: Callable[[str, float], None]

    def train(
        self,
        name: str,
        network: nn.Module,
        loss_of_batch: Callable[[Generator], Tensor],
        *,
        input_shape: tuple[int, ...],
        helper: nn.Module | None = None,
    ) -> None:
        """`helper` is trained alongside, and not shipped. A run that was cut short carries on."""
        trained = nn.ModuleList([network, *filter(None, [helper])]).to(best_device()).train()
        checkpoint = self.folder / f".{name}-{self.seed}-{self.steps}.safetensors"
        budget = Budget(self.steps)

        def report(progress: Progress) -> None:
            self.report(name, progress.share_of(budget))

        optimizer = torch.optim.AdamW(trained.parameters(), 2e-3, weight_decay=0.02, fused=True)
        fit(trained, optimizer, loss_of_batch, Plan(budget, self.seed, checkpoint, report))
        save_onnx(network, input_shape, self.folder / f"{name}.onnx")
        checkpoint.unlink()


def on_device(array: Array) -> Tensor:
    return torch.from_numpy(array.copy()).to(best_device())
