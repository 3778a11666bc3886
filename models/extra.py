"""Whether the packages that training needs are installed."""

import importlib.util

from core.errors import InputError

TRAINING_MODULES = ("torch", "timm", "onnx", "safetensors")


def require_training_extra() -> None:
    if not all(map(importlib.util.find_spec, TRAINING_MODULES)):
        raise InputError(
            'this needs the "train" extra. In a clone of safelaunch, run: pip install ".[train]"'
        )
