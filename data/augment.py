"""Crops, colour and weather: one labelled photo becomes many that other cameras might take."""

import cv2
import numpy as np
from numpy.random import Generator

from core.classes import Array, Rgb
from data.targets import IS_ANYTHING, IS_OBSTACLE, IS_SKY, IS_WATER

CROP_WH = (256, 160)


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def smooth_noise(rng: Generator, shape_hw: tuple[int, ...], cells_wh: tuple[int, int]) -> Array:
    coarse = rng.standard_normal(cells_wh[::-1], np.float32)
    return cv2.resize(coarse, (shape_hw[1], shape_hw[0]), interpolation=cv2.INTER_CUBIC)


def random_crop(
    rgb: Rgb,
    target: Array,
    rng: Generator,
    *,
    on_water: float = 0.7,
    close_share: float = 0.6,
    focus: tuple[float, float] | None = None,
) -> tuple[Rgb, Array]:
    """A crop at the scale of one of the checker's two looks, or anywhere near them."""
    height, width = target.shape
    is_close = focus or rng.random() < close_share
    frame_px = log_uniform(rng, 720, 1150) if is_close else log_uniform(rng, 280, 600)
    scale = frame_px / max(width, height)
    if scale < 0.8:
        size_wh = (round(width * scale), round(height * scale))
        rgb = cv2.resize(rgb, size_wh, interpolation=cv2.INTER_AREA)
        target = cv2.resize(target, size_wh, interpolation=cv2.INTER_NEAREST_EXACT)
        (width, height), scale = size_wh, 1.0
    centre = rng.uniform((0, 0), (width, height))
    if focus:
        centre = np.multiply(focus, (width, height)) + rng.uniform(-0.4, 0.4, 2) * CROP_WH / scale
    elif rng.random() < on_water:  # Launch windows lie on water.
        rows, columns = np.nonzero(target[::8, ::8] == IS_WATER)
        if len(rows):
            pick = int(len(rows) * rng.random() ** 1.5)
            centre = np.array([columns[pick], rows[pick]]) * 8.0
    half = np.minimum(np.array(CROP_WH) / 2 / scale, (width / 2, height / 2))
    centre = np.clip(centre, half, (width, height) - half)
    matrix = cv2.getRotationMatrix2D(tuple(centre), rng.normal(0, 2.5), scale)
    matrix[:, 2] += np.array(CROP_WH) / 2 - centre
    if rng.random() < 0.5:
        matrix[0] = np.array([0, 0, CROP_WH[0] - 1]) - matrix[0]
    border = cv2.BORDER_REPLICATE
    return (
        cv2.warpAffine(rgb, matrix, CROP_WH, borderMode=border),
        cv2.warpAffine(target, matrix, CROP_WH, flags=cv2.INTER_NEAREST, borderMode=border),
    )


def remove_shore(rgb: Rgb, target: Array, rng: Generator) -> tuple[Rgb, Array]:
    """Sky straight on water. Nearly every training photo has land there, and a network learns
    to see it whether it is there or not."""
    sky_rows = int(np.argmin((target[:, ::8] & IS_SKY > 0).mean(axis=1) > 0.97))
    water_rows = int(np.argmin((target[::-1, ::8] & IS_WATER > 0).mean(axis=1) > 0.9))
    if min(sky_rows, water_rows) < len(target) / 6:
        return rgb, target
    rgb, target = (
        np.vstack([part[: sky_rows - 3], part[3 - water_rows :]]) for part in (rgb, target)
    )
    seam = np.s_[sky_rows - 11 : sky_rows + 5]
    # Far water is often darker or paler than near water.
    below = np.exp(-np.arange(water_rows - 3) / log_uniform(rng, 2, 25))[:, None, None]
    rgb[sky_rows - 3 :] = (rgb[sky_rows - 3 :] * (1 + below * rng.uniform(-0.25, 0.2))).clip(0, 255)
    rgb[seam] = cv2.GaussianBlur(rgb[seam], (1, 0), 0, sigmaY=log_uniform(rng, 0.4, 2))
    return rgb, target


def calm_water(rgb: Rgb, target: Array, rng: Generator) -> Rgb:
    """Water as smooth as sky, which only its place under the horizon tells apart."""
    water = cv2.erode((target == IS_WATER).astype(np.float32), np.ones((5, 5)))
    size = (int(rng.integers(15, 61)), int(rng.integers(5, 21)))
    weight = cv2.blur(water, size)
    smooth = cv2.blur(rgb * water[..., None], size) / (weight[..., None] + 1e-4)
    share = cv2.blur(water, (5, 5)) * water * rng.uniform(0.6, 1)
    return np.asarray(cv2.blendLinear(smooth.astype(np.uint8), rgb, share, 1 - share))


