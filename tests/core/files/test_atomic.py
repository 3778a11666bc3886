import errno
import os
from dataclasses import replace

import pytest

from core.site.settings import SettingsStore


def apply(home):
    settings, revision = SettingsStore(home).load()
    SettingsStore(home).save(replace(settings, threshold=settings.threshold + 1), revision=revision)


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EROFS])
def test_a_full_or_read_only_disk_keeps_the_old_settings(home, monkeypatch, number):
    apply(home)

    def fail(descriptor):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match=os.strerror(number)):
        apply(home)
    assert SettingsStore(home).load()[0].threshold == 1
    assert not list(home.root.rglob("*.part"))
