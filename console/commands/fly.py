"""`rehearse`, `landing`, and `flight` for training and comparing the flight models."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from console.commands import options, sections
from console.commands.terminal import prepare_to_train, progress_bars
from core.files.spreadsheet import markdown_table

if TYPE_CHECKING:
    from flight.training.common import Run

commands = typer.Typer()
flight = typer.Typer(help="Train and compare the flight models.", no_args_is_help=True)
commands.add_typer(flight, name="flight", rich_help_panel=sections.FLIGHT)

Steps = Annotated[int, typer.Option(min=1, help="Training steps for each network.")]
Harbours = Annotated[int, typer.Option(min=1, help="Simulated harbours to record.")]
Folders = Annotated[list[Path] | None, typer.Option(metavar="DIR", help="Your own photos.")]


@commands.command(rich_help_panel=sections.FLIGHT)
def rehearse(
    launches: Annotated[int, typer.Option(min=1, max=100_000)] = 200,
    seed: options.SeedOption = 0,
    as_json: options.JsonOption = False,
    home: options.HomeOption = None,
) -> None:
    """Fly simulated launches with this site's settings, on verdicts from the real model."""
    from core.checker import LaunchChecker
    from core.site.home import Home
    from core.site.settings import SettingsStore
    from flight import rehearsal

    site = Home.locate(home)
    checker, (settings, _) = LaunchChecker(site.model_in_use()), SettingsStore(site).load()
    flown = []
    with progress_bars() as report:
        for launch in rehearsal.rehearse(checker, settings, launches=launches, seed=seed):
            flown.append(launch)
            report("Rehearsing", len(flown) / launches)
    counts = rehearsal.tally(flown)
    conclusion = rehearsal.conclusion(flown)
    text = f"{markdown_table([counts])}\n\n{conclusion}"
    typer.echo(json.dumps(counts | {"conclusion": conclusion}) if as_json else text)


@commands.command(rich_help_panel=sections.FLIGHT)
def landing(
    photo: Path,
    as_json: options.JsonOption = False,
    overlay: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save the tiles here.")
    ] = None,
    home: options.HomeOption = None,
) -> None:
    """Rank places to land in a downward photo."""
    from core.files.archives import free_name
    from core.files.atomic import write_atomically
    from core.photos import encode_jpeg, read_photo
    from core.site.home import Home
    from flight.landing import LONGEST_PX, NO_SPOT, draw_survey, survey

    rgb = read_photo(photo, side_px=LONGEST_PX)
    found = survey(rgb, Home.locate(home))
    if as_json:
        typer.echo(json.dumps({"path": str(photo), **found.to_json()}))
    else:
        typer.echo(markdown_table(found.table()) if found.ranked() else NO_SPOT)
    if overlay:
        path = free_name(overlay / f"{photo.stem}-landing.jpg")
        write_atomically(path, encode_jpeg(draw_survey(rgb, found)))


@contextmanager
def _run(home: Path | None, steps: int, seed: int) -> Iterator[Run]:
    prepare_to_train()
    from core.site.home import Home
    from flight.training.common import Run

    with progress_bars() as report:
        yield (run := Run(Home.locate(home).flight, steps, seed, report))
    typer.echo(f"Saved in {run.folder}, and in use from now on.")


@flight.command()
def train_depth(
    loss: Literal["pix2pix", "thesis"] = "pix2pix",
    steps: Steps = 2500,
    harbours: Harbours = 150,
    seed: options.SeedOption = 0,
    home: options.HomeOption = None,
) -> None:
    """Train the fast and the U-Net depth generator."""
    with _run(home, steps, seed) as run:
        from flight.training.depth import train_generators

        train_generators(run, harbours=harbours, loss=loss)


@flight.command()
def train_pilots(
    steps: Steps = 2500,
    harbours: Harbours = 400,
    seed: options.SeedOption = 0,
    home: options.HomeOption = None,
) -> None:
    """Train the dense, CNN and 3D-CNN imitators on a scripted expert."""
    with _run(home, steps, seed) as run:
        from flight.training.imitation import train_imitators

        train_imitators(run, harbours=harbours)


@flight.command()
def train_landing(
    scenes: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Scenes named by class.")
    ] = None,
    landing: Folders = None,
    not_landing: Folders = None,
    steps: Steps = 8000,
    seed: options.SeedOption = 0,
    home: options.HomeOption = None,
) -> None:
    """Train the two landing networks, and score them on held-out scenes."""
    from core.site.home import Home
    from flight.scenes import find_scenes, score_scenes

    found = find_scenes(scenes, landing or (), not_landing or ())
    with _run(home, steps, seed) as run:
        from flight.training.landing import train_lenet
        from flight.training.things import train_thing_finder

        train_lenet(run, found)
        train_thing_finder(run, found)
    typer.echo(markdown_table([score_scenes(found, Home.locate(home))]))


@flight.command()
def compare(
    flights: Annotated[int, typer.Option(min=1)] = 60, home: options.HomeOption = None
) -> None:
    """Score the depth generators, and fly every pilot through unseen harbours."""
    from core.site.home import Home
    from flight import trials

    site = Home.locate(home)
    with progress_bars() as report:
        results = trials.compare(site, flights=flights, report=report)
    trials.save(results, site)
    for table in (trials.depth_table(results), trials.pilot_table(results)):
        typer.echo(f"{markdown_table(table)}\n")
    typer.echo("The console now plots these, with the confusion matrices, under Flight.")
