"""The flight models: small float ONNX files. A site's own take the place of the shipped ones."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from core.classes import Array
from core.errors import InputError
from core.site.home import Home
from core.vision.runtime import open_session

SHIPPED = Path(__file__).with_name("shipped")


class FlightModel:
    """A batch of RGB bytes in, a batch of floats out."""

    def __init__(self, path: Path) -> None:
        try:
            self._session = open_session(path.read_bytes())
        except Exception as error:  # The runtime's errors share no base class.
            raise InputError(f"{path}: the model is missing or damaged; train it again") from error

    def __call__(self, batch: Array) -> Array:
        return np.asarray(self._session.run(None, {"rgb": batch})[0])


def flight_file(name: str, home: Home | None) -> Path:
    own = home.flight / name if home else None
    return own if own and own.exists() else SHIPPED / name


def load(name: str, home: Home | None = None) -> FlightModel:
    path = flight_file(f"{name}.onnx", home)
    return _load(path, path.stat().st_mtime_ns if path.exists() else 0)


@lru_cache(maxsize=8)
def _load(path: Path, modified: int) -> FlightModel:
    return FlightModel(path)
