"""Prepare our network so that int8 changes its answers as little as possible."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from core.classes import Rgb
from models.networks.lookout import Lookout

# The layer to measure, the normalisations that make its channels, and the layers that read them.
GROUPS = [
    ("encoder.0.2.0", ["encoder.0.2.0.bn1"], ["encoder.0.2.1"]),
    ("encoder.2.0.dw_start", ["encoder.2.0.dw_start.bn"], ["encoder.2.0.pw_exp"]),
    (
        "encoder.2",
        [f"encoder.2.{block}.pw_proj.bn" for block in range(6)],
        [*(f"encoder.2.{block}" for block in range(1, 6)), "encoder.3", "laterals.1"],
    ),
]
TOLERATED = 1.5  # Times the median channel's peak.
WEIGHT_STEPS = 64  # To either side of zero, in 7 bits.


@torch.no_grad()
def balanced(network: Lookout, examples: Sequence[Rgb]) -> Lookout:
    """A copy that computes the same, without channels that dwarf the rest.

    A layer's channels share one scale, and a few of the encoder's are 25 times the usual size.
    """
    network = copy.deepcopy(network).cpu().eval()
    for (_, makers, readers), peaks in zip(GROUPS, _peaks(network, examples), strict=True):
        excess = (peaks / (TOLERATED * peaks.median())).clamp(min=1)
        for name in makers:
            for parameter in network.get_submodule(name).parameters():
                parameter.div_(excess)
        for name in readers:
            first = next(m for m in network.get_submodule(name).modules() if type(m) is nn.Conv2d)
            first.weight.mul_(excess.view((-1, 1, 1, 1) if first.groups > 1 else (1, -1, 1, 1)))
    return network


def _peaks(network: Lookout, examples: Sequence[Rgb]) -> list[Tensor]:
    peaks = []

    def note(layer: nn.Module, inputs: Any, output: Tensor) -> None:
        peaks.append(output.abs().amax(dim=(0, 2, 3)))

    hooks = [network.get_submodule(name).register_forward_hook(note) for name, _, _ in GROUPS]
    network.from_pixels(torch.from_numpy(np.stack(examples)))
    for hook in hooks:
        hook.remove()
    return peaks


def round_evenly(model: onnx.ModelProto) -> None:
    """Put each filter on its int8 grid, in place, with rounding errors that sum to nothing.

    Inputs are mostly positive, so errors that lean one way would shift every answer.
    """
    for tensor in (tensor for tensor in model.graph.initializer if len(tensor.dims) == 4):
        filters = onnx.numpy_helper.to_array(tensor).reshape(tensor.dims[0], -1)
        step = np.abs(filters).max(axis=1, keepdims=True) / WEIGHT_STEPS + 1e-30
        steps = (filters / step).round()
        errors = filters / step - steps
        lean = errors.sum(axis=1, keepdims=True).round()
        # The weights that were nearest to being rounded the other way make up for it.
        rank = np.argsort(np.argsort(-errors * np.sign(lean), axis=1), axis=1)
        steps += np.sign(lean) * (rank < np.abs(lean))
        rounded = (steps.clip(-WEIGHT_STEPS, WEIGHT_STEPS) * step).reshape(tensor.dims)
        tensor.CopyFrom(onnx.numpy_helper.from_array(rounded.astype("f"), tensor.name))
