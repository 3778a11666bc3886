import errno
import shutil
from types import SimpleNamespace

import numpy as np
import pytest

from core import Reason
from core.photos import read_photo
from core.record import pictures, shelf
from core.record.accounts import account
from core.record.events import events
from core.record.pictures import Pictures, Sight
from core.site.journal import Journal
from tests.tower import START, Tower


@pytest.fixture
def tower(home, monkeypatch):
    return Tower(home, monkeypatch)


def listed(home, start=START, end=7e9):
    return [(event.use, event.seconds) for event in events(Journal(home.journal), start, end)]


def test_a_hold_of_one_frame_is_on_record_with_its_picture(tower, home, sea, boat):
    tower.show(sea, seconds=5.4)
    tower.show(boat, seconds=0.2)
    tower.show(sea, seconds=26.4, fps=2.5)
    tower.save()
    assert listed(home) == [("safe", 5), ("blocked", 1), ("safe", 25)]
    for kept in (tower.recorder.pictures, Pictures(home)):  # In memory, and from the disk.
        before, during = kept.at(START + 4), kept.at(START + 5)
        assert (len(before.marks["obstacles"]), len(during.marks["obstacles"])) == (0, 1)
        hull = np.abs(boat.astype(int) - sea).max(axis=2) > 80
        assert np.abs(read_photo(during.jpeg).astype(int) - boat)[hull].mean() < 20


def test_a_console_that_hung_was_down_and_not_safe(tower, home, sea):
    tower.show(sea, seconds=3, fps=1)
    tower.clock_s += 15
    tower.show(sea, seconds=3, fps=1)
    tower.save()
    assert listed(home) == [("safe", 3), ("down", 15), ("safe", 2)]


def test_a_jump_of_the_clock_invents_no_verdicts_and_counts_nothing_twice(tower, home):
    tower.show(None, Reason.OBSTACLE, seconds=10)
    for jump_s in (-6, 30 * 86400):
        tower.wall_offset_s += jump_s
        tower.show(None, Reason.FOG, seconds=10)
    tower.save()
    assert listed(home) == [("blocked", 14), ("down", 30 * 86400), ("unsure", 9)]
    assert account(Journal(home.journal), 0, 7e9).seconds["blocked"] == 4
    assert [n.text for n in Journal(home.journal).notes("clock", 0, 7e9)] == ["-6", "2592000"]


def test_even_pure_noise_keeps_to_the_days_bytes(home):
    kept, rng, seconds = Pictures(home), np.random.default_rng(0), 90
    for second in range(seconds):
        noise = rng.integers(0, 2, (135, 240, 3), np.uint8).repeat(4, 0).repeat(4, 1) * 255
        kept.add(Sight(START + second, noise, [], None, None, is_dark=False))
    kept.end_reel()
    total = sum(len(reel.packed()) for reel in kept.unsaved)
    assert 0 < total < seconds * pictures.MOST_BYTES_A_SECOND + 2 * pictures.BURST_BYTES
    assert sum(len(still.jpeg) for still in kept._sharp) <= pictures.SHARP_BYTES


def test_the_default_cap_holds_a_day_of_pictures(tower):
    assert tower.engine.settings.journal_cap_mb * 10**6 > pictures.MOST_BYTES_A_SECOND * 86400


def test_pictures_go_on_when_the_camera_changes_size(home, sea):
    kept = Pictures(home)
    for second, rgb in enumerate([sea, sea, sea[:301, :401], sea]):
        kept.add(Sight(START + second, rgb, [], None, None, is_dark=False))
    kept.end_reel()
    kept.shelf.put(kept.unsaved.pop())
    shapes = [read_photo(Pictures(home).at(START + n).jpeg).shape[:2] for n in (1, 2, 3)]
    assert shapes == [(540, 960), (300, 400), (540, 960)]


def test_the_cap_takes_the_oldest_pictures_and_no_totals(home, monkeypatch, sea):
    tower = Tower(home, monkeypatch, journal_cap_mb=1)
    for hour in (-3, -2, 5000):  # The last is from a clock that was wrong.
        folder = home.pictures / str(START // 3600 + hour)
        folder.mkdir(parents=True)
        (folder / "1-2.zip").write_bytes(bytes(600_000))
    tower.show(sea, seconds=32, fps=1)
    tower.save()
    assert tower.recorder.pictures.shelf.hours() == [START // 3600 - 2, START // 3600]
    assert listed(home) == [("safe", 31)]


def test_a_full_disk_is_said_and_what_waited_is_written_afterwards(tower, home, monkeypatch, sea):
    def refuse(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    tower.show(sea, seconds=32, fps=1)
    with monkeypatch.context() as full:
        full.setattr(Journal, "write", refuse)
        full.setattr(shelf, "write_atomically", refuse)
        tower.save()
        assert "No space left" in tower.site.problems()[0]
        full.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
        tower.save()
        assert tower.recorder.error.startswith("The disk is full")
    tower.save()
    assert (tower.recorder.error, listed(home)) == (None, [("safe", 31)])
    assert Pictures(home).at(START + 3)


def test_sending_says_what_became_of_the_picture(tower, home, sea):
    tower.show(sea, seconds=32, fps=1)
    tower.save()
    store = tower.site.intake("crew").store

    def send(kept):
        still = kept.at(START + 3)
        return tower.site.send_to_labelling(still.jpeg, taken=still.at)

    assert send(tower.recorder.pictures) == "Sent to labelling."
    assert "already waiting" in send(Pictures(home))
    for change, words in (
        ("status = 'submitted'", "labelled and submitted"),
        ("deleted = 1", "deleted"),
    ):
        with store.database.open() as db:
            db.execute(f"UPDATE photos SET {change}")
        assert send(Pictures(home)).startswith("Not sent")
        assert words in send(Pictures(home))
    assert len(store.photos(deleted=True)) + len(store.photos()) == 1
