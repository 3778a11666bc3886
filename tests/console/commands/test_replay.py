import json

import cv2
import numpy as np
import pytest

from core.photos import encode_jpeg
from tests.conftest import harbour


@pytest.fixture(scope="module")
def passing():
    """Three clear seconds at 5 frames a second, and then one with a boat."""
    sea, boat = harbour(), harbour(("motorboat", 0, 40))
    return [(sea if n < 15 else boat).render(n / 5).rgb for n in range(20)]


def test_a_folder_is_replayed_on_its_own_clock(cli, tmp_path, passing):
    (tmp_path / "frames").mkdir()
    for number, rgb in enumerate(passing):
        (tmp_path / f"frames/{number}.jpg").write_bytes(encode_jpeg(rgb))
    done = cli("replay", "frames", "--fps", 5, "--json")
    *lines, summary = map(json.loads, done.stdout.splitlines())
    assert [line["time_s"] for line in lines] == pytest.approx(np.arange(20) / 5)
    assert [line["verdict"] for line in lines] == ["unsure"] * 10 + ["safe"] * 5 + ["unsafe"] * 5
    assert "time_s" not in summary
    assert (summary["safe_share"], summary["reasons"]) == (
        0.25,
        {"clearing": 0.5, "obstacle": 0.25},
    )
    assert "| safe    | 50.0%" in cli("replay", "frames", "--fps", 5, "--window", "thesis").stdout


def test_a_video_can_be_thinned_out_and_a_cut_one_has_no_summary(cli, tmp_path, passing):
    writer = cv2.VideoWriter(
        str(tmp_path / "a.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 5, (960, 540)
    )
    for rgb in passing:
        writer.write(np.ascontiguousarray(rgb[..., ::-1]))
    writer.release()
    summary = json.loads(cli("replay", "a.avi", "--fps", 0.5, "--json").stdout.splitlines()[-1])
    assert (summary["frames"], summary["safe_share"], summary["reasons"]["stale"]) == (2, 0, 0.5)
    content = (tmp_path / "a.avi").read_bytes()
    (tmp_path / "cut.avi").write_bytes(content[: len(content) // 3])
    done = cli("replay", "cut.avi", "--json")
    assert (done.returncode, "cut off" in done.stderr, "safe_share" in done.stdout) == (
        2,
        True,
        False,
    )
