import pytest

from console.alerts import courier, outbox
from console.alerts.alarms import End, Start
from console.alerts.faults import Fault
from core.errors import InputError

LOST = Start(Fault.CAMERA_LOST, 0, "")
BOTH = {"A": "a", "B": "b"}
TWO = ["T: The camera is lost", "T: The camera is back"]


@pytest.fixture
def network(monkeypatch):
    """The titles that each address has received. One that is missing from it is down."""
    received = {"a": [], "b": []}

    def send(address, message):
        if address not in received:
            raise InputError("down")
        received[address].append(message.title)

    monkeypatch.setattr(courier, "send", send)
    return received


def opened(path, addresses=BOTH):
    box = outbox.Outbox(path)
    box.address_to(addresses, "T")
    return box


def deliver_all(box):
    for _ in range(4):
        box.deliver()


def test_messages_wait_through_an_outage_and_a_restart_and_none_is_doubled(network, tmp_path):
    del network["b"]
    box = opened(tmp_path / "box")
    box.add(LOST, "T")
    deliver_all(box)
    assert box.problems() == ["Alerts to B are waiting: down."]
    box = opened(tmp_path / "box")
    assert box.faults_on == {Fault.CAMERA_LOST: LOST}
    box.add(End(LOST, 100), "T")
    network["b"] = []
    deliver_all(box)
    assert network == {"a": TWO, "b": TWO}


def test_a_new_address_hears_of_a_fault_that_is_on(network, tmp_path):
    box = opened(tmp_path / "box", {})
    box.add(LOST, "T")
    assert not box.is_anyone_told
    box.address_to({"A": "a"}, "T")
    deliver_all(box)
    assert network["a"] == TWO[:1]
    assert box.is_anyone_told


@pytest.mark.parametrize("name", ["damaged", "damaged/unwritable"])
def test_a_bad_disk_stops_no_message(network, tmp_path, name):
    (tmp_path / "damaged").write_text("{")
    box = opened(tmp_path / name)
    box.add(LOST, "T")
    deliver_all(box)
    assert network["a"] == TWO[:1]
