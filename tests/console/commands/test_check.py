import json

import cv2
import numpy as np
import pytest

from core.photos import encode_jpeg, encode_png
from tests.conftest import harbour


@pytest.fixture
def photos(tmp_path, sea, boat):
    folder = tmp_path / "bilder på sjön"
    folder.mkdir()
    (folder / "sea.JPG").write_bytes(encode_jpeg(sea))
    (folder / "båt.jpg").write_bytes(encode_png(boat))
    (folder / "dark.png").write_bytes(encode_png(sea // 30))
    for clutter in (".DS_Store", "._sea.JPG", "Thumbs.db"):
        (folder / clutter).write_bytes(b"\0")
    return folder


@pytest.mark.parametrize(
    ("names", "status"),
    [(["sea.JPG"], 0), (["sea.JPG", "dark.png"], 3), (["."], 1), (["båt.jpg", "gone.jpg"], 2)],
)
def test_the_exit_status_is_the_worst_outcome(cli, photos, names, status):
    assert cli("check", *(photos / name for name in names)).returncode == status


def test_bad_files_are_named_and_do_not_stop_the_rest(cli, photos, tmp_path):
    (photos / "empty.jpg").touch()
    (photos / "cut.jpg").write_bytes((photos / "sea.JPG").read_bytes()[:9000])
    (photos / "words.png").write_text("not a picture")
    done = cli("check", photos, "--json", "--overlay", "out")
    rows = {
        row["path"].rpartition("/")[2]: row for row in map(json.loads, done.stdout.splitlines())
    }
    verdicts = {name: row["verdict"] for name, row in rows.items() if "verdict" in row}
    assert verdicts == {"sea.JPG": "safe", "båt.jpg": "unsafe", "dark.png": "unsure"}
    assert rows["båt.jpg"].keys() >= {"reasons", "obstacle_pixels", "obstacles"}
    assert all(name in done.stderr for name in ("empty.jpg", "cut.jpg", "words.png"))
    assert (done.returncode, len(list((tmp_path / "out").iterdir()))) == (2, 3)


def test_an_empty_folder_is_an_error_and_not_all_safe(cli, tmp_path):
    (tmp_path / "none").mkdir()
    assert cli("check", "none").returncode == 2


def test_each_frame_of_a_video_is_checked_and_a_cut_one_is_an_error(cli, tmp_path, sea, boat):
    writer = cv2.VideoWriter(
        str(tmp_path / "a.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 2, (960, 540)
    )
    for frame in (sea, sea, boat, sea, sea, sea):
        writer.write(np.ascontiguousarray(frame[..., ::-1]))
    writer.release()
    lines = cli("check", "a.avi", "--json").stdout.splitlines()
    assert [json.loads(line)["verdict"] for line in lines] == ["safe"] * 2 + ["unsafe"] + [
        "safe"
    ] * 3
    content = (tmp_path / "a.avi").read_bytes()
    (tmp_path / "cut.avi").write_bytes(content[: len(content) // 3])
    assert "cut off" in cli("check", "cut.avi").stderr


def test_a_corridor_gives_ranges(cli, photos):
    camera = ("--camera-height", 3, "--fov", 62, "--horizon", 0.42)
    done = cli("check", photos / "båt.jpg", "--json", *camera, "--corridor", "75x20")
    assert json.loads(done.stdout)["obstacles"][0]["range_m"] == pytest.approx(40, rel=0.1)
    assert cli("check", photos / "båt.jpg", *camera, "--corridor", "25x10").returncode == 0
    assert "--fov" in cli("check", photos, "--camera-height", 3).stderr


def test_evaluate_scores_a_cases_file_and_draws_the_worst(cli, photos, tmp_path):
    (photos / "cases.csv").write_text(
        "image,left,top,right,bottom,truth\nsea.JPG,.3,.5,.7,.8,blocked\nbåt.jpg,.3,.3,.7,.8,blocked"
    )
    scores = json.loads(cli("evaluate", photos / "cases.csv", "--json").stdout)
    assert (scores["miss"]["count"], scores["miss"]["total"]) == (1, 2)
    assert (tmp_path / "worst-cases.jpg").exists()


def test_evaluate_scores_a_labelled_folder(cli, tmp_path):
    view = harbour(("motorboat", 0, 25)).render()
    (tmp_path / "a.jpg").write_bytes(encode_jpeg(view.rgb))
    (tmp_path / "am.png").write_bytes(encode_png(view.mask))
    scores = json.loads(cli("evaluate", ".", "--json").stdout)
    assert scores["iou_water"] > 0.97
    assert scores["false_hold"]["total"] > 0
