"""Frame in, verdict out."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.checker import LaunchChecker
    from core.errors import InputError
    from core.obstacles import Obstacle
    from core.reasons import Reason, Verdict
    from core.result import CheckResult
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


_MODULE_OF = {
    "CheckResult": "core.result",
    "Corridor": "core.rules",
    "InputError": "core.errors",
    "LaunchChecker": "core.checker",
    "Obstacle": "core.obstacles",
    "Reason": "core.reasons",
    "Verdict": "core.reasons",
    "Window": "core.rules",
}


def __getattr__(name: str) -> object:
    # Lazy, so that `--help` and the camera's reader process do not load the inference runtime.
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'core' has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)
