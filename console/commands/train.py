"""`retrain`, `train`, `average`, `compare` and `models`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from console.commands import options, sections
from console.commands.terminal import prepare_to_train, progress_bars
from core.errors import InputError
from core.files.spreadsheet import markdown_table

if TYPE_CHECKING:
    from models.training.base_model import BaseModel

commands = typer.Typer()
models = typer.Typer(help="List, swap and carry model versions.", no_args_is_help=True)
commands.add_typer(models, name="models", rich_help_panel=sections.TEACHING)

BASE_STEPS = 12_000
NETWORKS = "lookout (ours), thesis-a to thesis-f, unet or segnet."
Minutes = Annotated[float, typer.Option(min=0.01, metavar="M")]
Steps = Annotated[int | None, typer.Option(min=1, help="End here if sooner, for a repeatable run.")]
PublicData = Annotated[Path, typer.Argument(help="The public data: see docs/model-card.md.")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="Run it again to carry on from here.")]


def _known(architecture: str) -> str:
    from models.registry import ARCHITECTURES

    name = architecture if len(architecture) > 1 else f"thesis-{architecture}"
    if name not in ARCHITECTURES:
        raise InputError(f"there is no architecture {architecture!r}; choose {NETWORKS}")
    return name


@commands.command(rich_help_panel=sections.TEACHING)
def retrain(
    minutes: Minutes = 10,
    data: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="More labelled photos.")
    ] = None,
    architecture: Annotated[str, typer.Option(help=NETWORKS)] = "lookout",
    steps: Steps = None,
    seed: options.SeedOption = 0,
    home: options.HomeOption = None,
) -> None:
    """Learn from the labels, behind the gate. Exit 0 promoted, 1 refused, 2 error."""
    prepare_to_train()
    from console import retraining
    from core.site.home import Home
    from models.evaluation.report import Report
    from models.registry import Registry

    request = retraining.Request(minutes, data or (), _known(architecture), seed, steps)
    site = Home.locate(home)
    with progress_bars() as report:
        status = retraining.retrain(site, request, report)
    typer.echo(status.message)
    if status.version:
        registry = Registry(site)
        told = Report.of(registry.version(status.version).gate)
        table = markdown_table([measure.row() for measure in told.measures])
        in_use = f"In use: {registry.in_use()}. New: {status.version}."
        typer.echo("\n".join([*told.refusals, "", table, "", in_use, *told.next_steps]))
    raise typer.Exit({"promoted": 0, "refused": 1}.get(status.state, 2))


@commands.command(rich_help_panel=sections.DEVELOPING)
def train(
    data: PublicData,
    out: Out,
    start: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A model to start from.")
    ] = None,
    steps: Annotated[
        int, typer.Option(min=1, help="For the first look. The others follow.")
    ] = BASE_STEPS,
    minutes: Annotated[
        float | None, typer.Option(min=0.01, metavar="M", help="End sooner, after this long.")
    ] = None,
    part: Annotated[
        list[str] | None, typer.Option(help="Only first-look, second-look or clarity.")
    ] = None,
    seed: options.SeedOption = 0,
) -> None:
    """Train the base model on the public data, and score it on cameras held out from that."""
    prepare_to_train()
    from models.training.base_model import SHARES, BaseModel
    from models.training.loop import Budget

    if unknown := set(part or ()) - set(SHARES):
        raise InputError(f"there is no part {unknown.pop()!r}; choose from {', '.join(SHARES)}")
    with progress_bars() as report:
        model = BaseModel(data, out, start, Budget(steps, minutes or math.inf), seed, report)
        for name in part or SHARES:
            model.train(name)
    if not part:
        _validate(model)


@commands.command(rich_help_panel=sections.DEVELOPING)
def average(
    data: PublicData,
    runs: Annotated[list[Path], typer.Argument(help="Model folders from one chain of `train`.")],
    out: Annotated[Path, typer.Option(metavar="DIR")],
) -> None:
    """Make one first look from the mean of several runs' weights, and score it as `train` does."""
    prepare_to_train()
    from models.training.base_model import BaseModel
    from models.training.loop import Budget

    with progress_bars() as report:
        model = BaseModel(data, out, None, Budget(), 0, report)
        model.average(runs)
    _validate(model)


def _validate(model: BaseModel) -> None:
    from core.checker import LaunchChecker
    from data.formats.cases import read_cases
    from data.sets.validation import write_validation_set
    from models.evaluation.scoring import score

    cases_file = write_validation_set(model.data, model.cutouts, model.scratch / "validation")
    for name, rate in score(LaunchChecker(model.out), read_cases(cases_file)).rates.items():
        typer.echo(f"validation {name.replace('_', ' ')}: {rate}")


@commands.command(rich_help_panel=sections.DEVELOPING)
def compare(
    data: Annotated[
        Path, typer.Argument(help="Labelled photos to train the published networks on.")
    ],
    test: Annotated[Path, typer.Argument(help="A cases file or a labelled folder.")],
    out: Out,
    minutes: Minutes = 30,
    architecture: Annotated[list[str] | None, typer.Option(help=f"Only these: {NETWORKS}")] = None,
) -> None:
    """Train each published network for some minutes, and compare it with ours."""
    prepare_to_train()
    from core.files.atomic import write_atomically
    from data.formats.pairs import find_pairs
    from models.evaluation.comparison import compare_networks, plot
    from models.registry import ARCHITECTURES

    names = [_known(name) for name in architecture or ARCHITECTURES]
    with progress_bars() as report:
        rows = list(
            compare_networks(names, find_pairs(data), test, out=out, minutes=minutes, report=report)
        )
    text = f"{markdown_table(rows)}\n\nEach published network trained for {minutes:g} minutes.\n"
    write_atomically(out / "comparison.md", text.encode())
    write_atomically(out / "comparison.html", plot(rows).to_html().encode())
    typer.echo(f"{text}The plot is {out / 'comparison.html'}")


@models.command("list")
def list_(home: options.HomeOption = None) -> None:
    """Every version, with its data and its scores on held-out photos."""
    from core.site.home import Home
    from models.registry import Registry

    typer.echo(markdown_table(Registry(Home.locate(home)).summary()))


@models.command()
def use(
    version: str,
    force: Annotated[bool, typer.Option("--force", help="Even if the gate refused it.")] = False,
    home: options.HomeOption = None,
) -> None:
    """Put a version to use, or roll back to one. A running console follows."""
    from core.site.home import Home
    from models.registry import Registry

    Registry(Home.locate(home)).use(version, force=force)
    typer.echo(f"{version} is in use.")


@models.command()
def export(
    file: Path,
    version: Annotated[str | None, typer.Option(help="Default: the one in use.")] = None,
    home: options.HomeOption = None,
) -> None:
    """Write a bundle, to carry a model to another computer."""
    from core.files.atomic import write_atomically
    from core.site.home import Home
    from models.registry import Registry

    if file.exists():
        raise InputError(f"{file} is there already; choose another name")
    registry = Registry(Home.locate(home))
    write_atomically(file, registry.bundle(version or registry.in_use()))
    typer.echo(f"Wrote {file}")


@models.command("import")
def import_(file: Path, home: options.HomeOption = None) -> None:
    """Add the model in a bundle, and put it to use if it passed its gate."""
    from core.site.home import Home
    from models.registry import Registry

    registry = Registry(Home.locate(home))
    version = registry.add_bundle(file)
    registry.use(version.name)
    typer.echo(f"{version.name} is in use.")
