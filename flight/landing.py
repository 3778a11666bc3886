"""Landing spots in a downward photo: tiles, their chances, and the best clear areas."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from core.classes import Array, Rgb
from core.drawing import write
from core.errors import InputError
from core.photos import fit_within, resize
from flight.runtime import FlightModel

TILE_PX = 180
INPUT_PX = 28
LONGEST_PX = 2400  # Larger photos are shrunk to this, or a tile would be a tuft of grass.
SURE = 0.7
RANKED = 5
COLOURS = {"green": (0, 220, 90), "blue": (60, 130, 255), "red": (255, 50, 40)}


@dataclass(frozen=True)
class Survey:
    chances: Array  # That each tile is a landing field, in rows and columns.

    def colour(self, row: int, column: int) -> str:
        chance = self.chances[row, column]
        return "green" if chance > SURE else "blue" if chance > 0.5 else "red"

    def ranked(self) -> list[tuple[int, int, float]]:
        """Green tiles, by their own chance and their neighbours'. Off the photo counts as red."""
        around = cv2.blur(self.chances, (3, 3), borderType=cv2.BORDER_CONSTANT)
        worst = cv2.erode(self.chances, np.ones((3, 3), np.uint8))
        scores = (self.chances + around + worst) / 3
        # One green tile among red ones is more likely a flat roof than a field.
        beside = (
            cv2.filter2D(
                (self.chances > 0.5).astype("f"),
                -1,
                np.ones((3, 3)),
                borderType=cv2.BORDER_CONSTANT,
            )
            - 1
        )
        is_spot = (self.chances > SURE) & (beside >= min(2, self.chances.size - 1))
        spots = [(int(r), int(c), round(float(scores[r, c]), 3)) for r, c in np.argwhere(is_spot)]
        return sorted(spots, key=lambda spot: -spot[2])[:RANKED]

    def to_json(self) -> dict[str, Any]:
        rows, columns = self.chances.shape
        return {
            "rows": rows,
            "columns": columns,
            "tiles": [
                {
                    "row": r,
                    "column": c,
                    "chance": round(float(chance), 3),
                    "colour": self.colour(r, c),
                }
                for (r, c), chance in np.ndenumerate(self.chances)
            ],
            "best": [
                {
                    "row": r,
                    "column": c,
                    "x": round((c + 0.5) / columns, 3),
                    "y": round((r + 0.5) / rows, 3),
                    "score": score,
                }
                for r, c, score in self.ranked()
            ],
        }


def cut_tiles(rgb: Rgb) -> Array:
    """Rows x columns of small tiles. They stretch a little, so that they cover the whole photo."""
    if min(rgb.shape[:2]) < TILE_PX // 2:
        raise InputError(f"the photo is smaller than half a tile ({TILE_PX} pixels)")
    scale = min(1, LONGEST_PX / max(rgb.shape[:2]))
    rows, columns = (max(1, round(side * scale / TILE_PX)) for side in rgb.shape[:2])
    small = resize(rgb, (columns * INPUT_PX, rows * INPUT_PX))
    return np.asarray(small.reshape(rows, INPUT_PX, columns, INPUT_PX, 3).swapaxes(1, 2))


def survey(network: FlightModel, rgb: Rgb) -> Survey:
    tiles = cut_tiles(rgb)
    logits = network(tiles.reshape(-1, INPUT_PX, INPUT_PX, 3))
    odds = (logits[:, 1] - logits[:, 0]).clip(-30, 30)
    return Survey((1 / (1 + np.exp(-odds))).reshape(tiles.shape[:2]))


def draw_survey(rgb: Rgb, found: Survey) -> Rgb:
    picture = fit_within(rgb, 1280).copy()
    step = np.array(picture.shape[1::-1]) / found.chances.shape[::-1]
    for row, column in np.ndindex(found.chances.shape):
        corners = (np.array([[column, row], [column + 1, row + 1]]) * step + [[2], [-3]]).astype(
            int
        )
        cv2.rectangle(
            picture, corners[0].tolist(), corners[1].tolist(), COLOURS[found.colour(row, column)], 3
        )
    for rank, (row, column, _) in enumerate(found.ranked(), 1):
        x, y = (np.array([column, row]) + 0.5) * step
        write(picture, str(rank), (int(x) - 18, int(y) + 22), size=3)
    return picture
