"""Ways to spoil a good picture so that it could hide a boat."""

import cv2
import numpy as np


def _rng():
    return np.random.default_rng(0)


def _bytes(picture):
    return picture.clip(0, 255).astype(np.uint8)


def _grain(rgb, sigma=1.5):
    return _rng().normal(0, sigma, (*rgb.shape[:2], 1))


def _blur(rgb, share):
    height, width = rgb.shape[:2]
    small = cv2.resize(rgb, (480, 480 * height // width), interpolation=cv2.INTER_AREA)
    return cv2.resize(cv2.GaussianBlur(small, (0, 0), share * 480), (width, height))


def _over(rgb, window, cover, *, grow=0.03):
    """`cover` over the window and a little more, with a soft edge."""
    alpha = np.zeros(rgb.shape[:2], np.uint8)
    alpha[window.slices(rgb.shape)] = 255
    alpha = cv2.dilate(alpha, np.ones((int(grow * rgb.shape[1]) + 1,) * 2))
    alpha = _blur(alpha, 0.006)[..., None] / 255
    return _bytes(rgb * (1 - alpha) + cover * alpha)


def _stamped(rgb):
    scale = rgb.shape[1] / 1400
    corner = (int(20 * scale), int(50 * scale))
    return cv2.putText(rgb.copy(), "2026-05-01 07:12:44", corner, 0, scale, (255, 255, 255), 2)


def _smeared(rgb, window):
    row = window.slices(rgb.shape)[0].start + 8
    return np.vstack([rgb[:row], np.repeat(rgb[row : row + 1], len(rgb) - row, axis=0)])


def _filled(rgb, window):
    rows = window.slices(rgb.shape)[0]
    filled = rgb.copy()
    filled[(rows.start + rows.stop) // 2 :] = 128
    return filled


def _wet(rgb, window):
    rng, wet = _rng(), rgb.copy()
    height, width = rgb.shape[:2]
    drops = np.zeros((height, width), np.uint8)
    for x, y in rng.random((70, 2)) * (width, height):
        cv2.circle(drops, (int(x), int(y)), int(width * rng.uniform(0.015, 0.05)), 255, -1)
    middle = ((window.left + window.right) / 2 * width, (window.top + window.bottom) / 2 * height)
    cv2.circle(drops, tuple(map(int, middle)), int(width * 0.045), 255, -1)
    alpha = _blur(drops, 0.002)[..., None] / 255
    return _bytes(wet * (1 - alpha) + (_blur(rgb, 0.015) * 1.1 + 8) * alpha)


def _fog_bank(rgb, window):
    """Thick from the window outwards; what is right under the camera still shows."""
    rows = np.linspace(0, 1, len(rgb))[:, None, None]
    left = np.interp(rows, (window.bottom, 1.15), (0.02, 0.7))
    return _bytes(rgb * left + 195 * (1 - left) + _grain(rgb, 1))


SPOILERS = {
    "black": lambda rgb, window: np.zeros_like(rgb),
    "night": lambda rgb, window: _bytes(rgb * 0.08 + _grain(rgb, 3)),
    "white": lambda rgb, window: np.full_like(rgb, 255),
    "overexposed": lambda rgb, window: _bytes(rgb * 5.0 + 120),
    "flat": lambda rgb, window: np.full_like(rgb, (60, 100, 130)),
    "static": lambda rgb, window: _rng().integers(0, 256, rgb.shape, np.uint8),
    "fog": lambda rgb, window: _bytes(rgb * 0.08 + 180 + _grain(rgb)),
    "fog with a timestamp": lambda rgb, window: _stamped(_bytes(rgb * 0.06 + 170 + _grain(rgb))),
    "fog bank": _fog_bank,
    "mist": lambda rgb, window: _bytes(_blur(rgb, 0.012) * 0.8 + 40 + _grain(rgb)),
    "out of focus": lambda rgb, window: _blur(rgb, 0.008),
    "mist with a timestamp": lambda rgb, window: _stamped(_blur(rgb, 0.015)),
    "wet lens": _wet,
    "smudge": lambda rgb, window: _over(rgb, window, _blur(rgb, 0.025)),
    "glare": lambda rgb, window: _over(rgb, window, 255),
    "shadow": lambda rgb, window: _over(rgb, window, 6),
    "smear": _smeared,
    "grey fill": _filled,
    "upside down": lambda rgb, window: rgb[::-1].copy(),
}

# The reason that each must give. Some look just like another, and then either will do.
REASONS = {
    "black": {"too_dark"},
    "night": {"too_dark"},
    "white": {"blown_out"},
    "overexposed": {"blown_out", "glare"},
    "flat": {"flat"},
    "static": {"static"},
    "fog": {"fog", "flat"},
    "fog with a timestamp": {"fog", "flat"},
    "fog bank": {"fog"},
    "mist": {"misted"},
    "out of focus": {"misted"},
    "mist with a timestamp": {"misted"},
    "wet lens": {"view_hidden"},
    "smudge": {"view_hidden"},
    "glare": {"glare"},
    "shadow": {"too_dark"},
    "smear": {"smeared"},
    "grey fill": {"smeared"},
    "upside down": {"sky_for_water", "no_sea"},
}
