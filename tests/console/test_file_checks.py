from contextlib import nullcontext
from pathlib import Path

from console.file_checks import MAX_CLIP_PICTURES, FileCheck, FileChecks, as_csv
from core.batch import Checked
from core.photos import encode_jpeg
from core.site.settings import Settings
from tests.videos import encode


def test_each_file_gets_one_verdict_and_a_clip_its_worst(checker, sea, boat, tmp_path):
    (tmp_path / "photo.jpg").write_bytes(encode_jpeg(sea))
    (tmp_path / "notes.jpg").write_text("not a photo")
    encode(tmp_path / "clip.mp4", [sea] * 3 + [boat] + [sea] * 3)
    checks = FileChecks(nullcontext(tmp_path), checker, Settings())
    checks.wait()
    verdicts = {file.name: file.verdict for file in checks.files}
    assert verdicts == {"clip.mp4": "unsafe", "notes.jpg": None, "photo.jpg": "safe"}
    assert [verdict for *_, verdict in checks.files[0].spans()] == ["safe", "unsafe", "safe"]
    assert len(as_csv(checks.files).splitlines()) == 1 + 7 + 2


def test_a_long_clip_keeps_few_pictures_and_one_that_breaks_off_has_no_verdict(checker, sea, boat):
    clear, blocked, file = checker.check(sea), checker.check(boat), FileCheck("clip")
    for second in range(200):
        file.add(Checked(Path("clip"), blocked if second == 3 else clear, time_s=second))
    assert len(file.stills) <= MAX_CLIP_PICTURES + 1
    assert [still.time_s for still in file.stills if still.verdict == "unsafe"] == [3]
    assert file.stills[-1].time_s > 190
    file.add(Checked(Path("clip"), error="cut off"))
    assert file.verdict is None