def still_grey_day(rgb: Rgb, target: Array, rng: Generator) -> tuple[Rgb, Array]:
    """A crop in which water and sky look alike."""
    if rng.random() < 0.6:
        rgb, target = remove_shore(rgb, target, rng)
    rgb, target = random_crop(rgb, target, rng, close_share=0.25)
    rgb = calm_water(calm_water(rgb, target, rng), target, rng)
    grey = cv2.cvtColor(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    contrast = rng.uniform(0.2, 0.6)
    rgb = cv2.addWeighted(rgb, contrast * rng.random(), grey, contrast * 0.7, rng.uniform(50, 110))
    return degrade(rgb, rng), target


def add_wavelets(rgb: Rgb, target: Array, rng: Generator) -> Rgb:
    """Ripples, wind streaks and wakes: texture that a soft training photo has lost."""
    height, width = target.shape
    tall = log_uniform(rng, 1.0, 3.5)
    cells_wh = (max(2, int(width / tall / rng.uniform(3, 9))), int(height / tall))
    waves = smooth_noise(rng, target.shape, cells_wh)
    patches = (smooth_noise(rng, target.shape, (3, 9)) * 0.4 + 0.7).clip(0.1)
    troughs = (waves - rng.uniform(1.2, 2.2)).clip(0) * rng.uniform(0, 3)
    gain = 1 - (waves + troughs) * patches * log_uniform(rng, 0.012, 0.085)
    if rng.random() < 0.3:
        streaks = smooth_noise(rng, target.shape, (3, height // 4))
        gain += (np.abs(streaks) - 1.2).clip(0) * np.sign(streaks) * rng.uniform(0.04, 0.2)
    gain[target != IS_WATER] = 1
    return np.asarray((rgb * gain[..., None]).clip(0, 255).astype(np.uint8))


def add_wakes(rgb: Rgb, target: Array, rng: Generator) -> Rgb:
    """Long, low lines: wakes, tide lines and slicks, which must not pass for a far shore."""
    height, width = target.shape
    x, y = np.arange(width, dtype="f"), np.arange(height, dtype="f")[:, None]
    shade = np.zeros(target.shape, np.float32)
    for _ in range(rng.integers(1, 4)):
        path = (
            rng.uniform(0, height)
            + x * rng.normal(0, 0.03)
            + smooth_noise(rng, (1, width), (9, 2)) * 0.6
        )
        thickness = log_uniform(rng, 0.6, 5)
        across = (y - path) / thickness
        reach = np.exp(-(((x - rng.uniform(0, width)) / log_uniform(rng, 30, 500)) ** 2))
        broken = (smooth_noise(rng, target.shape, (width // 7, height // 2)) * 0.4 + 0.8).clip(0)
        profile = np.exp(-(across**2)) - rng.uniform(0, 0.7) * np.exp(-((across - 2) ** 2))
        shade += (
            profile
            * reach
            * broken
            * rng.choice((-1, -1, 1))
            * rng.uniform(0.08, 0.35)
            / thickness**0.4
        )
    return np.asarray(
        (rgb * (1 + shade * (target == IS_WATER))[..., None]).clip(0, 255).astype(np.uint8)
    )


def add_glitter(rgb: Rgb, target: Array, rng: Generator) -> Rgb:
    """Sun glitter: many sparks, which is what tells it from one white buoy."""
    height, width = target.shape
    grain = log_uniform(rng, 0.8, 3.0)
    cells_wh = (int(width / grain / rng.uniform(1, 2.5)), int(height / grain))
    density = smooth_noise(rng, target.shape, (3, 4)) * 0.35 + rng.uniform(-2.7, -1.2)
    # Sparks gather on the faces of waves.
    density += smooth_noise(rng, target.shape, (width // 20, height // 5)) * rng.uniform(0, 0.55)
    sparks = (smooth_noise(rng, target.shape, cells_wh) + density) * rng.uniform(0.4, 1.6)
    alpha = (sparks.clip(0, 1) * (target == IS_WATER))[..., None]
    return np.asarray((rgb * (1 - alpha) + alpha * rng.uniform(215, 255)).astype(np.uint8))


def jitter_colour(rgb: Rgb, rng: Generator) -> Rgb:
    hsv = cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV)
    hue_shift = rng.integers(180) if rng.random() < 0.05 else rng.integers(-12, 13)
    hsv[..., 0] = (hsv[..., 0].astype(int) + hue_shift) % 180
    saturation = rng.uniform(0, 0.4) if rng.random() < 0.3 else rng.uniform(0.5, 1.5)
    hsv[..., 1] = (hsv[..., 1] * saturation).clip(0, 255)
    levels = np.linspace(0, 1, 256)[:, None] ** log_uniform(rng, 0.7, 1.45)
    levels = levels * log_uniform(rng, 0.6, 1.25) * rng.normal(1, 0.035, 3)
    if rng.random() < 0.4:
        haze = rng.uniform(0.15, 0.65)
        levels = levels * (1 - haze) + haze * rng.uniform(0.35, 0.8)
    table = (levels * 255).clip(0, 255).astype(np.uint8)[None]
    return cv2.LUT(cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB), table)


def degrade(rgb: Rgb, rng: Generator) -> Rgb:
    """What lenses, sensors and encoders do to a picture."""
    optics = rng.random()
    if optics < 0.15:
        rgb = cv2.GaussianBlur(rgb, (0, 0), rng.uniform(0.4, 1.1))
    elif optics < 0.5:
        amount = rng.uniform(0.3, 2.0)
        rgb = cv2.addWeighted(rgb, 1 + amount, cv2.GaussianBlur(rgb, (0, 0), 1.2), -amount, 0)
    if rng.random() < 0.35:
        noise = rng.standard_normal((*rgb.shape[:2], 1), np.float32) * log_uniform(rng, 0.7, 5)
        rgb = (rgb + noise).clip(0, 255).astype(np.uint8)
    if rng.random() < 0.4:
        coded = cv2.imencode(".jpg", rgb, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 96))])[1]
        rgb = np.asarray(cv2.imdecode(coded, cv2.IMREAD_COLOR))
    return rgb


def pixel_weights(target: Array) -> Array:
    """A buoy matters as much as a ferry, so small obstacles weigh more per pixel."""
    may_be_obstacle = ((target & IS_OBSTACLE > 0) & (target != IS_ANYTHING)).astype(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(may_be_obstacle)
    weights = (40 / np.sqrt(stats[:, cv2.CC_STAT_AREA].clip(1))).clip(1, 7).astype(np.float32)
    weights[0] = 1
    return np.asarray(weights[labels] * (target != IS_ANYTHING))
