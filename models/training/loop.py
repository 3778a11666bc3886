"""The training loop: seeded, resumable, and bounded in steps or in minutes."""

import json
import math
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from numpy.random import Generator
from torch import Tensor, nn

from core.files.atomic import write_atomically

CHECKPOINT_EVERY_S = 30
WARM_UP = 0.02


@dataclass(frozen=True)
class Budget:
    """Training ends at whichever limit comes first, but not before `least_steps`."""

    steps: float = math.inf
    minutes: float = math.inf
    least_steps: float = 0


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    losses: list[float] = field(default_factory=list)

    def share_of(self, budget: Budget) -> float:
        share = min(1.0, max(self.step / budget.steps, self.seconds / 60 / budget.minutes))
        return min(share, self.step / budget.least_steps) if budget.least_steps else share


@dataclass(frozen=True)
class Plan:
    budget: Budget
    seed: int
    checkpoint: Path
    report: Callable[[Progress], None] = field(default=lambda progress: None)


def facts_of(progress: Progress, plan: Plan) -> dict[str, float]:
    """For a model's record."""
    return {"steps": progress.step, "minutes": round(progress.seconds / 60, 1), "seed": plan.seed}


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def fast_arithmetic() -> torch.autocast:
    """16-bit floats, where the processor has them: large layers run about twice as fast."""
    device = best_device().type
    has_them = device == "cuda" or (device == "cpu" and torch.cpu._is_avx512_bf16_supported())
    return torch.autocast(device, torch.bfloat16, enabled=has_them)


def fit(
    network: nn.Module,
    optimizer: torch.optim.Optimizer,
    loss_of_batch: Callable[[Generator], Tensor],
    plan: Plan,
    *,
    decay: bool = True,
) -> Progress:
    """Continues from the checkpoint when it exists. Each batch depends on its number alone."""
    budget, checkpoint = plan.budget, plan.checkpoint
    progress = _resume(network, optimizer, checkpoint) if checkpoint.exists() else Progress()
    rates = [group["lr"] for group in optimizer.param_groups]
    started = time.monotonic() - progress.seconds
    saved_at = progress.seconds
    while (share := progress.share_of(budget)) < 1:
        factor = min(1, 0.05 + share / WARM_UP) * (1 + math.cos(math.pi * share)) / 2
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * factor if decay else rate
        loss = loss_of_batch(np.random.default_rng([plan.seed, progress.step]))
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimizer.step()
        progress.step += 1
        progress.seconds = time.monotonic() - started
        progress.losses.append(round(loss.item(), 4))
        if progress.seconds - saved_at > CHECKPOINT_EVERY_S or progress.share_of(budget) == 1:
            _save(network, optimizer, progress, checkpoint)
            saved_at = progress.seconds
        plan.report(progress)
    return progress


def blend(old: dict[str, Tensor], new: dict[str, Tensor], share: float) -> dict[str, Tensor]:
    """Weights part of the way from the old model to the new keep most of what both know."""
    return {
        name: torch.lerp(old[name], value.cpu(), share) if value.is_floating_point() else value
        for name, value in new.items()
    }


def weights_bytes(tensors: dict[str, Tensor], metadata: dict[str, str] | None = None) -> bytes:
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    return safetensors.torch.save(plain, metadata)


def _save(
    network: nn.Module, optimizer: torch.optim.Optimizer, progress: Progress, path: Path
) -> None:
    tensors = dict(network.state_dict())
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{index}/{name}": value for name, value in state.items()}
    write_atomically(path, weights_bytes(tensors, {"progress": json.dumps(asdict(progress))}))


def _resume(network: nn.Module, optimizer: torch.optim.Optimizer, path: Path) -> Progress:
    tensors = safetensors.torch.load_file(path)
    network.load_state_dict({name: tensors.pop(name) for name in network.state_dict()})
    # Fused optimizers pair state with parameters by memory layout, which saving has flattened.
    parameters = [p for group in optimizer.param_groups for p in group["params"]]
    stored = optimizer.state_dict()
    for key, value in tensors.items():
        _, index, name = key.split("/")
        laid_out = torch.empty_like(parameters[int(index)]).copy_(value) if value.ndim else value
        stored["state"].setdefault(int(index), {})[name] = laid_out
    optimizer.load_state_dict(stored)
    with safetensors.safe_open(path, "pt") as file:
        return Progress(**json.loads(file.metadata()["progress"]))
