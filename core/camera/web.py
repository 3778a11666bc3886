"""Cameras at an http address: MJPEG, snapshots, and FLV or MPEG-TS streams."""

import io
import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from urllib.parse import unquote, urlsplit

import av
import httpx

from core.camera import faults
from core.camera.certificates import trusting
from core.camera.jpeg_stream import JPEG_START, pictures_in
from core.camera.rtsp import QUICK_START, STALL_LIMIT_S, decoded
from core.camera.shot import Shot
from core.clock import now_s, wait_until
from core.errors import InputError

SNAPSHOTS_A_SECOND = 5
CONNECT_LIMIT_S = 8
SNIFFED_BYTES = 400


def read_web(address: str, certificate: str | None) -> Iterator[Shot]:
    parts = urlsplit(address)
    bare = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    login = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
    timeout = httpx.Timeout(STALL_LIMIT_S, connect=CONNECT_LIMIT_S)
    try:
        with httpx.Client(
            verify=trusting(certificate), timeout=timeout, trust_env=False, follow_redirects=True
        ) as client:
            yield from _ask_again_and_again(client, bare, login)
    except httpx.HTTPError as error:
        is_garbled = isinstance(error, httpx.RemoteProtocolError) and "illegal" in str(error)
        raise faults.of_error(
            error, otherwise=faults.NOT_VIDEO if is_garbled else faults.HUNG_UP
        ) from error


def _ask_again_and_again(
    client: httpx.Client, address: str, login: tuple[str, str] | None
) -> Iterator[Shot]:
    """A snapshot address gives one picture each time. A stream is asked for once."""
    while True:
        asked_s = now_s()
        with client.stream("GET", address) as answer:
            if answer.status_code == 401 and login and client.auth is None:
                # The password is sent only in the form that the camera asks for.
                wants_digest = "digest" in answer.headers.get("www-authenticate", "").lower()
                client.auth = (httpx.DigestAuth if wants_digest else httpx.BasicAuth)(*login)
                continue
            if answer.status_code != 200:
                raise faults.of_status(answer.status_code)
            count = 0
            for count, shot in enumerate(_shots_in(answer, asked_s), 1):  # noqa: B007
                yield shot
        if count != 1 or _is_multipart(answer):
            return
        wait_until(asked_s + 1 / SNAPSHOTS_A_SECOND)


def _is_multipart(answer: httpx.Response) -> bool:
    return "multipart" in answer.headers.get("content-type", "").lower()


def _shots_in(answer: httpx.Response, asked_s: float) -> Iterator[Shot]:
    opening_s, chunks, start = now_s() - asked_s, answer.iter_bytes(), b""
    while len(start) < SNIFFED_BYTES and (chunk := next(chunks, None)):
        start += chunk
    body = itertools.chain([start], chunks)
    if start.startswith(b"#EXTM3U"):
        raise InputError(faults.TOO_LATE)
    if _is_multipart(answer) or JPEG_START in start[:SNIFFED_BYTES]:
        for number, (jpeg, timing) in enumerate(pictures_in(body)):
            # A snapshot may have been taken as soon as it was asked for.
            waited_s = now_s() - asked_s if number == 0 else 0
            backlog_s = max(timing.backlog_s, waited_s)
            opened_s = opening_s if _is_multipart(answer) else 0
            yield Shot(jpeg, True, replace(timing, backlog_s=backlog_s, opening_s=opened_s))
        return
    is_flv, is_mpeg_ts = start.startswith(b"FLV"), re.match(rb"(?s)G.{187}G", start)
    if not (is_flv or is_mpeg_ts):
        raise InputError(faults.NOT_VIDEO)
    if "content-length" in answer.headers:
        raise InputError("sends a recording, and not a live stream")
    with av.open(
        _Body(body), "r", format="flv" if is_flv else "mpegts", options=QUICK_START
    ) as container:
        yield from decoded(container, opening_s=opening_s, is_live=True)


class _Body(io.RawIOBase):
    """Chunks as a file, for FFmpeg to read."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks, self._left = iter(chunks), b""

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        available = self._left or next(self._chunks, b"")
        self._left = available[size:]
        return available[:size]
