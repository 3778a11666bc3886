"""The engine against real streams on loopback."""

import signal
import subprocess
import time
from dataclasses import replace
from types import SimpleNamespace

import psutil
import pytest

from console.devtools import rig
from core import Window
from core.camera.capture import Capture
from core.camera.streams import Shot
from core.live.engine import Engine
from core.photos import encode_jpeg
from core.site.settings import Settings, SettingsStore
from tests import shore
from tests.conftest import harbour, program


@pytest.fixture
def start(home):
    engines = []

    def make(source, **options):
        engines.append(Engine(home, overrides={"source": source, "clear_spell_s": 0.3}, **options))
        engines[-1].start()
        return engines[-1]

    yield make
    for engine in engines:
        engine.stop()


def until(engine, *words):
    seen = set()

    def look():
        state = engine.read().to_json()
        seen.update(now := {state["verdict"], *state["reasons"]})
        return state if now & set(words) else None

    try:
        return rig.wait_for(look)
    except TimeoutError:
        pytest.fail(f"waited for {words}, saw {seen}")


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
    camera.frames = [frame[: len(frame) // 2] for frame in clips["sea"]]
    assert until(engine, "smeared")["verdict"] == "unsure"


def test_a_slow_reader_gets_the_newest_frame(camera, clips, keep):
    capture = keep(Capture(camera.url))
    rig.wait_for(lambda: capture.next_frame(1))
    time.sleep(1)
    camera.frames = clips["boat"]
    time.sleep(2)
    assert capture.next_frame(30).original.rstrip() in clips["boat"]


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
        return [encode_jpeg(shore.frame(time_s=n / 10, **move)) for n in range(10)]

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
    engine = start(keep(rig.MjpegCamera(rig.sea_frames(1920, boat=False, count=4))).url)
    assert engine.frame_after(0).rgb.shape == (1080, 1920, 3)


def late_camera(source):
    renderer = harbour()
    for tick in range(10_000):
        yield Shot(renderer.render(tick / 10).rgb, live=True, lag_s=2.0)


def test_a_late_stream_is_unsure(start):
    assert until(start("0", opener=late_camera), "lagging")["verdict"] == "unsure"


def test_a_replay_can_be_safe_but_never_clears_a_launch(start, tmp_path, clips):
    (tmp_path / "frames").mkdir()
    for number, frame in enumerate(clips["sea"]):
        (tmp_path / f"frames/{number:02}.jpg").write_bytes(frame)
    state = until(start(str(tmp_path / "frames")), "safe")
    assert (state["live"], state["clear_to_launch"]) == (False, False)


def test_an_rtsp_camera_freezes_hangs_drops_and_returns(start, keep, tmp_path, clips):
    port, ffmpeg = rig.free_port(), program("ffmpeg")
    others = "".join(f"{protocol}: no\n" for protocol in ("rtmp", "hls", "webrtc", "srt"))
    (tmp_path / "rtsp.yml").write_text(
        f"rtspAddress: 127.0.0.1:{port}\nrtspTransports: [tcp]\n{others}paths:\n  all_others:\n"
    )
    server = keep(rig.Server([program("mediamtx"), "rtsp.yml"], port, tmp_path / "rtsp.log"))
    url, publishers = f"rtsp://127.0.0.1:{port}/sea", []

    def publish(frames):
        for old in publishers:
            old.kill()
            old.wait()
        (tmp_path / "in.mjpeg").write_bytes(b"".join(frames))
        options = "-v quiet -y -r 10 -i in.mjpeg -c:v libx264 -tune zerolatency -g 10"
        options += " -preset veryfast in.mp4"
        subprocess.run([ffmpeg, *options.split()], cwd=tmp_path, check=True)
        options = "-v quiet -re -stream_loop 100 -i in.mp4 -c copy -rtsp_transport tcp -f rtsp"
        publishers.append(
            subprocess.Popen(
                [ffmpeg, *options.split(), url], cwd=tmp_path, stdin=subprocess.DEVNULL
            )
        )

    keep(SimpleNamespace(close=lambda: [(p.kill(), p.wait()) for p in publishers]))
    publish(clips["sea"] * 2)
    engine = start(url)
    assert until(engine, "safe")["clear_to_launch"]
    server.signal(signal.SIGSTOP)
    until(engine, "camera_hung")
    server.signal(signal.SIGKILL)
    until(engine, "camera_lost")
    server.start()
    publish(clips["sea"][:1] * 30)
    assert until(engine, "frozen")["verdict"] == "unsure"
    publish(clips["sea"] * 2)
    assert until(engine, "safe")["live"]
