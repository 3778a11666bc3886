"""`report`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from console.commands import options, sections

commands = typer.Typer()


def _day(name: str, meaning: str) -> Any:
    return typer.Option(name, formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help=meaning)


@commands.command(rich_help_panel=sections.TOWER)
def report(
    first: Annotated[datetime | None, _day("--from", "Default: 30 days in all.")] = None,
    last: Annotated[datetime | None, _day("--to", "The last day. Default: today.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Default: report-FROM-TO.html.")
    ] = None,
    home: options.HomeOption = None,
) -> None:
    """Write availability, outages, launches and changes as one page that prints well."""
    from console.report.page import report_page
    from core.checker import LaunchChecker
    from core.errors import InputError
    from core.files.atomic import write_atomically
    from core.site.home import Home
    from core.site.journal import days_or_last_month
    from core.site.settings import SettingsStore

    site = Home.locate(home)
    if not site.journal.exists():
        raise InputError(f"{site.root} has no history; is --home the console's folder?")
    days = days_or_last_month(first.date() if first else None, last.date() if last else None)
    settings, _ = SettingsStore(site).load()
    page = report_page(site, *days, settings=settings, checker=LaunchChecker(site.model_in_use()))
    out = out or Path(f"report-{days[0]}-{days[1]}.html")
    write_atomically(out, page.encode())
    typer.echo(out)
