"""`doctor` and `benchmark`."""

from typing import Annotated

import typer

from console.commands import options
from core.errors import InputError
from core.files.spreadsheet import markdown_table

commands = typer.Typer()


@commands.command()
def doctor(home: options.HomeOption = None) -> None:
    """Check settings, model, speed, camera and disk. Exit 1 if something needs mending."""
    from console.doctor import examine
    from core.site.home import Home

    is_well = True
    for finding in examine(Home.locate(home)):
        mark = typer.style("MEND", "red") if finding.remedy else typer.style("ok  ", "green")
        typer.echo(f"{mark} {finding.subject:10}{finding.text}")
        if finding.remedy:
            typer.echo(f"{'':15}{finding.remedy}")
            is_well = False
    raise typer.Exit(0 if is_well else 1)


@commands.command()
def benchmark(
    parts: Annotated[
        list[str] | None,
        typer.Argument(
            help="thesis, python, command, http, page, live, fleet, accuracy. Default: all."
        ),
    ] = None,
    large: Annotated[
        bool, typer.Option("--large", help="10,000 files, and a 30-minute live run.")
    ] = False,
) -> None:
    """Time each feature through each interface, on made-up inputs in a scratch folder."""
    from console.benchmark import PARTS, run_part

    if unknown := set(parts or ()) - set(PARTS):
        raise InputError(f"there is no part {unknown.pop()!r}; choose from {', '.join(PARTS)}")
    for part in parts or PARTS:
        try:
            rows = [{part: what, "measured": value} for what, value in run_part(part, large=large)]
            typer.echo(markdown_table(rows) + "\n")
        except InputError as error:
            if parts:
                raise
            typer.echo(f"{part}: left out: {error}\n")
