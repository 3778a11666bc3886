"""A survey as a zip of PNG, JPEG and JSON, named after its content."""

import hashlib
import io
import json
import zipfile
from dataclasses import asdict, replace
from pathlib import Path

import cv2
import numpy as np

from core.classes import Array
from core.errors import InputError
from core.files.archives import refusing_damage
from core.files.atomic import write_atomically
from core.photos import encode_jpeg, encode_png, read_photo
from core.rules import Window
from core.view.aim import View
from core.view.horizon import Horizon
from core.view.landmarks import Landmarks
from core.view.survey import Fixture, FixtureKind, Scenery, Survey

SURVEY_FORMAT = 1
_RECORD = "survey.json"


def save_survey(survey: Survey, folder: Path) -> Survey:
    """Gives it back with its name."""
    content = _packed(survey)
    name = hashlib.sha256(content).hexdigest()[:12]
    write_atomically(folder / f"{name}.zip", content)
    return replace(survey, name=name)


def _packed(survey: Survey) -> bytes:
    view, scenery = survey.view, survey.scenery
    maps = {
        "classes": view.classes,
        "land": view.land,
        "captions": view.captions,
        "housing": view.housing,
    }
    if len(view.landmarks):
        maps["landmarks"] = np.vstack(list(view.landmarks.patches))
    if scenery:
        maps |= {"scenery": scenery.land, "fixtures": scenery.fixture_numbers}
    record = {
        "format": SURVEY_FORMAT,
        "horizon": view.horizon and asdict(view.horizon),
        "landmarks": view.landmarks.places.tolist(),
        "fixtures": [asdict(fixture) for fixture in scenery.fixtures] if scenery else None,
        "photos": len(survey.photos),
    }
    files = {_RECORD: json.dumps(record).encode(), "picture.jpg": encode_jpeg(view.picture)}
    files |= {f"{name}.png": encode_png(each.astype(np.uint8)) for name, each in maps.items()}
    files |= {f"photo-{number}.jpg": photo for number, photo in enumerate(survey.photos)}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return content.getvalue()


def load_survey(path: Path) -> Survey:
    refusal = f"{path}: the survey is missing or damaged; survey again"
    try:
        with refusing_damage(refusal), zipfile.ZipFile(path) as archive:
            return _unpacked(archive, path)
    except OSError as error:
        raise InputError(refusal) from error


def _unpacked(archive: zipfile.ZipFile, path: Path) -> Survey:
    def read_map(name: str) -> Array:
        content = np.frombuffer(archive.read(f"{name}.png"), np.uint8)
        return np.asarray(cv2.imdecode(content, cv2.IMREAD_GRAYSCALE), np.uint8)

    record = json.loads(archive.read(_RECORD))
    if record["format"] != SURVEY_FORMAT:
        raise InputError(f"{path}: survey format {record['format']} needs a newer safelaunch")
    places = np.array(record["landmarks"], int).reshape(-1, 2)
    patches = np.array(np.split(read_map("landmarks"), len(places)) if len(places) else [])
    view = View(
        picture=read_photo(archive.read("picture.jpg"), name=str(path)),
        classes=read_map("classes"),
        land=read_map("land") > 0,
        captions=read_map("captions") > 0,
        housing=read_map("housing") > 0,
        horizon=record["horizon"] and Horizon(**record["horizon"]),
        landmarks=Landmarks(places, patches),
    )
    scenery = None
    if record["fixtures"] is not None:
        fixtures = tuple(
            Fixture(each["number"], FixtureKind(each["kind"]), Window(**each["box"]))
            for each in record["fixtures"]
        )
        scenery = Scenery(read_map("scenery") > 0, read_map("fixtures"), fixtures)
    photos = tuple(archive.read(f"photo-{number}.jpg") for number in range(record["photos"]))
    return Survey(path.stem, view, scenery, photos)


def _recorded_path(folder: Path, source: str) -> Path:
    return folder / f"view-{hashlib.sha256(source.encode()).hexdigest()[:6]}.zip"


def save_recorded_view(survey: Survey, folder: Path, source: str) -> None:
    """The view of a camera that has no survey. It outlasts a restart, as a knock does."""
    write_atomically(_recorded_path(folder, source), _packed(survey))


def recorded_view(folder: Path, source: str) -> Survey | None:
    path = _recorded_path(folder, source)
    return load_survey(path) if path.exists() else None
