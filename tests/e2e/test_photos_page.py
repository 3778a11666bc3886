from console.devtools import rig
from core.photos import encode_jpeg
from tests.e2e.browsing import expect, settle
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


def test_a_photo_of_another_view_says_so_and_can_be_checked(new_page, keep, home, shared):
    photo = min((shared / "site/first-visit").glob("*.JPG"))
    page = new_page()
    page.goto(f"{keep(rig.Console(home.root)).url}/check-photos")  # On the surveyed simulator.
    page.locator("input[type=file]").set_input_files(photo)
    expect(page.get_by_text("not the surveyed view")).to_be_visible()
    page.get_by_text("From another camera", exact=True).click()
    settle(page)
    page.locator("input[type=file]").set_input_files(photo)
    expect(page.get_by_text(f"UNSAFE {photo.name}")).to_be_visible()
    expect(page.get_by_text("as from another camera")).to_be_visible()
