"""`label import` and `label export`."""

import getpass
from pathlib import Path
from typing import Annotated

import typer

from console.commands import options, sections
from console.commands.terminal import printable

commands = typer.Typer()
label = typer.Typer(help="Bring photos and labels in, and export them.", no_args_is_help=True)
commands.add_typer(label, name="label", rich_help_panel=sections.TEACHING)


@label.command("import")
def import_(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...")],
    approved: Annotated[
        bool, typer.Option("--approved", help="Labels that come along skip the review.")
    ] = False,
    home: options.HomeOption = None,
) -> None:
    """Import photos, folders and zips, with any labels. Exit 2 if something was left out."""
    from core.checker import LaunchChecker
    from core.site.home import Home
    from labeling.importing import import_paths, summary
    from labeling.intake import Intake
    from labeling.store import LabelStore

    site = Home.locate(home)
    intake = Intake(LabelStore(site), LaunchChecker(site.model_in_use()), getpass.getuser())
    receipts = []
    for receipt in import_paths(intake, paths, approved=approved):
        receipts.append(receipt)
        if receipt.outcome == "error":
            typer.echo(printable(f"error: {receipt.message}"), err=True)
        elif receipt.message:
            typer.echo(printable(f"skipped duplicate {receipt.name}: {receipt.message}"))
    typer.echo(summary(receipts))
    if not receipts:
        typer.echo("error: found no photos", err=True)
    if not receipts or any(receipt.outcome == "error" for receipt in receipts):
        raise typer.Exit(2)


@label.command()
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    full_resolution: Annotated[
        bool, typer.Option("--full-resolution", help="Keep each photo's size, not 512x384.")
    ] = False,
    home: options.HomeOption = None,
) -> None:
    """Export the approved labels as a MaSTr1325 data set."""
    from core.site.home import Home
    from labeling.exporting import export_folder
    from labeling.store import LabelStore

    count = export_folder(LabelStore(Home.locate(home)), folder, full_resolution=full_resolution)
    typer.echo(f"Exported {count} photos with their masks to {folder}")
