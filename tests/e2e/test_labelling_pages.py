"""The crew's pages, in Chromium, by mouse and by touch."""

import io
import uuid
import zipfile
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from console.devtools import rig
from console.devtools.benchmark import strokes
from console.devtools.hand import Hand
from core.photos import encode_jpeg
from core.site.home import Home
from data.formats.masks import read_mask
from labeling.edits import Edit
from labeling.intake import Intake
from labeling.store import LabelStore, Status
from tests.e2e.browsing import expect, settle

WATER = np.ones((540, 960), "B")


@pytest.fixture(scope="module")
def crew_console(tmp_path_factory):
    """One for all these tests, with no camera to check, and with SAM out of reach."""
    folder = tmp_path_factory.mktemp("crew")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HUB_OFFLINE", "1")
        patch.setenv("HF_HOME", str(folder / "no-models"))
        source = f"http://127.0.0.1:{rig.free_port()}/"
        with closing(rig.Console(folder, "--source", source)) as console:
            yield console


@pytest.fixture
def store(crew_console):
    store = LabelStore(Home(crew_console.log.parent))
    for photo in store.photos() + store.photos(deleted=True):
        store.discard(photo.id, revision=photo.revision)
    return store


@pytest.fixture
def add(store, checker, sea):
    """Adds photos named 1.jpg, 2.jpg and so on, which get those numbers."""

    def add(count, **options):
        for _ in range(count):
            number = len(store.photos()) + 1
            content = encode_jpeg(sea) + uuid.uuid4().bytes  # No earlier test has claimed it.
            Intake(store, checker, "crew").add(content, name=f"{number}.jpg", **options)

    return add


@pytest.fixture
def visit(new_page, crew_console):
    """Opens a page in a browser of its own, and gives the hand on it."""
    errors = []

    def visit(path, size=(1024, 768), *, touch=True):
        page = new_page(*size, has_touch=touch)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"{crew_console.url}/{path}")
        return Hand(page, touch=touch)

    yield visit
    assert not errors


def shows(hand, text):
    expect(hand.page.get_by_text(text).first).to_be_visible()


def is_on(hand, name):
    """The photo is there, and has been for long enough to be submitted or approved."""
    expect(hand.page.locator(".name")).to_have_text(name)
    expect(hand.page.locator("[data-do=skip], [data-do=approve]")).to_be_enabled()


def tap(hand, *names):
    for name in names:
        button = hand.page.get_by_role("button", name=name, exact=True)
        button.tap() if hand.is_touch else button.click()


def saved(hand, count):
    expect(hand.page.locator(".saved")).to_have_text(f"Saved, {count} edit{'s' * (count > 1)}")


def statuses(store):
    return [photo.status for photo in store.photos()]


def on_screen(hand):
    box = hand.page.locator(".stage img").bounding_box()
    return np.asarray(Image.open(io.BytesIO(hand.page.screenshot(clip=box))).convert("RGB"), int)


