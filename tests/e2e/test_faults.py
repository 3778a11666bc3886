"""Kills, full disks, clocks and damage: a clear message, nothing lost, and never a false safe."""

import multiprocessing
import random
import time
from dataclasses import replace
from datetime import date
from resource import RLIMIT_DATA, setrlimit
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest
from PIL import Image

from console.devtools import rig
from console.site import Site
from core import LaunchChecker
from core.photos import encode_jpeg
from core.reasons import Verdict
from core.record.accounts import account
from core.site.home import SHIPPED_MODEL
from core.site.journal import Journal, span_of_days
from core.site.settings import SettingsStore
from core.site.states import State
from labeling.edits import Edit
from labeling.store import LabelStore
from models.registry import Registry

ALL_TIME = (date(2000, 1, 1), date(2100, 1, 1))


def label(home):
    LabelStore(home).add_edits(1, [Edit("brush", 0, ((0.5, 0.5),), 0.1)], who="a")


def apply(home):
    settings, revision = SettingsStore(home).load()
    SettingsStore(home).save(replace(settings, threshold=settings.threshold + 1), revision=revision)


def write_journal(home):
    Journal(home.journal).write({10**9 + seconds_written(home): State(verdict=Verdict.SAFE)})


def seconds_written(home):
    return np.count_nonzero(Journal(home.journal).seconds(10**9, 10**9 + 5000))


def promote(home):
    version = Registry(home).add(SHIPPED_MODEL, number=promotions(home) + 1)
    Registry(home).use(version.name)


def promotions(home):
    return (
        Registry(home)
        .version(LaunchChecker(home.model_in_use()).first_look.folder.name)
        .record.get("number", 0)
    )


WORK = {
    label: lambda home: LabelStore(home).label(1).photo.applied,
    apply: lambda home: SettingsStore(home).load()[0].threshold,
    write_journal: seconds_written,
    promote: promotions,
}


def work_for_ever(work, home, acknowledged):
    for _ in range(100):
        work(home)
        acknowledged.value += 1


@pytest.mark.parametrize("work", WORK)
def test_fifty_kills_lose_nothing_that_was_acknowledged(work, home, intake, sea):
    intake.add(encode_jpeg(sea), name="a.jpg", mask=np.ones((54, 96), "B"))
    context, rng = multiprocessing.get_context("forkserver"), random.Random(0)
    context.set_forkserver_preload([__name__, "filelock"])
    for _ in range(50):
        before, acknowledged = WORK[work](home), context.RawValue("i", 0)
        process = context.Process(target=work_for_ever, args=(work, home, acknowledged))
        process.start()
        rig.wait_for(lambda acknowledged=acknowledged: acknowledged.value)
        time.sleep(rng.uniform(0, 0.15 if work is promote else 0.02))
        process.kill()
        process.join()
        assert WORK[work](home) - before in (acknowledged.value, acknowledged.value + 1)


def test_a_damaged_journal_is_reported_and_the_verdict_goes_on(home, camera, clips):
    home.root.mkdir()
    home.journal.write_bytes(b"not a database" * 100)
    camera.frames = clips["boat"]
    site = Site(home, {"source": camera.url})
    with site.running():
        assert "journal.sqlite" in rig.wait_for(site.problems)[0]
        assert rig.wait_for(lambda: site.engine.read().verdict == "unsafe")
    assert home.journal.read_bytes().startswith(b"not a database")


def test_a_jump_of_the_wall_clock_neither_keeps_safe_alive_nor_invents_history(
    home, camera, monkeypatch
):
    site, real = Site(home, {"source": camera.url, "clear_spell_s": 0}), time.time
    with site.running():
        rig.wait_for(lambda: site.engine.read().verdict == "safe")
        for jump_s, mode, verdict in ((-86400, "hang", "unsure"), (86400, "play", "safe")):
            monkeypatch.setattr(time, "time", lambda jump_s=jump_s: real() + jump_s)
            camera.mode = mode
            assert rig.wait_for(lambda verdict=verdict: site.engine.read().verdict == verdict)
    seconds = account(Journal(home.journal), *span_of_days(*ALL_TIME)).seconds
    assert 0 < seconds.total() - seconds["down"] < 600


def test_a_damaged_model_gives_no_verdict(cli, home, sea, tmp_path):
    promote(home)
    (home.model_in_use() / "model.onnx").write_bytes(b"")
    (tmp_path / "sea.jpg").write_bytes(encode_jpeg(sea))
    for command in (("check", "sea.jpg"), ("console", "--no-browser", "--port", rig.free_port())):
        done = cli(*command)
        assert (done.returncode, done.stdout) == (2, "")
        assert "model is damaged" in done.stderr
    assert cli("models", "use", "shipped").returncode == cli("check", "sea.jpg").returncode == 0


def test_input_past_a_limit_is_refused_within_a_gigabyte(cli, home, tmp_path):
    def capped(*arguments):
        done = cli(*arguments, preexec_fn=lambda: setrlimit(RLIMIT_DATA, (10**9, 10**9)))
        assert done.returncode == 2
        return done.stderr

    def huge(path):
        with path.open("wb") as file:
            file.truncate(5 * 10**9)
        return path

    Image.new("1", (30_000, 30_000)).save(tmp_path / "wide.png")
    with ZipFile(tmp_path / "a.zip", "w", ZIP_DEFLATED) as archive, archive.open("a", "w") as file:
        for _ in range(200):
            file.write(bytes(10**6))
    assert "limit of 250" in capped("check", "wide.png")
    assert "200 times its own size" in capped("label", "import", "a.zip")
    assert "limit of 500 MB" in capped("label", "import", huge(tmp_path / "a.jpg"))
    assert "limit of 500 MB" in capped("label", "import", huge(tmp_path / "a.json"))
    assert "at most 50 MB" in capped("evaluate", huge(tmp_path / "a.csv"))
    huge(home.settings)
    assert "limit of 1 MB" in capped("check", "wide.png")


def test_a_photo_near_the_limit_is_checked_within_two_gigabytes(cli, tmp_path):
    Image.new("RGBA", (20_000, 12_000), (0, 0, 0, 255)).save(tmp_path / "a.png", compress_level=1)
    done = cli("check", "a.png", preexec_fn=lambda: setrlimit(RLIMIT_DATA, (2 * 10**9,) * 2))
    assert (done.returncode, "too dark" in done.stdout) == (3, True)
