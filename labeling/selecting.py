"""Click to select: the outline of the object under a point."""

import importlib.util
import logging
import os
import threading
from typing import Any

import cv2
import numpy as np

from core.classes import Array, Rgb
from core.photos import fit_within
from labeling.edits import Point

SAM = "facebook/sam2.1-hiera-tiny"
GRABCUT_PX = 400
REACH = 0.3  # Of the view's width, to either side of the click.


def grab_cut(rgb: Rgb, point: Point) -> Array:
    """Sea and sky are alike along a row, so what differs from its row is a first guess."""
    small = fit_within(rgb, GRABCUT_PX)
    height, width = small.shape[:2]
    x, y = _pixel(point, small)
    difference = np.linalg.norm(small - np.median(small, axis=1, keepdims=True), axis=2)
    unlike_click = np.linalg.norm(small - small[y, x].astype(float), axis=2)
    stands_out = difference > max(18, 3 * np.median(difference[y]))
    likely = unlike_click < 14
    if stands_out[y, x]:
        likely |= stands_out
    guess = np.full((height, width), cv2.GC_BGD, np.uint8)
    reach = int(REACH * max(width, height))
    near = np.s_[max(0, y - reach) : y + reach, max(0, x - reach) : x + reach]
    guess[near] = np.where(likely[near], cv2.GC_PR_FGD, cv2.GC_PR_BGD)
    cv2.circle(guess, (x, y), 1, (cv2.GC_FGD,), cv2.FILLED)
    cv2.setRNGSeed(0)
    models = np.zeros((2, 1, 65))
    cv2.grabCut(small, guess, (0, 0, 1, 1), models[0], models[1], 2, cv2.GC_INIT_WITH_MASK)
    return np.isin(guess, (cv2.GC_FGD, cv2.GC_PR_FGD))


def _pixel(point: Point, image: Array) -> tuple[int, int]:
    height, width = image.shape[:2]
    return (
        int(np.clip(point[0] * width, 0, width - 1)),
        int(np.clip(point[1] * height, 0, height - 1)),
    )


def outline(region: Array, point: Point) -> list[Point]:
    """Of the part of `region` that is under the point or nearest to it, in fractions."""
    contours, _ = cv2.findContours(
        region.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    if not contours:
        return []
    at = _pixel(point, region)
    nearest = max(contours, key=lambda contour: cv2.pointPolygonTest(contour, at, True))
    return [(x, y) for x, y in ((nearest[:, 0] + 0.5) / region.shape[::-1]).tolist()]


class Selector:
    """Uses SAM 2.1 once it has loaded, and GrabCut until then or without it."""

    def __init__(self, model: str = SAM) -> None:
        self.is_loading = False
        self.error: str | None = None
        self._name = model
        self._sam: tuple[Any, Any] | None = None
        self._embedded: tuple[Rgb, Any] | None = None
        self._lock = threading.Lock()

    @property
    def method(self) -> str:
        return "SAM 2.1" if self._sam else "GrabCut"

    def describe(self) -> str:
        if self.is_loading:
            return "Loading SAM 2.1 (150 MB the first time). Select works meanwhile."
        if self.error:
            return "SAM 2.1 could not be loaded, so Select uses GrabCut."
        return f"Select uses {self.method}."

    def begin_loading(self) -> None:
        has_extra = all(map(importlib.util.find_spec, ("torch", "transformers")))
        if has_extra and not (self._sam or self.is_loading or self.error):
            self.is_loading = True
            threading.Thread(target=self.load, daemon=True).start()

    def load(self) -> None:
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        try:
            import torch
            from transformers import Sam2Model, Sam2Processor

            torch.set_num_threads(max(1, (os.cpu_count() or 2) - 1))  # One is the live check's.
            processor = Sam2Processor.from_pretrained(self._name)
            self._sam = processor, Sam2Model.from_pretrained(self._name, use_safetensors=True)
        except Exception as error:  # A download fails in many ways, and none may stop the page.
            self.error = f"{type(error).__name__}: {error}".splitlines()[0][:200]
            logging.getLogger(__name__).warning("SAM 2.1 could not be loaded: %s", self.error)
        finally:
            self.is_loading = False

    def select(self, rgb: Rgb, point: Point) -> list[Point]:
        return outline(self._with_sam(rgb, point) if self._sam else grab_cut(rgb, point), point)

    def _with_sam(self, rgb: Rgb, point: Point) -> Array:
        import torch

        assert self._sam
        processor, model = self._sam
        clicks = [[[list(_pixel(point, rgb))]]]
        inputs = processor(
            images=rgb, input_points=clicks, input_labels=[[[1]]], return_tensors="pt"
        )
        with self._lock, torch.no_grad():
            pixels = inputs.pop("pixel_values")
            if not (self._embedded and np.array_equal(self._embedded[0], rgb)):
                self._embedded = rgb, model.get_image_embeddings(pixels)
            found = model(
                input_points=inputs["input_points"],
                input_labels=inputs["input_labels"],
                image_embeddings=self._embedded[1],
                multimask_output=False,
            )
        return np.asarray(cv2.resize(found.pred_masks[0, 0, 0].numpy(), rgb.shape[1::-1]) > 0)
