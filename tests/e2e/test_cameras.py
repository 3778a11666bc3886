"""The engine against real streams on loopback."""

import time
from dataclasses import replace
from urllib.parse import urlsplit

import psutil
import pytest

from console.devtools import rig
from console.devtools.relay import Relay
from console.setup.camera_trial import measure_delay_s, try_camera
from core import Window
from core.camera.capture import Capture
from core.live.engine import Engine
from core.photos import encode_jpeg
from core.site.settings import Settings, SettingsStore
from tests import shore
from tests.e2e.engines import until, verdicts_for


@pytest.mark.parametrize(
    ("mode", "reason"), [("freeze", "frozen"), ("hang", "camera_hung"), ("drop", "camera_lost")]
)
def test_an_mjpeg_camera_fails_and_returns(start, camera, mode, reason):
    engine = start(camera.url)
    assert until(engine, "safe")["clear_to_launch"]
    camera.mode = mode
    state = until(engine, reason)
    assert (state["verdict"], state["clear_to_launch"]) == ("unsure", False)
    camera.mode = "play"
    assert until(engine, "safe")["live"]


def test_a_new_size_is_announced_and_the_window_still_holds(start, camera):
    engine = start(camera.url)
    until(engine, "safe")
    camera.frames = rig.sea_frames(640, boat=True)
    assert until(engine, "size_changed")["verdict"] == "unsure"
    assert until(engine, "unsafe")["obstacles"][0]["left"] < 0.5


