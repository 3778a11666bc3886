import re

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="needs the dev extra").expect


def settle(page):
    app = page.get_by_test_id("stApp")
    for _ in range(2):  # One run can ask for another.
        page.wait_for_timeout(400)
        expect(app).to_have_attribute("data-test-script-state", "notRunning")


def press(page, name):
    page.get_by_role("button", name=re.compile(rf"^\W*{name}")).first.click()
    settle(page)
