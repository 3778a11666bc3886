import sqlite3
from contextlib import closing
from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import Reason, Verdict
from core.reasons import verdict_of
from core.record.accounts import account, columns
from core.record.events import events, events_csv, outages_and_setups
from core.record.pictures import Pictures
from core.site.journal import Journal, span_of_days
from core.site.states import State
from core.site.sun import Position
from tests.tower import Tower

MIDNIGHT = int(datetime(2025, 6, 2).timestamp())


def state(*reasons, **facts):
    return State(verdict=verdict_of(reasons), reasons=reasons, **facts)


SAFE, BLOCKED, WEAK = state(), state(Reason.OBSTACLE), state(Reason.WEAK_EVIDENCE)
LOST, NIGHT = state(Reason.CAMERA_LOST), state(Reason.TOO_DARK, is_night=True)


def written(journal, start, *spells):
    """Spells are states and their seconds. Gives the period that they fill."""
    states = [each for each, seconds in spells for _ in range(seconds)]
    journal.write({start + n: each for n, each in enumerate(states) if each})
    return start, start + len(states)


@settings(max_examples=25)
@given(
    st.integers(0, 3599),
    st.lists(
        st.tuples(st.sampled_from([SAFE, BLOCKED, WEAK, LOST, NIGHT, None]), st.integers(1, 3000)),
        max_size=8,
    ),
    st.tuples(st.floats(0, 1), st.floats(0, 1)),
)
def test_every_second_is_counted_once(tmp_path_factory, offset_s, spells, shares):
    journal = Journal(tmp_path_factory.mktemp("home") / "journal.sqlite")
    first, last = written(journal, MIDNIGHT + offset_s, (SAFE, 1), *spells)
    start, end = sorted(first + int(share * (last - first)) for share in shares)
    uses = ["safe", *(each.use if each else "down" for each, n in spells for _ in range(n))]
    truth = uses[start - first : end - first]
    assert +account(journal, start, end).seconds == {use: truth.count(use) for use in truth}
    assert sum(event.seconds for event in events(journal, start, end)) == end - start
    outages = [
        [e for e in listed if e.kind in ("outage", "down") and e.seconds >= 60]
        for listed in (events(journal, start, end), outages_and_setups(journal, start, end))
    ]
    assert outages[0] == outages[1]
    for width_s in (30_000, 10**6, 10**7):  # In steps of seconds, hours and days.
        assert columns(journal, first, first + width_s).seconds[1].sum() == uses.count("blocked")


def test_flicker_between_holds_is_one_event(home):
    journal = Journal(home.journal)
    flicker = [(BLOCKED, 1), (WEAK, 1), (state(Reason.STALE), 1)] * 200
    span = written(journal, MIDNIGHT, (SAFE, 9), *flicker, (BLOCKED, 5), (SAFE, 9), (LOST, 60))
    listed = list(events(journal, *span))
    assert [(e.kind, e.use, e.seconds) for e in listed] == [
        ("safe", "safe", 9),
        ("hold", "blocked", 605),
        ("safe", "safe", 9),
        ("outage", "unsure", 60),
    ]
    assert listed[1].telling_second == MIDNIGHT + 611


def test_a_spell_across_midnight_is_on_both_days_and_in_their_csv(home):
    journal = Journal(home.journal)
    written(journal, MIDNIGHT - 3600, (BLOCKED, 3 * 3600))
    for day, seconds in ((date(2025, 6, 1), 3600), (date(2025, 6, 2), 7200)):
        span = span_of_days(day, day)
        assert account(journal, *span).seconds["blocked"] == seconds
        assert b",%d,unsafe,obstacle," % seconds in b"".join(events_csv(events(journal, *span)))


def test_availability_is_of_live_daylight_and_down_counts_against_it(home):
    journal, noon = Journal(home.journal), 1_748_865_600  # In UTC, on 2 June 2025.
    spells = (SAFE, 50), (BLOCKED, 25), (LOST, 15), (None, 10), (NIGHT, 99), (state(live=False), 99)
    summed = account(journal, *written(journal, noon, *spells))
    assert (summed.availability, summed.unsure, summed.not_live_s) == (
        0.75,
        {"camera lost": 15},
        99,
    )
    assert account(journal, noon + 200, noon + 999).availability is None  # Simulator, then down.
    equator = Position(latitude_deg=0, longitude_deg=0)
    midnight = noon + 12 * 3600
    assert account(journal, midnight, midnight + 3600).availability == 0
    assert account(journal, midnight, midnight + 3600, equator).availability is None


