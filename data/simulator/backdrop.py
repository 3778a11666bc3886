"""Sea, sky and far land, as one camera sees them."""

from functools import lru_cache

import cv2
import numpy as np

from core.classes import OBSTACLE, SKY, WATER, Array, Rgb
from core.corridor.pinhole import Pinhole
from data.simulator.scene import PALETTES, Scene

TILE = 512
SKY_DEPTH_M = 10_000.0
LAND_DEPTH_M = 2500.0
FOG: Array = np.array([202, 206, 210], np.float32)


@lru_cache(maxsize=8)
def noise_tile(variant: int, *, slope: float, peak: float) -> Array:
    """Noise that tiles, with unit spread and a power-law spectrum above `peak` cycles a tile."""
    rng = np.random.default_rng(variant)
    frequency = np.hypot(*np.meshgrid(np.fft.rfftfreq(TILE), np.fft.fftfreq(TILE))) * TILE + 1e-6
    amplitude = frequency**-slope * np.exp(-((peak / frequency) ** 2) - (frequency / 170) ** 2)
    tile = np.fft.irfft2(amplitude * np.exp(2j * np.pi * rng.random(amplitude.shape)))
    return np.asarray((tile / tile.std()).astype(np.float32))


def clarity(depth_m: Array | float, visibility_m: float) -> Array:
    """Koschmieder's law: the share of contrast that is left at a distance."""
    return np.asarray(np.exp(np.asarray(depth_m, np.float32) * np.float32(-3 / visibility_m)))


def _look_up(tile: Array, u: Array, v: Array, shift_uv: tuple[float, float] = (0, 0)) -> Array:
    matrix = np.array([[1, 0, shift_uv[0] % TILE], [0, 1, shift_uv[1] % TILE]], float)
    moved = cv2.warpAffine(tile, matrix, (TILE, TILE), borderMode=cv2.BORDER_WRAP)
    return cv2.remap(moved, u, v, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)


