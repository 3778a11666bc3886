import os
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

from console.devtools import rig
from core import InputError, LaunchChecker
from core.site.home import SHIPPED_MODEL, Home
from data.simulator.dataset import random_view, write_frames
from data.simulator.render import Renderer
from data.simulator.scene import Scene, Vessel
from data.simulator.shapes import MAKERS
from labeling.intake import Intake
from labeling.store import LabelStore
from models.registry import OURS
from tests import shore

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """`make quick` leaves out what needs servers, the real data, a new process or torch."""
    for item in items:
        if "e2e" in item.path.parts or {"shared", "cli", "variant"} & set(item.fixturenames):
            item.add_marker("slow")


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name):
    try:
        return rig.find_program(name)
    except InputError as error:
        unavailable(str(error))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SAFELAUNCH_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("SAFELAUNCH_TOKEN", raising=False)
    return Home(tmp_path / "home")


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("SAFELAUNCH_DATA", "missing")).resolve()
    if not (folder / "test/cases.csv").exists():
        unavailable("needs the real data: point SAFELAUNCH_DATA at it")
    return folder


@pytest.fixture(scope="session")
def checker():
    return LaunchChecker(SHIPPED_MODEL)


def harbour(*things, width_px=960):
    """Open sea with things given as (kind, metres to the right, metres ahead[, speed])."""
    vessels = [Vessel(MAKERS[kind](np.random.default_rng(1)), *place) for kind, *place in things]
    return Renderer(Scene(0, vessels=vessels, far_land=False), width_px=width_px)


@pytest.fixture(scope="session")
def sea():
    return harbour().render().rgb


@pytest.fixture(scope="session")
def boat():
    return harbour(("motorboat", 0, 40)).render().rgb


@pytest.fixture(scope="session")
def site(checker):
    """The settings of the made-up shore, surveyed."""
    return shore.surveyed(checker)


@pytest.fixture
def intake(home, checker):
    return Intake(LabelStore(home), checker, "crew")


@pytest.fixture
def cli(tmp_path):
    def run(*arguments, **options):
        command = [*rig.SAFELAUNCH, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, **options)

    return run


@pytest.fixture
def keep():
    """Closes what it is given when the test ends."""
    with ExitStack() as stack:
        yield lambda thing: stack.enter_context(closing(thing))


@pytest.fixture(scope="session")
def clips():
    return {name: rig.sea_frames(960, boat=name == "boat") for name in ("sea", "boat")}


@pytest.fixture
def camera(keep, clips):
    return keep(rig.MjpegCamera(clips["sea"], fps=10))


@pytest.fixture
def console(keep, home, camera):
    return keep(rig.Console(home.root, "--source", camera.url))


@pytest.fixture(scope="module")
def browser():
    with ExitStack() as stack:
        try:
            opened = stack.enter_context(rig.chromium())
        except InputError as error:
            unavailable(str(error))
        from playwright.sync_api import expect

        expect.set_options(timeout=60_000)
        yield opened


@pytest.fixture
def new_page(browser, keep):
    def make(width=1360, height=1000, **options):
        page = keep(
            browser.new_context(viewport={"width": width, "height": height}, **options)
        ).new_page()
        page.set_default_timeout(60_000)
        return page

    return make


@pytest.fixture(scope="session")
def views():
    return [random_view(seed) for seed in range(14)]


@pytest.fixture(scope="session")
def frames(tmp_path_factory):
    return write_frames(tmp_path_factory.mktemp("frames"), count=8)


@pytest.fixture(scope="session")
def variant(tmp_path_factory, views):
    """Makes a model folder from the shipped weights, with less obstacle or more sky."""

    from models.export.model_folder import export  # Here, since torch takes seconds to load.
    from models.training.candidates import build

    def make(bias=0, *, sky=0):
        network, folder = build(OURS, SHIPPED_MODEL), tmp_path_factory.mktemp("model")
        network.head.bias.data[0] -= bias
        network.head.bias.data[1] -= sky / 2
        network.head.bias.data[2] += sky / 2
        export(network, folder, [view.rgb[128:384, 320:640] for view in views], architecture=OURS)
        return folder

    return make