def test_night_hides_neither_a_dead_camera_nor_darkness_by_day():
    assert state(Reason.CAMERA_LOST, is_night=True).words == "camera lost"
    assert state(Reason.TOO_DARK).words == "too dark"
    assert state(Reason.WEAK_EVIDENCE, Reason.STATIC, is_night=True).words == "night"


FIRST_SCHEMA = """
PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; PRAGMA user_version = 1;
CREATE TABLE setups (id INTEGER PRIMARY KEY, settings TEXT UNIQUE NOT NULL);
CREATE TABLE periods (id INTEGER PRIMARY KEY AUTOINCREMENT, started, ended, verdict, reasons, live,
    model, setup);
CREATE TABLE snapshots (period INTEGER PRIMARY KEY, frame BLOB, overlay BLOB);
CREATE TABLE days (day TEXT, live INTEGER, verdict TEXT, seconds REAL NOT NULL);
INSERT INTO setups VALUES (1, '{"threshold": 5}');
INSERT INTO days VALUES ('2025-05-20', 1, 'safe', 30000), ('2025-05-20', 1, 'unsafe', 600),
    ('2025-06-01', 1, 'safe', 100), ('2025-06-02', 1, 'safe', 99.8),
    ('2025-06-02', 1, 'unsafe', 0.2), ('2025-06-02', 0, 'unsure', 300);
"""


@pytest.fixture
def first_format(home):
    home.root.mkdir()
    periods = [
        (-100, 50.1, "safe", "", 1),
        (50.1, 50.3, "unsafe", "obstacle", 1),
        (50.3, 100, "safe", "", 1),
        (200, 500, "unsure", "fog weak_evidence", 0),
    ]
    with closing(sqlite3.connect(home.journal)) as db, db:
        db.executescript(FIRST_SCHEMA)
        for number, (started, ended, *rest) in enumerate(periods, 11):
            row = [number, MIDNIGHT + started, MIDNIGHT + ended, *rest]
            db.execute("INSERT INTO periods VALUES (?, ?, ?, ?, ?, ?, 'old', 1)", row)
            db.execute(
                "INSERT INTO snapshots VALUES (?, ?, ?)", [number, b"%d" % number, bytes(10**5)]
            )


def test_a_journal_of_the_first_format_opens_whole(home, first_format):
    for journal in (Journal(home.journal), Journal(home.journal)):
        listed = list(events(journal, MIDNIGHT - 100, MIDNIGHT + 500))
        assert [(e.use, e.seconds) for e in listed] == [
            ("safe", 150),
            ("blocked", 1),
            ("safe", 49),
            ("down", 100),
            ("unsure", 300),
        ]
        assert listed[-1].first == State(
            verdict=Verdict.UNSURE,
            reasons=(Reason.FOG, Reason.WEAK_EVIDENCE),
            live=False,
            model="old",
            settings='{"threshold": 5}',
        )
        # The cap had left only the totals of this day. They stay, and no times are made up.
        day = span_of_days(date(2025, 5, 20), date(2025, 5, 20))
        assert account(journal, *day).seconds == {"safe": 30000, "blocked": 600, "down": 55800}
        assert [event for event in events(journal, *day) if event.kind != "down"] == []
    pictures = Pictures(home)
    stills = [pictures.at(MIDNIGHT + second) for second in (0, 50, 60, 150, 300)]
    assert [still and still.jpeg for still in stills] == [b"11", b"12", b"13", None, b"14"]


def test_the_first_formats_snapshots_stay_until_the_cap_needs_their_room(
    home, first_format, monkeypatch
):
    tower = Tower(home, monkeypatch, journal_cap_mb=1)
    tower.save()
    assert tower.recorder.pictures.at(MIDNIGHT)
    (home.pictures / "1").mkdir(parents=True)
    (home.pictures / "1/1-2.zip").write_bytes(bytes(990_000))
    tower = Tower(home, monkeypatch, journal_cap_mb=1)
    tower.save()
    assert tower.recorder.pictures.at(MIDNIGHT) is None
    assert (home.pictures / "1/1-2.zip").exists()
    assert Journal(home.journal).state_at(MIDNIGHT).verdict == "safe"
