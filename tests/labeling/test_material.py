import pytest

from core.site.home import SHIPPED_MODEL
from labeling.material import Material, Readiness
from models.registry import Registry


@pytest.mark.parametrize(
    ("now", "last", "can_start", "words"),
    [
        (Material(), None, False, "takes 25 more from Quick check, or 12 more labelled whole"),
        (Material(0, 20), None, True, "takes 5 more from Quick check, or 3 more labelled whole"),
        (Material(6, 15), None, True, "There is enough"),
        (Material(40, 24), Material(40, 0), True, "takes 1 more from Quick check"),
        (Material(10, 60), Material(40, 30), True, "There is enough"),
    ],
)
def test_when_there_is_enough(now, last, can_start, words):
    readiness = Readiness(now, last)
    assert readiness.can_start == can_start
    assert words in readiness.words


def test_a_bundle_uses_up_none_of_this_computers_labels(home, intake, tmp_path):
    registry = Registry(home)
    version = registry.add(SHIPPED_MODEL, material={"whole": 3, "partial": 50})
    assert Readiness.of(intake.store, registry).last == Material(3, 50)
    (tmp_path / "bundle.zip").write_bytes(registry.bundle(version.name))
    registry.add_bundle(tmp_path / "bundle.zip")
    assert Readiness.of(intake.store, registry).last is None
