"""The report as one HTML file that needs nothing else."""

import threading
import time
from datetime import date
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

import jinja2

from console.report.facts import accounts_by_row, happenings
from core.checker import LaunchChecker
from core.reasons import Reason
from core.record.accounts import account, within_record
from core.record.launches import Launches, time_of
from core.record.wording import duration
from core.site.home import Home
from core.site.journal import Journal, local_time, span_of_days
from core.site.settings import Settings
from core.site.states import Use
from flight.proof import prove

MOST_ROWS = 500  # Of one table.
_proving = threading.Lock()  # Reports that are asked for together share one proof.


def report_page(
    home: Home, first: date, last: date, *, settings: Settings, checker: LaunchChecker
) -> str:
    """`settings` and `checker` are those in force, which the proof is about."""
    journal, launches = Journal(home.journal), Launches(home)
    start, end = span_of_days(first, last)
    found, launch_ids = happenings(journal, start, end), launches.ids(start, end)
    longest = sorted(found.outages, key=lambda outage: -outage.seconds)[:MOST_ROWS]
    with _proving:
        proof = _proof(settings, checker)
    return _template().render(
        first=first,
        last=last,
        site=settings.mqtt.site if settings.mqtt else None,
        made=time.time(),
        version=version("safelaunch"),
        recorded=within_record(journal, start, end),
        uses=list(Use),
        total=account(journal, start, end, settings.position),
        rows=accounts_by_row(journal, start, end, settings.position),
        has_position=settings.position is not None,
        outage_count=len(found.outages),
        outages=sorted(longest, key=lambda outage: outage.started),
        launch_count=len(launch_ids),
        launches=[(time_of(each), launches.listed(each)) for each in launch_ids[:MOST_ROWS][::-1]],
        found=found,
        proof=proof,
    )


@lru_cache(maxsize=1)  # It takes some sixty checks.
def _proof(settings: Settings, checker: LaunchChecker) -> list[str]:
    return prove(checker, settings).sentences() if settings.survey else []


def _template() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    environment.filters |= {
        "duration": duration,
        "when": lambda moment: f"{local_time(moment):%Y-%m-%d %H:%M:%S}",
        "share": _share,
        "words": lambda reason: Reason(reason).words,
    }
    return environment.get_template("report.html")


def _share(share: float | None) -> str:
    """Rounded down, so that 100% means all."""
    return "none" if share is None else f"{int(share * 1000 + 1e-9) / 10:g}%"
