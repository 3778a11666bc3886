"""A site's model versions. One small file says which is in use, so a swap is one atomic write."""

import io
import json
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.files.archives import unpack
from core.files.atomic import write_atomically
from core.site.home import SHIPPED, Home
from core.vision.runtime import NETWORK_FILE, RECORD_FILE, WEIGHTS_FILE, ProvenNetwork, read_record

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
        return list(self.record.get("gate", {}).get("refusals", []))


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
        """A row for each version. Scores are on the photos held out from its training."""
        rows = []
        for version in self.versions():
            record = version.record
            scores = record.get("gate", {}).get("after", {})
            counts = {
                k: "{count}/{total}".format(**scores[k]) if scores else ""
                for k in ("miss", "false_hold")
            }
            rows.append(
                {
                    "version": version.name,
                    "state": "in use"
                    if version.name == self.in_use()
                    else "refused"
                    if version.refusals
                    else "",
                    "made": str(record.get("created", ""))[:10],
                    "network": record.get("architecture", ""),
                    "photos": ", ".join(
                        f"{n} {name}" for name, n in record.get("data", {}).items()
                    ),
                    **counts,
                    "water_error": f"{scores['water_error']:.2%}" if scores else "",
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
            return self.add(Path(scratch))
