"""The simulator as one more camera."""

from collections.abc import Iterator

from core.camera.shot import Shot
from core.camera.sources import SourceKind, kind_of
from core.camera.streams import open_camera
from core.clock import now_s, wait_until
from data.simulator.render import Renderer
from data.simulator.scene import welcome_scene

FPS = 12


def welcome_camera(seed: int = 0) -> Renderer:
    return Renderer(welcome_scene(seed), width_px=960)


def open_any_camera(source: str, certificate: str | None = None) -> Iterator[Shot]:
    if kind_of(source) is not SourceKind.SIMULATOR:
        yield from open_camera(source, certificate)
        return
    renderer = welcome_camera(seed=int(source.partition(":")[2] or 0))
    started_s = now_s()
    while True:
        moment_s = now_s()
        yield Shot(renderer.render(moment_s - started_s).rgb)
        wait_until(moment_s + 1 / FPS)
