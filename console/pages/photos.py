"""Check photos: a verdict for each photo or clip, under the settings in force."""

from collections import Counter

import streamlit as st

from console.file_checks import SEVERITY, FileCheck, FileChecks, as_csv, as_json_lines
from console.site import Site
from core.judging import LAND_HINT
from core.reasons import Reason, Verdict
from core.site.settings import Settings
from widgets.files import download_button, on_disk
from widgets.lists import one_page_of
from widgets.text import plain

FILES_A_PAGE = 24
OTHER_VIEW = "This is not the surveyed view. Add it again, with 'From another camera' on."
BAR_STYLE = "position: absolute; height: 100%; min-width: 2px"
COLOURS = {Verdict.SAFE: "green", Verdict.UNSAFE: "red", Verdict.UNSURE: "yellow"}
FILLS = {Verdict.SAFE: "#14804a", Verdict.UNSAFE: "#c82424", Verdict.UNSURE: "#f5b41e"}


def photos_page(site: Site) -> None:
    st.title("Check photos")
    engine = site.engine
    is_foreign = st.toggle(
        "From another camera",
        help="Checks the default window, in place of this site's corridor, zones and survey.",
    )
    # A new key empties the box. The results are kept apart from it, so they outlast the page.
    batch = st.session_state.setdefault("photos_batch", 0)
    uploads = st.file_uploader("Photos and clips", accept_multiple_files=True, key=f"files{batch}")
    checks: FileChecks | None = st.session_state.get("file_checks")
    if uploads:
        if checks:
            checks.cancel()
        settings = Settings() if is_foreign else engine.settings
        st.session_state.file_checks = FileChecks(on_disk(uploads), engine.checker, settings)
        st.session_state.are_files_foreign = is_foreign
        st.session_state.photos_batch += 1
        st.rerun()
    if checks is None:
        return
    checks.wait(0.5)  # A few photos need no progress bar.
    if checks.is_running:
        st.fragment(_show_progress, run_every=0.5)(checks)
    else:
        _show_caveats(site, checks, is_foreign=st.session_state.are_files_foreign)
        _show_results(checks.files)


def _show_caveats(site: Site, checks: FileChecks, *, is_foreign: bool) -> None:
    if is_foreign:
        st.caption("These were checked in the default window, as from another camera.")
    are_settings_old = not is_foreign and checks.settings != site.engine.settings
    if are_settings_old or checks.checker is not site.engine.checker:
        st.warning("The settings or the model have changed since. Add the files again.")
    if len(checks.files) < checks.count:
        st.warning(f"It stopped after {len(checks.files)} of {checks.count} files.")


def _show_progress(checks: FileChecks) -> None:
    if not checks.is_running:
        st.rerun()
    done, text = len(checks.files), "Starting"
    if file := checks.current:
        how_far = f", at {file.length_s:.0f} s" if file.length_s else ""
        text = f"{done + 1} of {checks.count}: {plain(file.name)}{how_far}"
    st.progress(min(1.0, done / max(1, checks.count)), text)
    st.button("Stop", on_click=checks.cancel)


def _show_results(files: list[FileCheck]) -> None:
    counts = Counter(file.verdict or "not readable" for file in files)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(", ".join(f"**{count}** {name}" for name, count in counts.items()))
        download_button("Download CSV", lambda: as_csv(files), "results.csv")
        download_button("Download JSON", lambda: as_json_lines(files), "results.jsonl")
    if any(file.worst and file.worst.hint == LAND_HINT for file in files):
        st.info("The default window seems to reach land. Survey the site, or draw one, in Set up.")
    for file in files:
        if file.error:
            st.error(plain(file.error))
    shown = one_page_of([file for file in files if file.verdict], FILES_A_PAGE)
    with st.container(key="cards"):
        for file in shown:
            with st.container(border=True, gap="xsmall"):
                st.fragment(_show_file)(file)


def _show_file(file: FileCheck) -> None:
    assert file.worst
    still, verdict = file.worst, file.worst.verdict
    st.markdown(f":{COLOURS[verdict]}-badge[**{verdict.upper()}**] {plain(file.name)}")
    picture = st.container()
    if len(stills := file.stills) > 1:
        st.html(_timeline(file))
        time_s = st.slider(
            f"The moment of {plain(file.name)}",
            0.0,
            file.length_s,
            still.time_s,
            step=0.01,
            format="%.1f s",
            label_visibility="collapsed",
            key=f"moment-{st.session_state.photos_batch}-{file.name}",
        )
        still = min(stills, key=lambda each: abs(each.time_s - time_s))
        st.caption(_shares(file))
    when = f"At {still.time_s:.1f} s: " if file.length_s else ""
    advice = " ".join(map(_advice, still.reasons)) or "The way is clear."
    picture.image(still.jpeg, when + advice, width="stretch")


def _advice(reason: Reason) -> str:
    return OTHER_VIEW if reason is Reason.CAMERA_MOVED else reason.meaning.advice


def _timeline(file: FileCheck) -> str:
    """A hold of one frame is still wide enough to see, and lies on top."""
    bars = ""
    for start_s, end_s, verdict in sorted(file.spans(), key=lambda span: SEVERITY[span[2]]):
        place = f"left: {start_s / file.length_s:.2%}; right: {1 - end_s / file.length_s:.2%}"
        bars += f'<i style="{BAR_STYLE}; {place}; background: {FILLS[verdict]}"></i>'
    return f'<div class="clip-timeline" style="position: relative; height: 18px">{bars}</div>'


def _shares(file: FileCheck) -> str:
    seconds = dict.fromkeys((verdict for _, verdict in file.changes), 0.0)
    for start_s, end_s, verdict in file.spans():
        seconds[verdict] += end_s - start_s
    return ", ".join(
        f"{verdict} for {total:.1f} s" for verdict, total in seconds.items()
    ).capitalize()