class Backdrop:
    """Works out the rays once, so that each further frame only moves the waves."""

    def __init__(self, scene: Scene, camera: Pinhole, size_wh: tuple[int, int]) -> None:
        self._weather = scene.weather
        width, height = size_wh
        rng = np.random.default_rng([scene.seed, 3])
        x, y = (np.arange(width) + 0.5) / width, (np.arange(height)[:, None] + 0.5) / height
        rays = np.stack(camera.rays(x, y), axis=-1).astype(np.float32)
        level = np.hypot(rays[..., 0], rays[..., 1])
        rise, bearing = rays[..., 2] / level, np.arctan2(rays[..., 0], rays[..., 1])
        zenith, self._horizon, deep = np.array(PALETTES[scene.weather.palette], np.float32)
        self._offset = rng.uniform(0, TILE, 2).astype(np.float32)

        is_sea = rise < 0
        self.depth_m = (camera.height_m / (-rise).clip(camera.height_m / SKY_DEPTH_M)).astype("f")
        self.mask = np.where(is_sea, WATER, SKY).astype(np.uint8)
        still = self._paint_sky(rise.clip(0), bearing, zenith)
        if scene.far_land:
            self._paint_land(still, rise, bearing, hills=rng.uniform(0.004, 0.016))

        self._sea_rows = np.s_[min(height - 1, int(np.argmax(is_sea.any(axis=1)))) :]
        dip, depth_m = (-rise[self._sea_rows]).clip(1e-4), self.depth_m[self._sea_rows]
        bearing, wet = bearing[self._sea_rows], is_sea[self._sea_rows]
        # Fresnel: the flatter the view, the more the sea mirrors the sky.
        mirror = (0.16 + 0.42 * np.exp(-dip * 9))[..., None]
        reflected = self._horizon * 0.65 + zenith * 0.35
        still[self._sea_rows][wet] = (deep + (reflected - deep) * mirror)[wet]
        self._still = still
        self._sheen = ((reflected - deep) * 0.1).tolist()

        # Waves stand up, so far off they shrink more slowly than marks on a flat plane would.
        across_m, along_m = depth_m * np.sin(bearing), depth_m * np.cos(bearing)
        stretched = 38 * np.log1p(along_m.clip(0) / 14)
        self._u = (across_m / (1 + along_m / 260) * 17 + self._offset[0]) % TILE
        self._v = (stretched * 19 + across_m * 2.5 + self._offset[1]) % TILE
        self._swell_u, self._swell_v = across_m * 0.8 % TILE, stretched * 2.6 % TILE
        texels_a_row = 38 * 19 / (14 + along_m.clip(0)) * depth_m / dip / (camera.focal * width)
        self._ripple = wet * scene.weather.waves / np.sqrt(1 + (texels_a_row / 5) ** 2)
        self._swell = wet * scene.weather.waves * 0.3 / (1 + texels_a_row / 60)
        sun_path = np.exp(-(((bearing - rng.uniform(-0.4, 0.4)) / (0.1 + dip * 0.5)) ** 2))
        self._sun = (wet * sun_path * scene.weather.glitter).astype(np.float32)
        self._visibility_m = 0.0

    def _paint_sky(self, rise: Array, bearing: Array, zenith: Array) -> Array:
        sky = self._horizon + (zenith - self._horizon) * (1 - np.exp(-rise * 5.5))[..., None]
        reach = 42 / (rise + 0.11)
        u, v = reach * np.sin(bearing) + self._offset[0], reach * np.cos(bearing) + self._offset[1]
        tile = noise_tile(1, slope=1.75, peak=4)
        cloud, above = _look_up(tile, u, v), _look_up(tile, u, v, (0, 2))
        cover = ((cloud - 1.3 + 2 * self._weather.clouds) * 0.6).clip(0, 1) * (rise * 14).clip(0, 1)
        colour = 240 - 16 * cloud.clip(0) + 16 * (cloud - above)
        return np.asarray(sky + (colour[..., None] - sky) * cover[..., None] * 0.9, np.float32)

    def _paint_land(self, picture: Array, rise: Array, bearing: Array, *, hills: float) -> None:
        profile = noise_tile(1, slope=1.75, peak=4)[int(self._offset[0])]
        skyline = np.interp(bearing * 130 + self._offset[1], np.arange(TILE), profile, period=TILE)
        land = (rise >= 0) & (rise < (skyline + 0.5) * hills)
        woods = _look_up(noise_tile(0, slope=1.1, peak=14), bearing * 900, rise * 1500)[land]
        picture[land] = np.array([58, 78, 62]) + woods[:, None] * 9
        self.mask[land], self.depth_m[land] = OBSTACLE, LAND_DEPTH_M

    def haze_colour(self, visibility_m: float) -> Array:
        return np.asarray(self._horizon + (FOG - self._horizon) * min(1, 600 / visibility_m))

    def draw(self, time_s: float, visibility_m: float) -> Rgb:
        if visibility_m != self._visibility_m:
            self._see_through(visibility_m)
        tile = noise_tile(0, slope=1.1, peak=14)
        ripple = _look_up(tile, self._u, self._v, (time_s * 5, time_s * -9))
        ripple += _look_up(tile.T, self._u, self._v, (time_s * -7, time_s * -4))
        swell = _look_up(tile, self._swell_u, self._swell_v, (time_s, time_s * -2))
        light = ripple * self._seen_ripple + swell * self._seen_swell
        if self._weather.glitter:
            light += ((ripple * self._sun - 1.7) * 7).clip(0, 8) * self._clear[self._sea_rows]
        picture = self._seen.copy()
        sea = picture[self._sea_rows]
        sea[:] = cv2.add(sea, cv2.merge([light * gain for gain in self._sheen]), dtype=0)
        return picture

    def _see_through(self, visibility_m: float) -> None:
        self._visibility_m = visibility_m
        # Haze lies low: the sky keeps its colour until it turns to fog.
        through_m = np.where(self.mask == SKY, 150, self.depth_m.clip(0, LAND_DEPTH_M))
        self._clear = clarity(through_m, visibility_m)
        haze = self.haze_colour(visibility_m)
        seen = haze + (self._still - haze) * self._clear[..., None]
        self._seen: Rgb = cv2.GaussianBlur(seen.clip(0, 255).astype(np.uint8), (3, 3), 0.6)
        self._seen_ripple = (self._ripple * self._clear[self._sea_rows] * 0.8).astype(np.float32)
        self._seen_swell = (self._swell * self._clear[self._sea_rows]).astype(np.float32)
