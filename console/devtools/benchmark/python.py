"""Through Python calls."""

from console.devtools.benchmark import Bench, Rows, inputs
from core.checker import LaunchChecker
from core.photos import read_photo
from core.site.home import SHIPPED_MODEL, Home
from core.timing import median_ms
from flight import depth, landing
from flight.runtime import load
from labeling.queue import labelling_queue
from labeling.store import LabelStore


def measure(bench: Bench) -> Rows:
    checker = LaunchChecker(SHIPPED_MODEL)
    for name, size_wh in inputs.FRAMES.items():
        yield f"check, {name}", f"{median_ms(checker.check, inputs.picture(size_wh)):.0f} ms"
    for name, size_wh in inputs.PHOTOS.items():
        took_ms = median_ms(lambda jpeg: read_photo(jpeg, side_px=960), inputs.photo(size_wh))
        yield f"decode a JPEG, {name}", f"{took_ms:.0f} ms"
    tiles = inputs.picture((13 * landing.TILE_PX, 6 * landing.TILE_PX))
    yield "landing, 78 tiles", f"{median_ms(landing.survey, tiles):.0f} ms"
    frame = inputs.picture(inputs.FRAMES["1080p"])
    yield "depth, 1080p", f"{median_ms(depth.estimate_m, load(depth.GENERATORS[0]), frame):.0f} ms"
    for count in (500, 5000):
        inputs.fill_store(home := Home(bench.folder / str(count)), count, real=1)
        yield (
            f"labelling queue, {count} photos",
            f"{median_ms(labelling_queue, LabelStore(home)):.0f} ms",
        )
