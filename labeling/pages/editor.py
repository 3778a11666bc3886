"""Label: correct the model's pre-label, one photo after another."""

from functools import partial
from pathlib import Path

import streamlit as st

from core.classes import CLASS_NAMES, OBSTACLE, SKY, UNKNOWN, WATER
from core.drawing import CLASS_COLOURS
from core.errors import InputError
from core.photos import encode_jpeg
from labeling.edits import Edit
from labeling.intake import Intake
from labeling.queue import labelling_queue
from labeling.selecting import Selector
from labeling.session import Pen, Session
from labeling.store import Status
from labeling.viewport import Viewport, canvas_points
from widgets.name import who
from widgets.text import errors_shown, notify, plain

TOOLS = {
    "Brush": ("B", "Paint with the chosen class."),
    "Polygon": ("P", "Tap each corner, then the first one again."),
    "Eraser": ("E", "Rub out labels. Fill the rest can then give them a class."),
    "Horizon": ("H", "Tap two points on the horizon: sky above, water below. Obstacles stay."),
    "Select": ("S", "Tap an object to give it the chosen class. Zoom in first if it is small."),
    "Move": ("M", "Tap to zoom in there. Drag to pan."),
}
CLASS_MARKS = {OBSTACLE: "red", WATER: "green", SKY: "violet"}
PANS = {"Left": (-0.4, 0), "Up": (0, -0.4), "Down": (0, 0.4), "Right": (0.4, 0)}
ROOM_SCRIPT = Path(__file__).with_name("canvas.js").read_text("utf-8")

selector = st.cache_resource(show_spinner=False)(Selector)


def editor_page(intake: Intake) -> None:
    session = _session(intake)
    if session is None:
        st.title("Label")
        st.info("Nothing is waiting to be labelled. Add photos, or review what has been submitted.")
        return
    _header(intake, session)
    _tool_buttons()
    frame = st.container(key="canvas-frame", gap=None)
    _edit_buttons(session)
    width_px, opacity, show_doubt = _sliders()
    session.reload()
    with frame:
        _canvas(session, width_px, opacity=opacity, show_doubt=show_doubt)
    if session.notice:
        st.warning(plain(session.notice), icon=":material/group:")


def _session(intake: Intake) -> Session | None:
    """The photo's number is in the address, so a reload or a restart comes back to it."""
    session: Session | None = st.session_state.get("session")
    asked = st.session_state.pop("open_photo", None) or st.query_params.get("photo", "")
    if not str(asked).isdecimal():
        asked = session.label.photo.id if session else _first_waiting(intake)
    if asked is None:
        return None
    st.query_params["photo"] = str(asked)
    if session is None or session.label.photo.id != int(asked):
        try:
            intake.refresh(intake.store.label(int(asked)).photo)
            session = Session(intake.store, intake.store.label(int(asked)), selector())
        except InputError as error:
            st.error(plain(error))
            st.button("Go to the next photo", on_click=_leave, args=(int(asked),))
            st.stop()
        st.session_state.session = session
        st.session_state.opened = st.session_state.get("opened", 0) + 1
    return session


def _first_waiting(intake: Intake) -> int | None:
    waiting = [photo.id for photo in labelling_queue(intake.store)]
    skipped = st.session_state.setdefault("skipped", [])
    order = [n for n in waiting if n not in skipped] or [n for n in skipped if n in waiting]
    st.session_state.waiting = len(waiting)
    return order[0] if order else None


def _leave(photo_id: int) -> None:
    skipped = st.session_state.get("skipped", [])
    st.session_state.skipped = [*(n for n in skipped if n != photo_id), photo_id]
    st.session_state.pop("session", None)
    st.query_params.pop("photo", None)


def _header(intake: Intake, session: Session) -> None:
    photo = session.label.photo
    with st.container(horizontal=True, vertical_alignment="center"):
        waiting = f" · {n} waiting" if (n := st.session_state.get("waiting")) else ""
        flag = " · :red[flagged as wrong]" if photo.flagged else ""
        st.markdown(f"**{plain(photo.name)}** · {photo.status}{flag}{waiting}", width="stretch")
        delete = st.button("Delete", type="tertiary")
        skip = st.button("Skip", shortcut="N")
        submit = st.button("Submit and next", type="primary", shortcut="Enter")
    if photo.status == Status.SENT_BACK:
        event = next(e for e in intake.store.events(photo.id) if e.what == Status.SENT_BACK)
        st.warning(f"Sent back by {plain(event.who)}: {plain(event.comment)}")
    with errors_shown():
        if submit:
            session.submit(who=who())
            notify(f"Submitted {photo.name}.")
        if delete:
            intake.store.set_deleted(photo.id, True, who=who())
            notify(f"Deleted {photo.name}. Restore it in the gallery.")
        if submit or skip or delete:
            _leave(photo.id)
            st.rerun()


def _choose(name: str, value: object) -> None:
    st.session_state[name] = value


