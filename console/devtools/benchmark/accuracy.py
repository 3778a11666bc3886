"""What the shipped model measures in the simulator, on seeds that it never trained on."""

import math
from dataclasses import replace

import numpy as np

from console.devtools.benchmark import Bench, Rows
from core.checker import LaunchChecker
from core.live.over_time import Watch
from core.reasons import Verdict
from core.rules import Rules
from core.site.home import SHIPPED_MODEL
from data.simulator import shapes
from data.simulator.render import Renderer
from data.simulator.scene import Vessel, random_scene, random_vessel
from flight.rehearsal import OWN_CORRIDOR

WEATHERS = 10
KINDS = ("sailboat", "motorboat", "kayak", "buoy", "pole")
MAST_WIDTHS_M = (0.05, 0.1, 0.15, 0.2, 0.3)
NOTICE_S = 3.0
CROSSING_FPS = 5


def _show(renderer: Renderer, vessel: Vessel) -> Renderer:
    renderer.scene = replace(renderer.scene, vessels=[vessel])
    return renderer


def _seen_early(checker: LaunchChecker, renderer: Renderer, rng: np.random.Generator) -> bool:
    """A boat that enters the corridor at time zero, and whose bow has been in view for 5 s."""
    half_view = math.tan(math.radians(OWN_CORRIDOR.fov_deg / 2))
    boat = random_vessel(rng, rng.choice(KINDS[:3]), x_m=0, y_m=0)
    nearest_m = (OWN_CORRIDOR.width_m / 2 + 5 * abs(boat.speed_x_m_s)) / half_view
    edge_m = -math.copysign(OWN_CORRIDOR.width_m / 2 + boat.shape.extent_m[1], boat.speed_x_m_s)
    _show(renderer, replace(boat, x_m=edge_m, y_m=rng.uniform(nearest_m, 75), speed_y_m_s=0))
    watch = Watch()
    for time_s in np.arange(-5, -NOTICE_S + 1e-6, 1 / CROSSING_FPS):
        seen = checker.inspect(renderer.render(time_s).rgb, Rules(corridor=OWN_CORRIDOR))
        if watch.step(seen, time_s).forecast.arrivals:
            return True
    return False


def measure(bench: Bench) -> Rows:
    checker, rng = LaunchChecker(SHIPPED_MODEL), np.random.default_rng(2024)
    errors, called_safe, announced = [], 0, []
    masts: dict[float, list[bool]] = {width_m: [] for width_m in MAST_WIDTHS_M}
    for seed in range(WEATHERS):
        renderer = Renderer(random_scene(9000 + seed, vessels=0), width_px=1920)
        for kind in KINDS * 4:
            y_m, x_m = rng.uniform(20, 75), rng.uniform(-7, 7)
            view = _show(renderer, random_vessel(rng, kind, x_m=x_m, y_m=y_m)).render()
            result = checker.check(view.rgb, corridor=OWN_CORRIDOR)
            called_safe += result.verdict is Verdict.SAFE
            ranges = [o.range_m for o in result.obstacles if o.blocking and o.range_m]
            errors.append(abs(min(ranges, default=math.inf) / math.hypot(x_m, y_m) - 1))
        for width_m, found in masts.items():
            for _ in range(2):
                mast = Vessel(shapes.pole(rng, width_m=width_m), rng.uniform(-6, 6), 75)
                result = checker.check(_show(renderer, mast).render().rgb, corridor=OWN_CORRIDOR)
                found.append(result.verdict is not Verdict.SAFE)
        announced += [_seen_early(checker, renderer, rng) for _ in range(10)]
    yield "safe with something in the corridor", f"{called_safe} of {len(errors)}"
    yield "range within 10%, 20 to 75 m", f"{sum(e <= 0.1 for e in errors)} of {len(errors)}"
    yield "range error, median and worst", f"{np.median(errors):.1%}, {max(errors):.1%}"
    yield f"crossing boats announced {NOTICE_S:g} s ahead", f"{sum(announced)} of {len(announced)}"
    for width_m, found in masts.items():
        yield (
            f"a lone {width_m * 100:.0f} cm mast at 75 m is found",
            f"{sum(found)} of {len(found)}",
        )
