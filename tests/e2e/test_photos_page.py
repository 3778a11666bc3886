from core.photos import encode_jpeg
from tests.e2e.browsing import expect
from tests.videos import encode


def test_a_clip_hides_no_photo_and_results_outlast_the_page(new_page, console, sea, boat, tmp_path):
    (tmp_path / "photo.jpg").write_bytes(encode_jpeg(sea))
    clip = encode(tmp_path / "clip.mp4", [sea, boat] * 15)
    page = new_page()
    page.goto(f"{console.url}/check-photos")
    page.locator("input[type=file]").set_input_files([clip, tmp_path / "photo.jpg"])
    expect(page.get_by_text("1 unsafe, 1 safe")).to_be_visible()
    for entry in ("Set up", "Check photos"):
        page.locator(".st-key-menu a", has_text=entry).click()
        expect(page.get_by_role("heading", name=entry)).to_be_visible()
    expect(page.get_by_text("UNSAFE clip.mp4")).to_be_visible()
    expect(page.get_by_text("SAFE photo.jpg")).to_be_visible()
    expect(page.locator(".clip-timeline i")).to_have_count(30)
