"""Prometheus metrics, read from the engine when they are asked for."""

from prometheus_client import CollectorRegistry, Counter, Gauge, ProcessCollector, generate_latest

from core.live.engine import Engine
from core.reasons import Reason, Verdict


def render_metrics(engine: Engine) -> bytes:
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    reading = engine.read()
    state = reading.to_json()
    for name, values, present in (
        ("verdict", Verdict, [reading.verdict]),
        ("reason", Reason, reading.reasons),
    ):
        gauge = Gauge(
            f"safelaunch_{name}", f"1 for each {name} in force", [name], registry=registry
        )
        for value in values:
            gauge.labels(value).set(value in present)
    for name, meaning, number in (
        ("clear_to_launch", "1 when safe, from a live camera", state["clear_to_launch"]),
        ("obstacle_pixels", "In the newest frame", state["obstacle_pixels"]),
        ("frame_age_seconds", "Of the newest frame", reading.frame_age_s or float("nan")),
        ("check_seconds", "What the newest check took", engine.check_s),
    ):
        Gauge(f"safelaunch_{name}", meaning, registry=registry).set(number)
    Counter("safelaunch_frames", "Frames checked", registry=registry).inc(engine.frames_checked)
    return generate_latest(registry)
