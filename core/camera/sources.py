"""What a source's text means, and how to show it without its password."""

import re
from enum import StrEnum, auto
from pathlib import Path
from urllib.parse import quote, unquote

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


def is_simulator(source: str) -> bool:
    """Unlike `kind_of`, this has an answer for a source that is missing or mistyped."""
    return bool(re.fullmatch(rf"{SIMULATOR}(:\d+)?", source))


def kind_of(source: str) -> SourceKind:
    if is_simulator(source):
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
    """Checked, with a path that holds from any folder, or an address as libraries want it."""
    source = source.strip()
    match kind_of(source):
        case SourceKind.FOLDER | SourceKind.VIDEO:
            return str(Path(source).absolute())
        case SourceKind.RTSP | SourceKind.MJPEG:
            scheme, login, rest = _parts(source)
            name, _, password = login.partition(":")
            return with_login(f"{scheme.lower()}://{rest}", unquote(name), unquote(password))
    return source


def with_login(address: str, name: str, password: str) -> str:
    if not name:
        return address
    scheme, _, rest = _parts(address)
    return f"{scheme}://{quote(name, safe='')}:{quote(password, safe='')}@{rest}"


def _parts(address: str) -> tuple[str, str, str]:
    """Scheme, login and the rest. People type # and @ in passwords as they are."""
    scheme, _, rest = address.partition("://")
    # A host, perhaps with a port, and then a path: any @ comes later, and is part of that.
    if re.match(r"([\w.-]+|\[[\da-fA-F:]+\])(:\d+)?(/|$)", rest):
        return scheme, "", rest
    found = re.fullmatch(r"(.*)@((?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d+)?(?:[/?].*)?)", rest)
    return (scheme, found[1], found[2]) if found else (scheme, "", rest)


def shown(source: str) -> str:
    """Of an address, only scheme and host: cameras also take passwords in the path and query."""
    scheme, is_url, rest = source.partition("://")
    if not is_url:
        is_plain = re.fullmatch(r"[\w .-]*(:\d+)?", source) or Path(source).exists()
        return source if is_plain else "…"
    if "@" in re.split(r"[?=]", rest, maxsplit=1)[0] or "@" not in rest:
        return f"{scheme}://{re.split(r'[/?#&;]', rest.rpartition('@')[2])[0]}"
    return f"{scheme}://…"  # An @ in the query: there is no telling which part is the host.
