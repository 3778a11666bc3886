import stat
from dataclasses import replace

import pytest

from console.alerts.contacts import change_contacts, load_contacts
from core.errors import InputError

SECRET = "tgram://123:hunter2/45"


def test_they_are_saved_privately_and_apart_from_the_settings(home):
    change_contacts(home, lambda saved: replace(saved, addresses={"Jourtelefon å": SECRET}))
    assert load_contacts(home).addresses == {"Jourtelefon å": SECRET}
    assert "hunter2" not in repr(load_contacts(home))
    assert stat.S_IMODE(home.alerts.stat().st_mode) == 0o600
    assert not home.settings.exists()


def test_the_first_format_opens(home):
    home.root.mkdir()
    text = f'\ufeffformat = 1\r\nfault_after_s = 30\r\n[addresses]\r\nDuty = "{SECRET}"\r\n'
    home.alerts.write_bytes(text.encode())
    assert load_contacts(home).patience.fault_s == 30


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f'addresses = ["{SECRET}"]', "addresses"),
        (f'[addresses]\n"{SECRET}" = "Duty"', "may not be an address"),
        (f'"{SECRET}" = 1', "alerts.toml"),
        (f"heartbeat = {SECRET}", "not valid TOML"),
        (f'heartbeat = "{SECRET}"', "must be a web address"),
        ("fault_after_s = 0", "must be between"),
        ("", "is empty"),
        ("format = 2", "format"),
    ],
)
def test_an_error_names_its_cause_and_no_address(home, text, cause):
    home.root.mkdir()
    home.alerts.write_text(text)
    with pytest.raises(InputError, match=cause) as error:
        change_contacts(home, lambda saved: saved)
    assert "hunter2" not in str(error.value)
    assert home.alerts.read_text() == text
