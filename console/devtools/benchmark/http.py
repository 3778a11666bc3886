"""Through HTTP, while the console checks a 1080p camera."""

from contextlib import closing

from console.devtools.benchmark import Bench, Rows, inputs
from console.devtools.rig import Console, MjpegCamera, sea_frames
from core.timing import median_ms


def measure(bench: Bench) -> Rows:
    with (
        closing(MjpegCamera(sea_frames(1920, boat=True)[:45])) as camera,
        closing(Console(bench.folder, "--source", camera.url)) as console,
    ):
        console.wait_for("unsafe")
        for path in (
            "/api/verdict",
            "/api/camera.jpg",
            "/api/overlay.jpg",
            "/api/segmented.png",
            "/metrics",
        ):
            yield f"GET {path}", f"{median_ms(console.fetch, path, seconds=0.4):.1f} ms"
        for name, size_wh in inputs.PHOTOS.items():
            took_ms = median_ms(console.fetch, "/api/check", inputs.photo(size_wh))
            yield f"POST /api/check, {name}", f"{took_ms:.0f} ms"
