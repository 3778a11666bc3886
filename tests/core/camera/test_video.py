import pytest

from core import InputError
from core.camera.video import read_video
from core.photos import read_photo
from tests.conftest import harbour
from tests.videos import encode


@pytest.mark.parametrize(
    ("name", "frames"), [("trimmed.mp4", 33), ("long_audio.mkv", 25), ("raw.h264", 25)]
)
def test_an_intact_file_is_read_to_its_end(shared, name, frames):
    times = [time_s for time_s, _ in read_video(shared.parent / "faults/files" / name)]
    assert (len(times), times[0], sorted(set(times))) == (frames, 0, times)


@pytest.mark.parametrize("kind", ["mp4", "mkv", "avi"])
@pytest.mark.parametrize("share", [0.3, 0.8])
def test_no_frame_of_a_cut_off_video_is_given(tmp_path, kind, share):
    renderer = harbour(width_px=320)
    path = encode(tmp_path / f"a.{kind}", (renderer.render(n / 15).rgb for n in range(45)))
    assert len(list(read_video(path))) == 45
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match="damaged"):
        next(read_video(path))


def test_a_cut_off_heic_is_refused(shared):
    whole = (shared / "phone/samplefilehub.heif").read_bytes()
    for cut in (shared.parent / "faults/files/cut.heic", whole[:-100]):
        with pytest.raises(InputError, match="cut off or damaged"):
            read_photo(cut)
