"""The settings that the live check runs on: the saved ones, with the command line's on top."""

import logging
from contextlib import suppress
from dataclasses import replace
from typing import Any

from core.errors import InputError
from core.site.home import Home
from core.site.settings import NO_FILE, Settings, SettingsStore
from core.site.survey_file import recorded_view
from core.view.survey import Survey

log = logging.getLogger(__name__)


class InForce:
    """`overrides` are given on the command line, and hold until settings are next saved here.

    `without_file` are the settings of a home that has saved none.
    """

    def __init__(
        self, home: Home, overrides: dict[str, Any], without_file: Settings | None
    ) -> None:
        self.store, self.revision = SettingsStore(home), NO_FILE
        self.error: str | None = None
        self._home, self._overrides, self._without_file = home, dict(overrides), without_file
        self._saved: Settings | None = None
        if not self.reload():
            self._use(self.store.last_good(), None)  # So that Set up has a picture to show.

    def reload(self) -> bool:
        """From the file. If that fails, the old ones stay, and `error` says why."""
        try:
            saved = self._read()
            source = self._overrides.get("source", saved.source)
            self._use(saved, saved.survey or recorded_view(self._home.surveys, source))
        except Exception as error:  # Whatever it is, the old settings must not pass for the new.
            if not isinstance(error, InputError | OSError):
                log.exception("the settings could not be read")
            self.error = str(error) or type(error).__name__
            return False
        self.error = None
        if self.revision != NO_FILE:
            with suppress(OSError):  # A full disk must not stop the verdict.
                self.store.keep_as_good(saved)
        return True

    def save(self, settings: Settings, *, revision: str) -> None:
        """They are in force from the next `reload`."""
        self.store.save(settings, revision=revision)
        self._overrides = {}

    def overridden(self) -> list[str]:
        """The saved settings that the command line replaces."""
        is_saved = self.revision != NO_FILE
        changed = (n for n, value in self._overrides.items() if value != getattr(self._saved, n))
        return list(changed) if is_saved else []

    def _read(self) -> Settings:
        had_file = self.revision != NO_FILE
        self.revision = self.store.revision()
        if self.revision == NO_FILE and had_file:
            raise InputError(f"{self._home.settings}: the file is gone")
        saved, self.revision = self.store.load()
        return (self._without_file or saved) if self.revision == NO_FILE else saved

    def _use(self, saved: Settings, survey: Survey | None) -> None:
        # The command line's corridor was filled in from the saved one. After a new survey, it
        # would keep the old horizon.
        if self._saved and saved.corridor != self._saved.corridor:
            self._overrides = {n: v for n, v in self._overrides.items() if n != "corridor"}
        self._saved, self.survey = saved, survey
        self.settings = replace(saved, **self._overrides)
