"""`doctor`."""

import typer

from console.commands import options, sections

commands = typer.Typer()


@commands.command(rich_help_panel=sections.TOWER)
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
