"""`benchmark`."""

from typing import Annotated

import typer

from console.commands import sections
from core.errors import InputError
from core.files.spreadsheet import markdown_table

commands = typer.Typer()


@commands.command(rich_help_panel=sections.DEVELOPING)
def benchmark(
    parts: Annotated[
        list[str] | None,
        typer.Argument(help="Those in docs/benchmarks.md. Default: all."),
    ] = None,
    large: Annotated[
        bool, typer.Option("--large", help="10,000 files, and a 30-minute live run.")
    ] = False,
) -> None:
    """Time each feature through each interface, in a scratch folder."""
    from console.devtools.benchmark import PARTS, run_part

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
