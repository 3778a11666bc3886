import cv2

from console.devtools import rig
from core.classes import OBSTACLE, UNKNOWN, WATER
from labeling.quick_check.moments import Kind, Moments
from labeling.store import LabelStore
from tests.conftest import harbour
from tests.e2e.browsing import expect
from tests.labeling.quick_check.seen import watch


def test_the_console_keeps_a_short_hold(keep, home):
    sea = harbour()

    def draw(time_s):
        rgb = sea.render(time_s).rgb
        return cv2.circle(rgb, (480, 400), 9, (240, 70, 20), cv2.FILLED) if time_s < 2 else rgb

    camera = keep(rig.MjpegCamera(rig.Frames(draw, count=60), fps=10))
    keep(rig.Console(home.root, "--source", camera.url))
    moments = Moments(home)
    hold, *_ = rig.wait_for(lambda: [m for m in moments.all() if m.kind is Kind.HOLD], seconds=180)
    assert hold.box.left < 0.5 < hold.box.right
    assert hold.box.top < 400 / 540 < hold.box.bottom


def test_taps_undo_and_a_lost_link(keep, home, new_page):
    for hour in range(4):
        watch(home, (200 + 100 * hour, 400, 12, 1), at_s=3600.0 * hour)
    console, moments = keep(rig.Console(home.root)), Moments(home)
    page = new_page(820, 1180, has_touch=True)
    page.goto(f"{console.url}/quick-check?who=crew")
    check = page.locator(".quick-check")

    def see(moment_id):
        expect(check).to_have_attribute("data-moment", str(moment_id))
        page.wait_for_timeout(400)

    def saved(*answers):
        rig.wait_for(lambda: tuple(moment.answer for moment in moments.all()[::-1]) == answers)

    see(4)
    nothing = check.get_by_role("button", name="Nothing")
    # A double tap, whose second half comes once the next moment is drawn.
    nothing.evaluate("async button => { button.click(); await null; await null; button.click() }")
    see(3)
    saved("nothing", None, None, None)
    check.get_by_role("button", name="Undo").tap()
    see(4)
    saved(None, None, None, None)
    assert LabelStore(home).photos() == []

    page.route("**/quick-check/*?*", lambda route: route.abort())
    check.get_by_role("button", name="Something").tap()
    see(3)
    nothing.tap()
    see(2)
    expect(check.get_by_role("alert")).to_contain_text("Not saved yet")
    page.unroute_all()
    page.keyboard.press("3")
    see(1)
    page.keyboard.press("2")
    expect(check.get_by_text("No moments are waiting")).to_be_visible()
    expect(check).to_have_attribute("data-unsent", "0")
    saved("something", "nothing", "cannot_tell", "nothing")
    store = LabelStore(home)
    masks = [store.label(photo.id).mask() for photo in store.photos()]
    assert [mask[mask != UNKNOWN].max() for mask in masks] == [OBSTACLE, WATER, WATER]
