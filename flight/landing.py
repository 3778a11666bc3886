"""Landing spots in a downward photo: tiles, their chances, and the best clear areas."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from core.classes import Array, Rgb
from core.drawing import write
from core.errors import InputError
from core.photos import fit_within, resize
from core.site.home import Home
from flight import ground
from flight.runtime import load

TILE_PX = 180
INPUT_PX = 28
LONGEST_PX = 2400  # Larger photos are shrunk to this, or a tile would be a tuft of grass.
SURE = 0.7
RANKED = 5
NO_SPOT = "No place to land was found."
COLOURS = {"green": (0, 220, 90), "blue": (60, 130, 255), "red": (255, 50, 40)}


@dataclass(frozen=True)
class Survey:
    """Each array has a value for each tile, in rows and columns."""

    chances: Array  # That it is a landing field.
    has_thing: Array  # A person, a car, a path or anything else that is not ground.
    is_overgrown: Array

    def colour(self, row: int, column: int) -> str:
        chance = self.chances[row, column]
        if self.has_thing[row, column] or chance <= 0.5:
            return "red"
        return "green" if chance > SURE and self.is_overgrown[row, column] else "blue"

    def spots(self) -> list[tuple[int, int, float]]:
        """Every tile that could be ranked, with its score. The best is first."""
        clear = np.where(self.has_thing, np.float32(0), self.chances)
        around = cv2.blur(clear, (3, 3), borderType=cv2.BORDER_CONSTANT)  # Off the photo is red.
        worst = cv2.erode(clear, np.ones((3, 3), np.uint8))
        scores = (clear + around + worst) / 3
        # One field among tiles that are none is more likely a flat roof.
        is_field = (self.chances > 0.5).astype(np.float32)
        fields = cv2.boxFilter(
            is_field, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT
        )
        has_neighbours = fields - is_field >= min(2, self.chances.size - 1)
        spots = [
            (row, column, round(float(scores[row, column]), 3))
            for row, column in np.argwhere(has_neighbours).tolist()
            if self.colour(row, column) == "green"
        ]
        return sorted(spots, key=lambda spot: -spot[2])

    def ranked(self) -> list[tuple[int, int, float]]:
        return self.spots()[:RANKED]

    def table(self) -> list[dict[str, object]]:
        """The ranked spots for people, who count rows and columns from 1."""
        return [
            {"Rank": rank, "Row": row + 1, "Column": column + 1, "Score": f"{score:.0%}"}
            for rank, (row, column, score) in enumerate(self.ranked(), 1)
        ]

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
                    "has_thing": bool(self.has_thing[r, c]),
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


def survey(rgb: Rgb, home: Home | None = None) -> Survey:
    tiles = cut_tiles(rgb)
    logits = load("landing", home)(tiles.reshape(-1, INPUT_PX, INPUT_PX, 3))
    odds = (logits[:, 1] - logits[:, 0]).clip(-30, 30)
    chances = (1 / (1 + np.exp(-odds))).reshape(tiles.shape[:2])
    has_thing = ground.thing_odds(load(ground.THING_FINDER, home), rgb, chances.shape) > 0
    return Survey(chances, has_thing, ground.is_overgrown(tiles))


def draw_survey(rgb: Rgb, found: Survey) -> Rgb:
    picture = fit_within(rgb, 1280).copy()
    tile_wh = np.array(picture.shape[1::-1]) / found.chances.shape[::-1]
    for row, column in np.ndindex(found.chances.shape):
        # Drawn a little inside the tile, so that its neighbours' colours show too.
        first = (tile_wh * (column, row) + 2).astype(int).tolist()
        last = (tile_wh * (column + 1, row + 1) - 3).astype(int).tolist()
        cv2.rectangle(picture, first, last, COLOURS[found.colour(row, column)], 3)
    for rank, (row, column, _) in enumerate(found.ranked(), 1):
        x, y = tile_wh * (column + 0.5, row + 0.5)
        write(picture, str(rank), (int(x) - 18, int(y) + 22), size=3)
    return picture
