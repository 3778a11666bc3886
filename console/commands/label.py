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
OPENINGS = {
    "error": "error",
    "duplicate": "skipped duplicate",
    "labelled": "note on the label of",
    "left out": "left out",
    "note": "note",
}


@label.command("import")
def import_(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...")],
    approved: Annotated[
        bool, typer.Option("--approved", help="Labels that come along skip the review.")
    ] = False,
    answer: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=CHOICE", help="Answer a question, such as jetty=obstacle."),
    ] = None,
    home: options.HomeOption = None,
) -> None:
    """Import photos, folders and zips, with any labels. Exit 2 if one could not be used."""
    from core.checker import LaunchChecker
    from core.site.home import Home
    from core.site.settings import SettingsStore
    from labeling.importing import import_paths, summary
    from labeling.intake import Intake
    from labeling.store import LabelStore

    answers = dict(map(_key_and_choice, answer or []))
    site = Home.locate(home)
    checker, survey = LaunchChecker(site.model_in_use()), SettingsStore(site).load()[0].survey
    intake = Intake(LabelStore(site), checker, getpass.getuser(), survey)
    receipts = []
    for receipt in import_paths(intake, paths, approved=approved, answers=answers):
        receipts.append(receipt)
        if receipt.message:
            line = f"{OPENINGS[receipt.outcome]} {receipt.name}".strip()
            typer.echo(printable(f"{line}: {receipt.message}"), err=receipt.outcome == "error")
    typer.echo(summary(receipts))
    outcomes = {receipt.outcome for receipt in receipts}
    if outcomes <= {"left out", "note"}:
        typer.echo("error: found no photos", err=True)
    if outcomes <= {"left out", "note"} or "error" in outcomes:
        raise typer.Exit(2)


def _key_and_choice(answer: str) -> tuple[str, str]:
    key, _, choice = answer.rpartition("=")
    if not key:
        raise typer.BadParameter(f"{answer!r} should be KEY=CHOICE", param_hint="--answer")
    return key, choice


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
