"""Frame in, verdict out."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.checker import LaunchChecker
    from core.errors import InputError
    from core.reasons import Reason, Verdict
    from core.result import CheckResult, Obstacle
    from core.rules import Corridor, Window

__all__ = [
    "CheckResult",
    "Corridor",
    "InputError",
    "LaunchChecker",
    "Obstacle",
    "Reason",
    "Verdict",
    "Window",
]


def __getattr__(name: str) -> object:
    # Lazy, so that `--help` and the camera's reader process do not load the inference runtime.
    if name in __all__:
        for module in ("errors", "reasons", "rules", "result", "checker"):
            if found := getattr(import_module(f"core.{module}"), name, None):
                return found
    raise AttributeError(f"module 'core' has no attribute {name!r}")