@pytest.mark.parametrize("touch", [False, True], ids=["mouse", "touch"])
def test_a_rotated_phone_photo_is_corrected_reviewed_and_exported(
    visit, store, checker, shared, touch
):
    phone = shared / "phone/landscape_6.jpg"
    Intake(store, checker, "crew").add(phone.read_bytes() + bytes([touch]), name=phone.name)
    hand = visit("label?who=crew", (820, 1180) if touch else (1024, 768), touch=touch)
    page = hand.page
    is_on(hand, phone.name)
    for part in (".bar", ".stage img", ".line"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.locator(".bar").bounding_box()["height"] < 60

    tap(hand, "More", "Clear all", "Horizon")
    hand.tap((0.1, 0.3), (0.9, 0.3))
    tap(hand, "Polygon")
    hand.tap((0.1, 0.5), (0.3, 0.5), (0.3, 0.7), (0.1, 0.7), (0.1, 0.5))
    hand.drag((0.012, 0.8), (0.2, 0.8), (0.2, 0.988), (0.012, 0.988))
    tap(hand, "Brush")
    hand.drag((0.5, 0.9), (0.6, 0.9), (0.7, 0.9))
    tap(hand, "Eraser")
    hand.drag((0.15, 0.6), (0.2, 0.6), (0.25, 0.6))
    tap(hand, "Sky", "More", "Fill the rest", "Undo")
    saved(hand, 6)
    tap(hand, "Redo", "Obstacle")
    if touch:
        hand.pinch((0.8, 0.2), 2)
    else:
        page.mouse.move(*hand.pixels((0.8, 0.2))[0])
        page.mouse.wheel(0, -350)
    rig.wait_for(lambda: page.locator(".stage img").bounding_box()["width"] > 1400)
    hand.drag((0.8, 0.15), (0.8, 0.2), (0.8, 0.25))
    tap(hand, "Fit", "Select")
    rig.wait_for(lambda: page.locator(".stage img").bounding_box()["width"] < 1000)
    hand.tap((0.5, 0.42))
    saved(hand, 9)
    assert np.ptp(store.label(1).edits[-1].points, axis=0).min() > 0.01
    page.keyboard.press("z")
    saved(hand, 8)

    # The browser paints edits by itself, and must come to the mask that the store does.
    painted = page.locator(".page").evaluate("root => [...root.page.label.mask.pixels].join('')")
    assert np.mean(np.array(list(painted), int) == store.label(1).mask().ravel()) > 0.995
    page.keyboard.press("Enter")
    shows(hand, "Nothing is waiting")

    page.get_by_role("link", name="Review").click()
    shows(hand, "There is sky under water")
    tap(hand, "Approve")
    shows(hand, "Nothing is waiting for review")
    page.get_by_role("link", name="Gallery").click()
    expect(page.get_by_role("button", name="Open", exact=True).last).to_be_visible()
    settle(page)
    for _ in range(8):
        with page.expect_download() as download:
            page.get_by_role("button", name="Export 1 approved").click()
        page.wait_for_timeout(300)  # Chromium blocks a quicker burst of downloads.
    with zipfile.ZipFile(download.value.path()) as archive:
        mask = read_mask(archive.read("MaSTr1325_masks_512x384/landscape_6m.png"))
    expected = {
        (0.05, 0.28): 2,
        (0.05, 0.32): 1,
        (0.11, 0.52): 0,
        (0.09, 0.52): 1,
        (0.001, 0.999): 0,
        (0.2, 0.6): 2,
        (0.6, 0.9): 0,
        (0.6, 0.95): 1,
        (0.8, 0.2): 0,
        (0.812, 0.2): 2,
    }
    assert {(x, y): mask[int(y * 384), int(x * 512)] for x, y in expected} == expected
    assert [(e.who, e.what) for e in store.events(1)[:2]] == [
        ("crew", "approved"),
        ("crew", "submitted"),
    ]


def test_pinches_pans_and_palms_paint_nothing_and_a_thin_mast_shows(visit, store, checker, sea):
    large = np.asarray(Image.fromarray(sea).resize((2048, 1152)))
    Intake(store, checker, "crew").add(encode_jpeg(large), name="1.jpg")
    mast = Edit("brush", 0, ((0.3003, 0.1), (0.3003, 0.9)), width=0.0001)
    store.add_edits(1, [Edit("clear"), Edit("fill", 1), mast], who="crew")
    hand = visit("label")
    is_on(hand, "1.jpg")
    picture = on_screen(hand)
    rows = picture[len(picture) // 5 : -len(picture) // 5]
    assert ((rows[..., 0] - rows[..., 1]).max(axis=1) > 120).all()

    here, there, beyond = hand.pixels((0.4, 0.5), (0.5, 0.5), (0.7, 0.6))
    hand.put(1, here, radius_px=50)  # A palm that slides, and a stroke beside it.
    hand.put(1, there, radius_px=50)
    hand.drag((0.8, 0.2), (0.9, 0.2))
    hand.press("[aria-label=Sky]")
    hand.lift(1)
    hand.put(1, here)  # A hand that rests with only a small patch on the screen.
    hand.clock_s += 2
    hand.drag((0.8, 0.4), (0.9, 0.4))
    hand.lift(1)
    hand.put(0, there)  # A pinch whose second finger comes late.
    hand.clock_s += 2
    hand.put(1, beyond)
    hand.put(0, here)
    hand.lift(1)
    hand.put(0, there)
    hand.lift(0)
    tap(hand, "Fit")
    rig.wait_for(lambda: np.allclose(hand.pixels((0.4, 0.5)), [here]))
    hand.put(0, here, radius_px=0.5)  # A hand that rests alone, and then a careful dab.
    hand.clock_s += 2
    hand.lift(0)
    hand.put(0, there)
    hand.clock_s += 2
    hand.lift(0)
    hand.pinch((0.5, 0.5), 3)
    tap(hand, "Submit")
    rig.wait_for(lambda: statuses(store) == ["submitted"])
    drawn = [(edit.value, *edit.points[0]) for edit in store.label(1).edits[3:]]
    assert np.allclose(drawn, [(0, 0.8, 0.2), (2, 0.8, 0.4), (2, 0.5, 0.5)], atol=0.005)


def test_strokes_outlast_a_lost_connection_a_kill_and_a_reload(visit, crew_console, store, add):
    add(1)
    hand = visit("label")
    is_on(hand, "1.jpg")
    hand.page.route("**/labels/sync", lambda route: (route.fetch(), route.abort()))
    hand.drag((0.1, 0.6), (0.1, 0.8))  # It is saved again and again, but no answer comes back.
    shows(hand, "1 change kept in this browser")
    hand.page.unroute_all(behavior="wait")
    hand.page.route("**/labels/sync", lambda route: route.abort())
    hand.drag((0.3, 0.6), (0.3, 0.8))
    hand.drag((0.5, 0.6), (0.5, 0.8))
    shows(hand, "kept in this browser")
    crew_console.close()
    crew_console.start()
    hand.page.on("dialog", lambda dialog: dialog.accept())
    hand.page.reload()
    is_on(hand, "1.jpg")
    hand.page.unroute_all()
    saved(hand, 3)
    tap(hand, "Undo")
    saved(hand, 2)
    assert [store.label(1).mask()[378, x] == 0 for x in (96, 288, 480)] == [True, True, False]


def test_two_people_get_different_photos_and_undo_only_their_own(visit, store, add):
    add(2)
    ann = visit("label?who=Ann")
    is_on(ann, "1.jpg")
    bo = visit("label?who=Bo")
    is_on(bo, "2.jpg")
    bo.page.goto(ann.page.url.replace("Ann", "Bo"))
    shows(bo, "Ann has this photo open too")
    ann.drag((0.1, 0.9), (0.2, 0.9))
    saved(bo, 1)
    expect(bo.page.get_by_label("Undo")).to_be_disabled()
    bo.drag((0.5, 0.9), (0.6, 0.9))
    saved(ann, 2)
    tap(ann, "Undo")
    saved(bo, 1)
    assert store.label(1).in_force[0].points[0] == pytest.approx((0.5, 0.9), abs=0.01)


def test_an_approved_or_deleted_photo_is_not_changed_by_accident(visit, store, add):
    add(2, mask=WATER, approved=True)
    store.set_deleted(2, True, who="crew")
    hand = visit("label?photo=1")
    is_on(hand, "1.jpg")
    hand.tap((0.5, 0.5))
    tap(hand, "Change it")
    hand.tap((0.2, 0.5))
    saved(hand, 1)
    assert statuses(store) == ["draft"]
    tap(hand, "Undo", "Submit")
    shows(hand, "Nothing is waiting")
    rig.wait_for(lambda: statuses(store) == ["approved"])

    hand.page.goto(hand.page.url.split("?")[0] + "?photo=2")
    is_on(hand, "2.jpg")
    expect(hand.page.get_by_role("button", name="Submit")).to_be_disabled()
    tap(hand, "Restore it")
    rig.wait_for(lambda: statuses(store) == ["approved", "approved"])


def double_tap(hand, selector):
    """From inside the page, since a busy machine would stretch the time between real taps."""
    hand.page.locator(selector).first.evaluate(
        """async (button) => {
          button.click();
          await new Promise((resolve) => setTimeout(resolve, 250));
          button.click();
        }"""
    )


def test_a_double_tap_acts_once_and_a_photo_that_is_sent_back_comes_next(visit, store, add):
    add(5)
    hand = visit("label?who=crew")
    page = hand.page
    is_on(hand, "1.jpg")
    double_tap(hand, "[data-do=delete]")
    is_on(hand, "2.jpg")
    double_tap(hand, "[data-do=submit]")
    is_on(hand, "3.jpg")
    rig.wait_for(lambda: statuses(store) == ["submitted", "draft", "draft", "draft"])

    reviewer = visit("review?who=Bo")
    is_on(reviewer, "2.jpg")
    tap(reviewer, "Send back", "Send it back")
    shows(reviewer, "Say what should be changed")
    reviewer.page.get_by_label("Comment").fill("the <b>sky</b> is *missing*")
    tap(reviewer, "Send it back")
    shows(hand, "1 photo sent back by a reviewer will come next")
    tap(hand, "Submit")
    is_on(hand, "2.jpg")
    shows(hand, "Sent back by Bo: the <b>sky</b> is *missing*")

    is_on(reviewer, "3.jpg")
    tap(hand, "Submit")
    rig.wait_for(lambda: statuses(store)[:2] == ["submitted", "submitted"])
    double_tap(reviewer, "[data-do=approve]")
    is_on(reviewer, "2.jpg")
    assert statuses(store) == ["submitted", "approved", "draft", "draft"]
    tap(reviewer, "Correct it myself")
    shows(reviewer, "No edits yet")
    is_on(reviewer, "2.jpg")

    page.locator(".st-key-menu a", has_text="Retrain").click()
    expect(page.get_by_role("link", name="Models")).to_be_visible()
    settle(page)
    page.locator(".st-key-menu a", has_text="Label").click()
    page.get_by_role("link", name="Gallery").click()
    expect(page.get_by_label("Your name")).to_have_value("crew")
    expect(page.get_by_role("button", name="Delete", exact=True)).to_have_count(4)
    settle(page)
    page.get_by_role("button", name="Delete", exact=True).first.dblclick(delay=100)
    rig.wait_for(lambda: len(store.photos(deleted=True)) > 1)
    settle(page)
    assert [photo.id for photo in store.photos(deleted=True)] == [1, 5]


def test_review_swipes_jumps_and_approves_only_what_was_seen(visit, store, add):
    add(6, mask=WATER)
    dabs = [Edit("brush", 0, ((0.2, 0.7),), 0.05), Edit("brush", 0, ((0.7, 0.6),), 0.01)]
    store.add_edits(1, dabs, who="crew")
    store.set_status(1, Status.SUBMITTED, revision=None, who="crew")
    hand = visit("review", (820, 1180))
    is_on(hand, "1.jpg")
    assert hand.page.locator(".stage img").bounding_box()["width"] > 700
    tinted = on_screen(hand)
    hand.drag((0.1, 0.5), (0.5, 0.5))
    rig.wait_for(lambda: np.abs(on_screen(hand) - tinted)[:, 50:300].mean() > 5)
    assert np.array_equal(on_screen(hand)[:, 450:], tinted[:, 450:])
    ((middle_x, _),) = hand.pixels((0.5, 0.5))
    for dab in dabs:
        tap(hand, "Jump to the next change")
        rig.wait_for(lambda: abs(hand.pixels(*dab.points)[0][0] - middle_x) < 10)  # noqa: B023
    shows(hand, "Change 2 of 2")

    tap(hand, "Contact sheet")
    shows(hand, "Approve 6")
    hand.page.get_by_role("checkbox", name="2.jpg").tap()
    store.add_edits(3, dabs, who="a colleague")
    store.set_status(3, Status.SUBMITTED, revision=None, who="a colleague")
    tap(hand, "Approve 5")
    shows(hand, "Someone else has just changed 3.jpg")
    assert [photo.id for photo in store.photos(status=Status.SUBMITTED)] == [2, 3]
    shows(hand, "Approve 1")


def test_200_quick_strokes_over_a_slow_network_are_all_kept_on_their_photos(visit, store, add):
    add(strokes.PHOTOS + 1)
    drawn = strokes.scribble(visit("label"))
    stored = strokes.stored_strokes(store, drawn)
    assert len(stored) == len(drawn) > 200
    assert all(map(strokes.Stroke.matches, drawn, stored, strict=True))
    assert statuses(store).count("draft") == 1
