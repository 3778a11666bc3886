"""What a source's text means, and how to show it without its password."""

import re
from enum import StrEnum, auto
from pathlib import Path

from core.errors import InputError

SIMULATOR = "simulator"
PICAMERA = "picamera"


class SourceKind(StrEnum):
    SIMULATOR = auto()
    PICAMERA = auto()
    USB = auto()
    RTSP = auto()
    MJPEG = auto()
    FOLDER = auto()
    VIDEO = auto()


_SCHEMES = {
    "rtsp": SourceKind.RTSP,
    "rtsps": SourceKind.RTSP,
    "http": SourceKind.MJPEG,
    "https": SourceKind.MJPEG,
}


def kind_of(source: str) -> SourceKind:
    if re.fullmatch(rf"{SIMULATOR}(:\d+)?", source):
        return SourceKind.SIMULATOR
    if re.fullmatch(rf"{PICAMERA}2?(:\d+)?", source):
        return SourceKind.PICAMERA
    if source.isdecimal() or source.startswith(("/dev/video", "/dev/v4l/")):
        return SourceKind.USB
    scheme, is_url, _ = source.partition("://")
    if is_url and scheme.lower() in _SCHEMES:
        return _SCHEMES[scheme.lower()]
    if source and not is_url and Path(source).exists():
        return SourceKind.FOLDER if Path(source).is_dir() else SourceKind.VIDEO
    raise InputError(
        f"the source {shown(source)!r} is not a file or folder, a USB camera's number, "
        f"an rtsp:// or http:// address, '{PICAMERA}' or '{SIMULATOR}'"
    )


def normalised(source: str) -> str:
    """Checked, and with a path that still holds from another working folder."""
    source = source.strip()
    is_path = kind_of(source) in (SourceKind.FOLDER, SourceKind.VIDEO)
    return str(Path(source).absolute()) if is_path else source


def shown(source: str) -> str:
    """Of an address, only scheme and host: cameras also take passwords in the path and query."""
    scheme, is_url, rest = source.partition("://")
    if not is_url:
        return source if "@" not in source or Path(source).exists() else "…"
    if "@" in re.split(r"[?=]", rest, maxsplit=1)[0] or "@" not in rest:
        return f"{scheme}://{re.split(r'[/?#&;]', rest.rpartition('@')[2])[0]}"
    return f"{scheme}://…"  # An @ in the query: there is no telling which part is the host.
