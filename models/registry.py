"""A site's model versions. One small file says which is in use, so a swap is one atomic write."""

import io
import json
import tempfile
import zipfile
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.files.archives import unpack
from core.files.atomic import write_atomically
from core.site.home import SHIPPED, Home
from core.vision.runtime import NETWORK_FILE, RECORD_FILE, WEIGHTS_FILE, ProvenNetwork, read_record
from models.evaluation.counts import COUNTS, count_of

OURS = "lookout"
ARCHITECTURES = (OURS, *(f"thesis-{letter}" for letter in "abcdef"), "unet", "segnet")
_FILES = (NETWORK_FILE, WEIGHTS_FILE, RECORD_FILE)  # The record last: it makes a folder a version.


@dataclass(frozen=True)
class Version:
    name: str
    folder: Path
    record: dict[str, Any]

    @property
    def refusals(self) -> list[str]:
        return list(self.gate.get("refusals", []))

    @property
    def gate(self) -> dict[str, Any]:
        return dict(self.record.get("gate", {}))

    @property
    def made(self) -> str:
        """In local time."""
        try:
            return f"{datetime.fromisoformat(self.record['created']).astimezone():%Y-%m-%d %H:%M}"
        except KeyError, TypeError, ValueError:
            return "an unknown day"

    @property
    def title(self) -> str:
        return "the shipped model" if self.name == SHIPPED else f"the model of {self.made}"


class Registry:
    def __init__(self, home: Home) -> None:
        self._home = home

    def versions(self) -> list[Version]:
        """Newest first, then the shipped one. A damaged record is shown as such."""
        names = [path.parent.name for path in self._home.models.glob(f"*/{RECORD_FILE}")]
        found = []
        for name in [*names, SHIPPED]:
            folder = self._home.model_folder(name)
            try:
                record = read_record(folder)
            except InputError as error:
                record = {"gate": {"refusals": [str(error)]}}
            found.append(Version(name, folder, record))
        return sorted(
            found, key=lambda v: (v.name != SHIPPED, str(v.record.get("created"))), reverse=True
        )

    def version(self, name: str) -> Version:
        versions = {version.name: version for version in self.versions()}
        if name not in versions:
            raise InputError(f"there is no model {name!r}; there are: {', '.join(versions)}")
        return versions[name]

    def in_use(self) -> str:
        return self._home.model_in_use().name

    def summary(self) -> list[dict[str, str]]:
        """A row for each version, with its scores in the newest test that it took part in."""
        versions, in_use, rows = self.versions(), self.in_use(), []
        for version in versions:
            state = "refused" if version.refusals else ""
            scores = _newest_scores(version, versions)
            rows.append(
                {
                    "Version": version.name,
                    "State": "in use" if version.name == in_use else state,
                    "Made": version.made,
                    "Network": version.record.get("architecture", ""),
                    "Learned from": _learned_from(version),
                    **{name: _count_in(scores, kinds) for name, kinds in COUNTS.items()},
                }
            )
        return rows

    def add(self, folder: Path, **facts: Any) -> Version:
        name = ProvenNetwork(folder).version
        record = json.dumps(read_record(folder) | facts).encode()
        for file in _FILES:
            content = record if file == RECORD_FILE else (folder / file).read_bytes()
            write_atomically(self._home.model_folder(name) / file, content)
        return self.version(name)

    def use(self, name: str, *, force: bool = False) -> None:
        version = self.version(name)
        if version.refusals and not force:
            raise InputError(f"the gate refused {name}: {' '.join(version.refusals)}")
        ProvenNetwork(version.folder)
        write_atomically(self._home.model_pointer, name.encode())

    def bundle(self, name: str) -> bytes:
        folder, content = self.version(name).folder, io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in _FILES:
                archive.write(folder / file, file)
        return content.getvalue()

    def add_bundle(self, path: Path) -> Version:
        """It must pass its known-answer check on this CPU. It is not put to use."""
        with tempfile.TemporaryDirectory() as scratch:
            for error in unpack(path, Path(scratch), name=path.name):
                raise error
            if missing := [file for file in _FILES if not Path(scratch, file).exists()]:
                raise InputError(f"{path.name}: not a model bundle: it lacks {', '.join(missing)}")
            return self.add(Path(scratch), imported=True)


def _newest_scores(version: Version, newest_first: list[Version]) -> dict[str, Any] | None:
    """The gate scores both the candidate and the model that it would replace."""
    for other in newest_first:
        if other.record.get("parent") == version.name and "before" in other.gate:
            return dict(other.gate["before"])
        if other is version and "after" in other.gate:
            return dict(other.gate["after"])
    return None


def _count_in(scores: dict[str, Any] | None, kinds: tuple[str, ...]) -> str:
    return "{} of {}".format(*count_of(scores, kinds)) if scores else "not tested here"


def _learned_from(version: Version) -> str:
    counts = version.record.get("data", {})
    if version.name == SHIPPED:
        return f"{sum(counts.values()):,} public pictures"
    return ", ".join(f"{count} {name} pictures" for name, count in counts.items())
