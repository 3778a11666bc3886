"""A trained network to a model folder: int8 ONNX, weights for retraining, and a record."""

import copy
import hashlib
import io
import json
import logging
import tempfile
from collections.abc import Sequence
from contextlib import redirect_stdout
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime import quantization
from torch import Tensor, nn

from core.classes import Array, Rgb
from core.errors import InputError
from core.files.atomic import write_atomically
from core.vision import runtime
from models.export.balancing import balanced, round_evenly
from models.export.onnx_graph import to_onnx
from models.networks.lookout import Lookout, Network
from models.networks.published import Published
from models.networks.second_look import SecondLook
from models.training.loop import weights_bytes

MIN_AGREEMENT = 0.97
ODDS_SLACK = 1.0  # How far int8 may move the second look's log odds.


class _ChannelsLast(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = copy.deepcopy(network).cpu()
        # The runtime's fast int8 kernels want input channels in fours. The fourth weighs nothing.
        first = next(layer for layer in self.network.modules() if isinstance(layer, nn.Conv2d))
        missing = -first.weight.shape[1] % 4
        first.weight = nn.Parameter(nn.functional.pad(first.weight, (0, 0, 0, 0, 0, missing)))
        self.input_channels = first.weight.shape[1]

    def forward(self, pixels: Tensor) -> Tensor:
        logits: Tensor = self.network(pixels.permute(0, 3, 1, 2))
        return logits.permute(0, 2, 3, 1)


class _Examples(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, batches: list[Array]) -> None:
        self._feeds = ({"pixels": batch} for batch in batches)

    def get_next(self) -> dict[str, Array] | None:
        return next(self._feeds, None)


def float_onnx(network: Network) -> onnx.ModelProto:
    side_px = network.fixed_side_px or 64
    exported = _ChannelsLast(network)
    example = torch.zeros(1, side_px, side_px, exported.input_channels)
    free = _free_axes(network)
    return onnx.load_from_string(to_onnx(exported, example, input_name="pixels", free_axes=free))


def _free_axes(network: Network) -> dict[str, dict[int, str]] | None:
    if isinstance(network, SecondLook):
        return {"pixels": {0: "batch"}, "logits": {0: "batch"}}
    if network.fixed_side_px:
        return None
    return {"pixels": {1: "height", 2: "width"}, "logits": {1: "rows", 2: "columns"}}


def with_byte_input(model: onnx.ModelProto, network: Network) -> bytes:
    """Take camera bytes as they are: normalising them is exactly a dequantisation."""
    graph = model.graph
    scale, zero = np.array(network.input_scale, np.float32), np.array(network.input_zero, np.uint8)
    graph.initializer.append(onnx.numpy_helper.from_array(scale, "rgb_scale"))
    graph.initializer.append(onnx.numpy_helper.from_array(zero, "rgb_zero"))
    graph.node.insert(
        0, onnx.helper.make_node("DequantizeLinear", ["rgba", "rgb_scale", "rgb_zero"], ["pixels"])
    )
    graph.input[0].name = "rgba"
    graph.input[0].type.tensor_type.elem_type = onnx.TensorProto.UINT8
    return bytes(model.SerializeToString())


def int8_onnx(network: Network, examples: Sequence[Rgb]) -> bytes:
    """Weights have 7 bits, so that no sum saturates on x86 without VNNI."""
    batches = [
        (runtime.as_input(rgb).astype("f") - network.input_zero) * network.input_scale
        for rgb in examples
    ]
    exact = {
        "scale": np.array(network.input_scale, np.float32),
        "zero_point": np.array(network.input_zero, np.uint8),
    }
    model = float_onnx(balanced(network, examples) if isinstance(network, Lookout) else network)
    if not isinstance(network, Published):
        round_evenly(model)
    upright = next(node.output[0] for node in model.graph.node if "pixels" in node.input)
    logging.disable(logging.WARNING)  # Its advice on preprocessing, which the exporter has done.
    try:
        with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
            path = Path(folder, "int8.onnx")
            quantization.quantize_static(
                model,
                path,
                _Examples(batches),
                per_channel=True,
                reduce_range=True,
                activation_type=quantization.QuantType.QUInt8,
                weight_type=quantization.QuantType.QInt8,
                calibrate_method=quantization.CalibrationMethod.Percentile,
                extra_options={
                    "TensorQuantOverrides": {upright: [exact]},
                    # Not the extremes: one spark of glitter would set the scale for everything.
                    "CalibPercentile": 99.999,
                },
            )
            return with_byte_input(onnx.load(path), network)
    finally:
        logging.disable(logging.NOTSET)


def agreement(network: Network, exported: bytes, examples: Sequence[Rgb]) -> float:
    """The share of outputs where int8 picks the trained network's class, or one nearly as good."""
    session = runtime.open_session(exported)
    shares = []
    for rgb in examples:
        with torch.no_grad():
            trained = network.cpu().eval().from_pixels(torch.tensor(rgb[None]))[0].numpy()
        answer = runtime.run(session, rgb)
        if isinstance(network, SecondLook):  # It has no classes, only the odds in its first output.
            shares.append((abs(answer[..., 0] - trained[0]) <= ODDS_SLACK).mean())
            continue
        picked = answer.argmax(axis=-1)
        regret = trained.max(axis=0) - np.take_along_axis(trained, picked[None], axis=0)[0]
        shares.append((regret <= 0.1 * trained.std()).mean())
    return float(np.mean(shares))


def export(network: Network, folder: Path, examples: Sequence[Rgb], **facts: Any) -> None:
    """`examples` set the int8 ranges and prove the export. `facts` go into the record."""
    exported = int8_onnx(network, examples)
    matching = agreement(network, exported, examples[::4])
    if matching < MIN_AGREEMENT:
        raise InputError(
            f"the int8 export matches the trained network on only {matching:.1%} of pixels; "
            "train for longer"
        )
    # Unoptimised, the graph runs in floating point, which is the same on every CPU.
    reference = runtime.open_session(exported, optimised=False)
    answer = runtime.answer_to_test_card(reference, network.fixed_side_px)
    record = {
        "format": runtime.MODEL_FORMAT,
        "sha256": hashlib.sha256(exported).hexdigest(),
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "parameters": sum(parameter.numel() for parameter in network.parameters()),
        "fixed_side_px": network.fixed_side_px,
        "export_agreement": round(matching, 4),
        **facts,
        "known_answer": [round(value, 3) for value in answer.tolist()],
    }
    write_atomically(folder / runtime.NETWORK_FILE, exported)
    write_atomically(folder / runtime.WEIGHTS_FILE, weights_bytes(network.state_dict()))
    write_atomically(folder / runtime.RECORD_FILE, json.dumps(record).encode())