def _tool_buttons() -> None:
    choices = [("tool", tool, tool, key) for tool, (key, _) in TOOLS.items()]
    classes = [
        ("value", value, f":{colour}[■] {CLASS_NAMES[value].title()}", str(value + 1))
        for value, colour in CLASS_MARKS.items()
    ]
    with st.container(horizontal=True, gap="xsmall"):
        for name, value, label, key in [*choices, *classes]:
            chosen = st.session_state.setdefault(name, value) == value
            st.button(
                label,
                key=f"{name}-{value}",
                type="primary" if chosen else "secondary",
                shortcut=key,
                on_click=_choose,
                args=(name, value),
            )


def _edit_buttons(session: Session) -> None:
    with st.container(horizontal=True, gap="xsmall"), errors_shown():
        undo, redo = st.button("Undo", shortcut="Z"), st.button("Redo", shortcut="Y")
        fill = st.button(
            "Fill the rest", shortcut="F", help="All that has no label gets the class."
        )
        clear = st.button("Clear all")
        if st.button("Zoom in", shortcut="I"):
            session.view = session.view.zoomed(2)
        if st.button("Zoom out", shortcut="O"):
            session.view = session.view.zoomed(0.5)
        if st.button("Fit", shortcut="0"):
            session.view = Viewport()
        for direction, step in PANS.items():
            if st.button("", key=f"pan-{direction}", shortcut=direction, help=f"Pan {direction}"):
                session.view = session.view.panned(*step)
        if undo or redo:
            session.step(1 if redo else -1, who=who())
        if fill or clear:
            session.generation += 1
            session.add(
                [Edit("fill", st.session_state.value) if fill else Edit("clear")], who=who()
            )


def _sliders() -> tuple[int, float, bool]:
    left, middle, right = st.columns(3, vertical_alignment="center")
    return (
        left.slider("Brush size", 2, 120, 24),
        middle.slider("Overlay opacity", 0.0, 1.0, 0.3, 0.05),
        right.toggle("Dot the model's doubt", value=True),
    )


def _canvas(session: Session, width_px: int, *, opacity: float, show_doubt: bool) -> None:
    from streamlit_drawable_canvas import st_canvas  # It can only be imported inside a page.

    ruler = st.components.v2.component("canvas_room", html="<div></div>", js=ROOM_SCRIPT)
    room = st.session_state.get("room", {}).get("room")
    ruler(key="room", data={"room": room}, on_room_change=lambda: None)
    if not room:
        return
    photo, tool = session.label.photo, st.session_state.tool
    scale = min(room[0] / photo.width, max(360, room[1] - 300) / photo.height)
    canvas_wh = (max(1, round(photo.width * scale)), max(1, round(photo.height * scale)))
    paints = tool in ("Brush", "Eraser")
    value = UNKNOWN if tool == "Eraser" else st.session_state.value
    pen = Pen(tool, value, width_px if paints else 3, session.view, canvas_wh)
    if tool != "Horizon":
        session.horizon_start = None
    # A canvas keeps its shapes as long as its key, so a key must never come back.
    look = (pen, opacity, session.generation, st.session_state.opened)
    if st.session_state.get("canvas_look") != look or _key() not in st.session_state:
        st.session_state.canvas_look = look
        st.session_state.canvas_number = st.session_state.get("canvas_number", 0) + 1
        st.session_state.canvas_taken = 0
    red, green, blue = CLASS_COLOURS[value]
    ink = f"rgba({red}, {green}, {blue}, {max(opacity, 0.2)})"
    st_canvas(
        fill_color=ink,
        stroke_color=ink if paints else "white",
        stroke_width=pen.width_px,
        background_image=encode_jpeg(
            session.picture(canvas_wh, opacity=opacity, show_doubt=show_doubt)
        ),
        width=canvas_wh[0],
        height=canvas_wh[1],
        drawing_mode="polygon" if tool == "Polygon" else "freedraw",
        key=_key(),
        on_change=partial(_take_shapes, session, pen, _key()),
    )
    saved = {0: "No edits yet", 1: "Saved, 1 edit"}.get(
        count := photo.applied, f"Saved, {count} edits"
    )
    st.caption(f"{TOOLS[tool][1]} Zoom {session.view.zoom}×. {saved}.")
    if tool == "Select":
        session.selector.begin_loading()
        st.fragment(_selector_status, run_every=1 if session.selector.is_loading else None)()


def _key() -> str:
    return f"canvas-{st.session_state.get('canvas_number', 0)}"


def _take_shapes(session: Session, pen: Pen, key: str) -> None:
    drawn = st.session_state[key]["drawing"]["raw"]["objects"]
    fresh = drawn[st.session_state.canvas_taken :]
    with errors_shown():
        session.draw(pen, [canvas_points(shape) for shape in fresh], who=who())
        st.session_state.canvas_taken = len(drawn)


def _selector_status() -> None:
    chosen = selector()
    if chosen.is_loading:
        st.status(
            "Loading SAM 2.1 (150 MB the first time). Select works meanwhile.", state="running"
        )
    elif chosen.error:
        st.caption(f"SAM 2.1 could not be loaded, so Select uses GrabCut: {plain(chosen.error)}")
    else:
        st.caption(f"Select uses {chosen.method}.")
