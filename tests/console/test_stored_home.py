"""A backup that 0.2.0 made of a home with every store in it. Later releases must open it whole."""

from pathlib import Path

import pytest

from console.alerts.contacts import load_contacts
from console.alerts.faults import Fault
from console.alerts.outbox import Outbox
from core.classes import OBSTACLE, UNKNOWN, WATER
from core.record.launches import Launches
from core.record.pictures import Pictures
from core.site.journal import Journal
from core.site.restore import restore
from core.site.settings import SettingsStore
from flight import trials
from labeling.quick_check.moments import Moments
from labeling.store import LabelStore

STARTED = 1_750_000_000


@pytest.fixture(autouse=True)
def _restored(home):
    restore(home, Path(__file__).parents[1] / "formats/0.2-backup.zip")


def test_settings_and_alerts(home):
    settings, _ = SettingsStore(home).load()
    assert (settings.position.latitude_deg, settings.mqtt.metered) == (57.67, False)
    assert load_contacts(home).addresses == {"Duty": "json://localhost/x"}
    assert list(Outbox(home.waiting_alerts).faults_on) == [Fault.CAMERA_LOST]
    assert trials.pilot_table(trials.stored(home))


def test_history_and_launches(home):
    journal, launches = Journal(home.journal), Launches(home)
    assert [journal.state_at(STARTED + n).verdict for n in (2, 6)] == ["safe", "unsafe"]
    assert Pictures(home).at(STARTED + 2)
    [launch_id] = launches.ids(STARTED, STARTED + 60)
    launch = launches.get(launch_id)
    footage = launches.footage(launch)
    assert (launch["pilot"], launch["clear_to_launch"]) == ("drone 2", True)
    assert "unsafe" in [change["verdict"] for change in footage.verdicts]
    assert footage.mp4()
    assert launches.picture(launch_id)


def test_labels_and_quick_checks(home):
    store = LabelStore(home)
    drawn, answered = (store.label(number).mask() for number in (1, 2))
    assert (drawn[144, 160], drawn[144, 64]) == (OBSTACLE, WATER)  # The second stroke was undone.
    assert (answered != UNKNOWN).sum() == 12 * 12
    assert len(Moments(home).waiting()) == 1
    store.undo(1, "a", who="crew")
    assert store.label(1).photo.status == "approved"
