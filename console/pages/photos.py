"""Check photos: verdicts and overlays for photos and clips, under the settings in force."""

import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st

from console.site import Site
from core.batch import check_file
from core.drawing import draw_overlay
from core.files.spreadsheet import to_csv
from core.judging import LAND_HINT
from core.photos import encode_jpeg
from widgets.files import download_button, on_disk
from widgets.text import plain

MAX_PICTURES = 60
COLUMNS = ("path", "time_s", "verdict", "reasons", "obstacle_pixels", "error")


@dataclass
class Results:
    rows: list[dict[str, Any]] = field(default_factory=list)
    pictures: list[tuple[str, bytes]] = field(default_factory=list)


def photos_page(site: Site) -> None:
    st.title("Check photos")
    uploads = st.file_uploader("Photos or a clip", accept_multiple_files=True)
    if not uploads:
        return
    job = ([upload.file_id for upload in uploads], site.engine.settings, site.engine.checker)
    if st.session_state.get("checked_job") != job:
        with on_disk(uploads) as folder:
            st.session_state.checked = _check(site, sorted(folder.iterdir()))
        st.session_state.checked_job = job
    results: Results = st.session_state.checked
    counts = Counter(row.get("verdict", "not readable") for row in results.rows)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(", ".join(f"**{count}** {name}" for name, count in counts.items()))
        flat = (row | {"reasons": " ".join(row.get("reasons", ()))} for row in results.rows)
        table = to_csv(COLUMNS, ([row.get(name, "") for name in COLUMNS] for row in flat))
        download_button("Download CSV", lambda: table, "results.csv")
        download_button(
            "Download JSON", lambda: "\n".join(map(json.dumps, results.rows)), "results.jsonl"
        )
    if any(row.get("hint") == LAND_HINT for row in results.rows):
        st.info(plain(LAND_HINT))
    for row in results.rows:
        if "error" in row:
            st.error(plain(row["error"]))
    with st.container(horizontal=True):
        for caption, picture in results.pictures:
            st.image(picture, plain(caption), width=520)
    if len(results.pictures) == MAX_PICTURES:
        st.caption(f"The first {MAX_PICTURES} are shown. The downloads have them all.")


def _check(site: Site, files: list[Path]) -> Results:
    results, progress = Results(), st.progress(0.0)
    for index, file in enumerate(files):
        previous = None
        for checked in check_file(site.engine.checker, file, site.engine.settings, name=file.name):
            results.rows.append(row := checked.to_json())
            if len(results.rows) % 10 == 1:
                progress.progress(index / len(files), f"{len(results.rows)} checked")
            # Of a clip, the frames where the verdict changes.
            if (
                checked.result
                and row["verdict"] != previous
                and len(results.pictures) < MAX_PICTURES
            ):
                previous = row["verdict"]
                when = "" if checked.frame is None else f" at {checked.time_s:.1f} s"
                caption = " ".join([f"{file.name}{when}: {previous}.", *row["advice"]])
                results.pictures.append(
                    (caption, encode_jpeg(draw_overlay(checked.result, banner=True)))
                )
    progress.empty()
    return results
