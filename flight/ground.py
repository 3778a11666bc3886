"""A close look at each tile of a downward photo: is anything on it, and does anything grow?"""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.classes import Array, Rgb
from core.photos import resize
from flight.runtime import FlightModel

THING_FINDER = "landing-things"
CELL_PX = 4  # One output of the thing finder.
SEEN_TILE_PX = 136
MARGIN_PX = 8  # What stands on the line between two tiles counts for both.
CLOSE_UP_PX = SEEN_TILE_PX + 2 * MARGIN_PX
# In CIELAB. From dry grass to lush: bare soil and paving are redder, greyer or bluer.
PLANT_HUES_DEG = (90, 165)
PLANT_CHROMA = 7


def thing_odds(finder: FlightModel, rgb: Rgb, grid: tuple[int, ...]) -> Array:
    """For each tile, the log odds of a person, a car, a path or anything else but ground."""
    rows, columns = grid
    seen = resize(rgb, (columns * SEEN_TILE_PX, rows * SEEN_TILE_PX))
    padded = np.pad(seen, [(MARGIN_PX, MARGIN_PX), (MARGIN_PX, MARGIN_PX), (0, 0)], "symmetric")
    windows = sliding_window_view(padded, (CLOSE_UP_PX, CLOSE_UP_PX, 3))
    close_ups = windows[::SEEN_TILE_PX, ::SEEN_TILE_PX, 0]
    # The outermost cells see too little of their surroundings to be trusted.
    cells = [finder(np.ascontiguousarray(row))[:, 0, 1:-1, 1:-1] for row in close_ups]
    return np.asarray(np.max(cells, axis=(2, 3)))


def is_overgrown(tiles: Array) -> Array:
    """For each tile, whether it has the colour of plants. Paving can look just like bare soil."""
    colours = np.median(tiles, axis=(2, 3)).astype(np.float32) / 255
    _, redness, yellowness = cv2.split(cv2.cvtColor(colours, cv2.COLOR_RGB2Lab))
    chroma, hue = cv2.cartToPolar(redness, yellowness, angleInDegrees=True)
    low, high = PLANT_HUES_DEG
    return np.asarray((chroma > PLANT_CHROMA) & (low < hue) & (hue < high))
