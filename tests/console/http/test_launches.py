import errno
import io
import threading

import av
import pytest
from starlette.testclient import TestClient

from console.http.api import create_api
from core import Reason
from core.photos import read_photo
from core.record.launches import Launches
from tests.tower import Tower


@pytest.fixture
def tower(home, monkeypatch):
    return Tower(home, monkeypatch, journal_cap_mb=1)


@pytest.fixture
def api(tower):
    return TestClient(create_api(tower.site))


def settle(tower):
    tower.site.desk._drawing.submit(int).result()
    tower.save()


def test_a_launch_is_kept_with_the_video_and_verdicts_round_it(tower, api, home, sea, boat):
    tower.show(sea, seconds=15)
    answer = api.post("/api/launches", json={"pilot": "Åsa", "note": "drill"}).json()
    assert answer.items() >= api.get("/api/verdict").json().items()
    assert (answer["clear_to_launch"], answer["on_record"]) == (True, True)
    tower.wall_offset_s += 3600  # Setting the date cuts no video short.
    tower.show(sea, seconds=5)
    tower.show(boat, seconds=5)
    tower.show(None, Reason.CAMERA_LOST, seconds=2)
    tower.show(sea, seconds=20)
    settle(tower)
    tower.recorder.pictures.shelf.trim(0, now=tower.now)

    path = f"/api/launches/{answer['id']}"
    kept = api.get(path).json()
    assert (kept["pilot"], kept["model"], kept["settings"]["threshold"]) == ("Åsa", "m", 0)
    footage = kept["footage"]
    assert (footage["from_s"], footage["to_s"]) == (-10, 20)
    changes = [(round(change["at_s"]), change["verdict"]) for change in footage["verdicts"]]
    assert changes == [(-10, "safe"), (5, "unsafe"), (10, "unsure"), (12, "safe")]
    with av.open(io.BytesIO(api.get(f"{path}/video.mp4").content)) as video:
        times = [frame.time + footage["video_from_s"] for frame in video.decode(video=0)]
    assert (times[0] <= -10, times[-1] > 19.7, len(times) >= 28 * 5) == (True, True, True)
    assert not any(10.2 < time_s < 12 for time_s in times)
    assert read_photo(api.get(f"{path}/overlay.jpg").content).shape == sea.shape
    assert api.get(f"{path}/survey.zip").status_code == 404
    assert not any(b"hunter2" in p.read_bytes() for p in home.root.rglob("*") if p.is_file())


def test_the_video_before_a_request_is_saved_at_once_and_only_once(tower, api, home, sea):
    tower.show(sea, seconds=12)
    ids = [api.post("/api/launches").json()["id"] for _ in range(20)]
    tower.show(sea, seconds=0.2)
    settle(tower)
    assert len(list(home.launches.rglob("*.zip"))) == 1
    for launch_id in ids:
        footage = api.get(f"/api/launches/{launch_id}").json()["footage"]
        assert (footage["from_s"], footage["to_s"] >= 0) == (-10, True)


def test_holds_are_kept_too_and_listed_a_page_at_a_time(tower, api, home):
    ids = []
    for _ in range(3):
        tower.show(None, Reason.CAMERA_LOST)
        ids.insert(0, api.post("/api/launches", json={"override": "rescue"}).json()["id"])
    (home.launches / f"{ids[2]}.json").write_bytes(b"")
    first, second = api.get("/api/launches?limit=2").json()
    assert (first["id"], first["clear_to_launch"], first["override"]) == (ids[0], False, "rescue")
    (third,) = api.get(f"/api/launches?before={second['id']}").json()
    assert (third["id"], "damaged" in third["error"]) == (ids[2], True)
    assert api.get("/api/launches?to=2020-01-01").json() == []
    assert api.get(f"/api/launches/{ids[0]}/video.mp4").status_code == 404
    assert api.get("/api/launches/settings").status_code == 404


@pytest.mark.parametrize("fault", ["full", "hung"])
def test_a_failing_disk_is_said_and_holds_no_answer_back(tower, api, monkeypatch, sea, fault):
    answered = threading.Event()

    def jot(self, launch):
        if fault == "hung":
            answered.wait()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Launches, "jot", jot)
    tower.show(sea)
    answer = api.post("/api/launches").json()
    answered.set()
    assert (answer["clear_to_launch"], answer["on_record"]) == (True, False)
    assert {"full": "No space left", "hung": "slow"}[fault] in answer["problem"]
    settle(tower)
    assert api.get(f"/api/launches/{answer['id']}").status_code == 200


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b'{"heading": 90}', "heading: Extra"),
        (b'{"heading_deg": NaN}', "finite"),
        (b'{"heading_deg": true}', "number"),
        (b'{"heading_deg": 720}', "360"),
        (b"pilot=x", "JSON"),
        (b'{"note": "%s"}' % (b"x" * 2001), "2000"),
        (bytes(200_000), "100 kB"),
    ],
    ids=range(7),
)
def test_a_request_that_is_not_understood_is_refused(api, body, words):
    answer = api.post("/api/launches", content=body)
    assert answer.is_client_error
    assert words in answer.json()["detail"]


def test_json_is_read_as_windows_saves_it(tower, api, sea):
    tower.show(sea)
    body = '{"pilot": "Åsa", "heading_deg": 90}\r\n'.encode("utf-8-sig")
    answer = api.post("/api/launches", content=body).json()
    assert (answer["pilot"], answer["reasons"]) == ("Åsa", ["heading_not_watched"])


def test_the_report_tells_the_periods_story(tower, api, home, sea, site):
    tower.show(sea, seconds=20, fps=1)
    api.post("/api/launches", json={"pilot": "<script>", "heading_deg": 90, "override": "rescue"})
    tower.change(threshold=7)
    tower.show(None, Reason.CAMERA_LOST, seconds=61, fps=1)
    settle(tower)
    days = "from=2025-06-01&to=2025-06-30"
    page = api.get(f"/api/report.html?{days}").text
    for words in (
        "25%</span> of daylight",
        "<td>Camera lost</td>",
        "&lt;script&gt;",
        "Launched anyway:</b> rescue",
        "Threshold: 0 pixels → 7 pixels",
        "not been surveyed",
        "It is for daylight",
    ):
        assert words in page
    assert "hunter2" not in page
    assert ",60,unsure,camera_lost," in api.get(f"/api/events.csv?{days}").text
    assert "Nothing is on record" in api.get("/api/report.html?to=0001-01-01&from=0001-01-01").text
    assert "before it begins" in api.get("/api/report.html?from=2025-02-02&to=2025-02-01").text
