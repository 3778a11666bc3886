"""An int8 ONNX model that has proved, on this CPU, that it computes what it should."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnxruntime

from core.classes import Array, Rgb
from core.errors import InputError

MODEL_FORMAT = 1
NETWORK_FILE = "model.onnx"
RECORD_FILE = "model.json"
WEIGHTS_FILE = "weights.safetensors"
# Mean error in the known answer, as a share of its spread. Rounding differs a little between
# CPUs; saturating int8 arithmetic is off by several times this.
KNOWN_ANSWER_TOLERANCE = 0.08


def open_session(network: bytes, *, optimised: bool = True) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # It keeps one plan for each window size ever seen.
    if not optimised:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])


def as_input(pixels: Array) -> Array:
    """A batch of one, with channels in fours, as the fast int8 kernels want them."""
    return (cv2.cvtColor(pixels, cv2.COLOR_RGB2RGBA) if pixels.shape[2] == 3 else pixels)[None]


def run(session: onnxruntime.InferenceSession, rgb: Rgb) -> Array:
    logits: Array = session.run(None, {"rgba": as_input(rgb)})[0][0]
    return logits


def answer_to_test_card(session: onnxruntime.InferenceSession, side_px: int | None) -> Array:
    """Logits for a made-up sea, with black and white bars that drive int8 sums to their limits."""
    side_px = side_px or 128
    rows, columns = np.mgrid[:side_px, :side_px] * 128 // side_px
    card = np.where(rows[..., None] < 48, (170, 200, 235), (30, 70, 100))
    card += (rows * 7 + columns * columns // 9)[..., None] % 17
    card[64:96, 24:72] = (columns[64:96, 24:72, None] // 4 % 2) * 255
    if (channels := session.get_inputs()[0].shape[-1]) > 4:
        card = card[..., np.arange(channels) % 3]
    logits = run(session, card.astype(np.uint8))
    step = max(1, logits.shape[0] // 8)
    return logits[step // 2 :: step, step // 2 :: step].ravel()


def read_record(folder: Path) -> dict[str, Any]:
    try:
        record: dict[str, Any] = json.loads((folder / RECORD_FILE).read_bytes())
        version = record["format"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder}: not a model folder, or a damaged one ({error})") from error
    if version != MODEL_FORMAT:
        raise InputError(f"{folder}: model format {version} needs a newer safelaunch")
    return record


class ProvenNetwork:
    """Bytes of a picture in, logits out. Both have their channels last."""

    def __init__(self, model: Path) -> None:
        self.folder = model.parent if model.suffix == ".onnx" else model
        path = model if model.suffix == ".onnx" else model / NETWORK_FILE
        record = read_record(self.folder)
        network = path.read_bytes() if path.exists() else b""
        if hashlib.sha256(network).hexdigest() != record.get("sha256"):
            raise InputError(f"{path}: the model is damaged: its checksum differs from its record")
        self.version: str = record["sha256"][:8]
        self.fixed_side_px: int | None = record.get("fixed_side_px")
        self._session = open_session(network)
        expected = np.array(record.get("known_answer", []))
        answer = answer_to_test_card(self._session, self.fixed_side_px)
        if answer.shape != expected.shape or not (
            np.abs(answer - expected).mean() <= KNOWN_ANSWER_TOLERANCE * expected.std()
        ):
            raise InputError(
                f"{path}: failed its known-answer check, so the model or this CPU computes wrongly"
            )

    def __call__(self, rgb: Rgb) -> Array:
        return run(self._session, rgb)

    def answers_to(self, pictures: Sequence[Rgb]) -> Sequence[Array]:
        """In one run if the model takes a batch, so that its weights are fetched only once."""
        takes_a_batch = self._session.get_inputs()[0].shape[0] != 1
        if not (takes_a_batch and pictures):
            return [self(rgb) for rgb in pictures]
        batch = np.concatenate([as_input(rgb) for rgb in pictures])
        return list(self._session.run(None, {"rgba": batch})[0])
