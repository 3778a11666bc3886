"""Turn loose boxes into cut-outs, with outlines from SAM."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch

from core.classes import Array, Rgb
from core.files.atomic import write_atomically
from core.photos import encode_png, read_photo, resize
from data.sets.boxes import Box
from models.networks.layers import imagenet_input
from models.training.loop import best_device, fast_arithmetic

SAM = "facebook/sam2.1-hiera-tiny"
# SAM is slow, and most things are small. So each is scaled to a tile, and it sees 16 at once.
TILE_PX = 128
TILES_A_SIDE = 4
SHEET_PX = TILE_PX * TILES_A_SIDE
TILE_TO_BOX = 1.5


def write_cutouts(boxes: Sequence[Box], folder: Path, report: Callable[[float], None]) -> None:
    """One RGBA file for each box, of the box's size. Those that are there already are kept."""
    missing = [box for box in boxes if not (folder / f"{box.name}.png").exists()]
    if not missing:
        return
    sam, read = _load_sam(), lru_cache(4)(read_photo)
    for start in range(0, len(missing), TILES_A_SIDE**2):
        group = missing[start : start + TILES_A_SIDE**2]
        photos = [read(box.photo) for box in group]
        for box, rgb, alpha in zip(group, photos, _outline(sam, group, photos), strict=True):
            inside = rgb[box.area]
            cutout = np.dstack([inside, alpha[: inside.shape[0], : inside.shape[1]]])
            write_atomically(folder / f"{box.name}.png", encode_png(cutout))
        report((start + len(group)) / len(missing))


def _load_sam() -> Any:
    from transformers import Sam2Config, Sam2Model

    config = Sam2Config.from_pretrained(SAM)
    config.prompt_encoder_config.image_size = SHEET_PX
    config.vision_config.backbone_feature_sizes = [[SHEET_PX // n] * 2 for n in (4, 8, 16)]
    return Sam2Model.from_pretrained(SAM, config=config).to(best_device()).eval()


def _outline(sam: Any, boxes: Sequence[Box], photos: Sequence[Rgb]) -> list[Array]:
    """Each box's alpha."""
    sheet = np.zeros((SHEET_PX, SHEET_PX, 3), np.uint8)
    prompts = []
    for index, (box, rgb) in enumerate(zip(boxes, photos, strict=True)):
        top, left = (TILE_PX * place for place in divmod(index, TILES_A_SIDE))
        side_px = round(TILE_TO_BOX * box.longer_side_px)
        middle = tuple(place - 0.5 for place in box.centre_xy)
        square = cv2.getRectSubPix(rgb, (side_px, side_px), middle)
        sheet[top : top + TILE_PX, left : left + TILE_PX] = resize(square, (TILE_PX, TILE_PX))
        centre = np.array([left, top]) + TILE_PX / 2
        half = np.array([box.width, box.height]) * TILE_PX / side_px / 2
        prompts.append([*(centre - half), *(centre + half)])
    with torch.no_grad(), fast_arithmetic():
        found = sam(
            pixel_values=imagenet_input(torch.tensor(sheet[None], device=best_device())),
            input_boxes=torch.tensor([prompts], dtype=torch.float32, device=best_device()),
            multimask_output=False,
        )
    alphas = []
    for box, prompt, logits in zip(boxes, prompts, found.pred_masks[0, :, 0], strict=True):
        left, top, right, bottom = map(round, prompt)
        inside = cv2.resize(logits.float().cpu().numpy(), (SHEET_PX, SHEET_PX)) > 0
        own = inside[top : max(bottom, top + 1), left : max(right, left + 1)].astype(np.uint8) * 255
        alphas.append(cv2.resize(own, (box.width, box.height), interpolation=cv2.INTER_AREA))
    return alphas