def test_a_damaged_frame_is_not_safe(start, camera, clips):
    engine = start(camera.url)
    until(engine, "safe")
    camera.frames = [frame[: len(frame) // 2] for frame in clips["sea"][:9]]
    assert until(engine, "smeared")["verdict"] == "unsure"


def test_a_slow_reader_gets_the_newest_frame(camera, clips, keep):
    capture = keep(Capture(camera.url))
    rig.wait_for(lambda: capture.next_frame(1))
    time.sleep(1)
    camera.frames = clips["boat"][:3]
    time.sleep(2)
    assert capture.next_frame(30).original in camera.frames


def test_a_killed_reader_and_a_crashed_check_recover(start, camera, monkeypatch):
    engine = start(camera.url)
    until(engine, "safe")
    (reader,) = [p for p in psutil.Process().children() if "spawn_main" in " ".join(p.cmdline())]
    reader.kill()
    until(engine, "camera_lost")
    until(engine, "safe")
    monkeypatch.setattr(engine.checker, "inspect", lambda *_: 1 / 0)
    assert until(engine, "worker_crashed")["verdict"] == "unsure"
    monkeypatch.undo()
    until(engine, "safe")


def test_a_frame_judged_under_old_settings_does_not_count(start, camera, clips, monkeypatch):
    camera.frames = clips["boat"]
    engine = start(camera.url)
    beside = replace(engine.settings, window=Window(0, 0.6, 0.3, 1), clear_spell_s=0)
    engine.apply(beside, revision=engine.revision)
    until(engine, "safe")
    inspect, after = engine.checker.inspect, []

    def change_midway(rgb, rules, survey):
        if rules.window:
            engine.apply(replace(beside, window=None), revision=engine.revision)
            engine.listeners.append(lambda: after.append(engine.read().verdict))
        return inspect(rgb, rules, survey)

    monkeypatch.setattr(engine.checker, "inspect", change_midway)
    rig.wait_for(lambda: "unsafe" in after)
    assert "safe" not in after


def test_a_typo_in_the_settings_holds_until_it_is_mended(start, camera, home):
    engine = start(camera.url)
    until(engine, "safe")
    home.root.mkdir(exist_ok=True)
    home.settings.write_text("treshold = 1")
    assert "treshold" in until(engine, "settings_invalid")["detail"]
    home.settings.write_text("threshold = 1")
    assert until(engine, "safe")["threshold"] == 1


def test_settings_that_go_missing_hold_and_do_not_start_the_simulator(keep, camera, home):
    SettingsStore(home).save(Settings(source=camera.url), revision="none")
    console = keep(rig.Console(home.root))
    console.wait_for("safe")
    home.settings.unlink()
    assert "the file is gone" in console.wait_for("settings_invalid")["detail"]
    with pytest.raises(OSError, match="503"):
        console.fetch("/api/health")


def test_the_guard_is_on_without_a_survey_and_outlasts_apply_and_a_restart(start, camera):
    def frames(**move):
        return rig.Frames(lambda time_s: shore.frame(time_s=time_s, **move))

    camera.frames = frames()
    engine = start(camera.url)
    rig.wait_for(lambda: list(engine.home.surveys.glob("view-*.zip")))
    camera.frames = frames(pan_px=100)
    until(engine, "camera_moved")
    engine.apply(replace(engine.settings, clear_spell_s=0), revision=engine.revision)
    until(engine, "camera_moved")
    engine.stop()
    until(start(camera.url), "camera_moved")


def test_the_live_check_gets_the_cameras_whole_detail(keep, start):
    engine = start(keep(rig.MjpegCamera(rig.sea_frames(1920, boat=False))).url)
    assert engine.frame_after(0).rgb.shape == (1080, 1920, 3)


def test_a_replay_can_be_safe_but_never_clears_a_launch(start, tmp_path, clips):
    (tmp_path / "frames").mkdir()
    for number, frame in enumerate(clips["sea"][:60]):
        (tmp_path / f"frames/{number:02}.jpg").write_bytes(frame)
    state = until(start(str(tmp_path / "frames")), "safe")
    assert (state["live"], state["clear_to_launch"]) == (False, False)


def test_a_frozen_camera_is_never_safe_not_even_after_apply(start, camera):
    camera.mode = "freeze"
    engine, seen = start(camera.url, clear_spell_s=0), set()
    engine.listeners.append(lambda: seen.add(engine.read().verdict))
    for _ in range(2):
        until(engine, "frozen")
        engine.apply(engine.settings, revision=engine.revision)
    assert "safe" not in seen | verdicts_for(engine, 1)


def test_a_slow_camera_gives_one_steady_message(start, keep, clips):
    engine = start(keep(rig.MjpegCamera(clips["sea"], fps=1)).url)
    until(engine, "too_slow")
    assert verdicts_for(engine, 3) == {"unsure", "too_slow"}


def test_mjpeg_that_queues_on_a_narrow_link_is_late_until_it_has_caught_up(
    start, keep, camera, clips
):
    relay = keep(Relay(urlsplit(camera.url).port))
    engine = start(f"http://127.0.0.1:{relay.port}/video")
    until(engine, "safe")
    relay.bytes_a_second = 0.64 * 10 * len(clips["sea"][0])
    until(engine, "lagging")
    assert "safe" not in verdicts_for(engine, 4)
    relay.bytes_a_second = float("inf")
    until(engine, "safe")


def test_a_delay_that_was_measured_counts_in_the_frames_age(start, camera):
    assert until(start(camera.url, delay_s=0.3), "safe")["frame_age_s"] >= 0.3
    assert until(start(camera.url, delay_s=2), "lagging")["detail"].startswith("2.")


def test_covering_the_lens_measures_a_delay_that_was_there_from_the_start(start, keep, camera, sea):
    relay = keep(Relay(urlsplit(camera.url).port))
    relay.delay_s = 2
    engine = start(f"http://127.0.0.1:{relay.port}/video")
    engine.frame_after(0)
    camera.frames = [encode_jpeg(sea // 20)]
    assert measure_delay_s(engine) >= 1.9


@pytest.mark.parametrize(("fault", "words"), [("black", "too dark"), ("freeze", "stopped moving")])
def test_trying_a_camera_tells_the_truth(home, camera, sea, fault, words):
    engine = Engine(home)
    settings = replace(engine.settings, source=camera.url)
    assert try_camera(engine, settings).facts.startswith("960 × 540 pixels")
    camera.mode, camera.frames = "freeze", [encode_jpeg(sea // 30 if fault == "black" else sea)]
    assert words in try_camera(engine, settings).problems[0]
