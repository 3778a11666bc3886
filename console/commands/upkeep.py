"""`doctor`, `backup` and `restore`."""

from pathlib import Path
from typing import Annotated

import typer

from console.commands import options, sections
from console.commands.terminal import printable
from core.errors import InputError

commands = typer.Typer()


@commands.command(rich_help_panel=sections.TOWER)
def doctor(home: options.HomeOption = None) -> None:
    """Check settings, model, speed, camera, disk and alerts. Exit 1 if something needs mending."""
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


@commands.command(rich_help_panel=sections.TOWER)
def backup(
    to: Annotated[
        Path, typer.Argument(help="A new zip file, or a folder to put a dated one in.")
    ] = Path(),
    pictures: Annotated[
        bool, typer.Option(help="Include the timeline's pictures. Launches are always included.")
    ] = True,
    home: options.HomeOption = None,
) -> None:
    """Save the whole home folder as one file. The console may be running."""
    from core.site.backup import back_up
    from core.site.home import Home

    path = back_up(Home.locate(home), to, with_pictures=pictures)
    typer.echo(f"Saved {printable(path)} ({path.stat().st_size / 1e6:.1f} MB).")
    typer.echo("It holds the site's passwords, so keep it private.")


@commands.command(rich_help_panel=sections.TOWER)
def restore(
    file: Annotated[Path, typer.Argument(help="A file from `safelaunch backup`.")],
    home: options.HomeOption = None,
) -> None:
    """Put a backup in place of the home folder. What was there is set aside, not deleted."""
    from console.job import Job
    from core.site.home import Home
    from core.site.restore import restore as restore_home

    site = Home.locate(home)
    if site.job.exists() and Job(site).is_running():
        raise InputError("a retraining is running in this home folder; let it end, or cancel it")
    set_aside = restore_home(site, file)
    typer.echo(f"Restored {printable(site.root)}.")
    if set_aside:
        typer.echo(f"What it held is in {printable(set_aside)}. Delete that when all is well.")
