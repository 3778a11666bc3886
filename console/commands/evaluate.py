"""`evaluate`."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from console.commands import options, sections
from core.files.spreadsheet import markdown_table

if TYPE_CHECKING:
    from data.formats.cases import Spell

commands = typer.Typer()


@commands.command(rich_help_panel=sections.TEACHING)
def evaluate(
    path: Annotated[
        Path, typer.Argument(help="Windows, corridors or spells as CSV, or a labelled folder.")
    ],
    threshold: options.ThresholdOption = None,
    worst: Annotated[
        Path, typer.Option(metavar="FILE", help="The picture of the worst cases.")
    ] = Path("worst-cases.jpg"),
    as_json: options.JsonOption = False,
    model: options.ModelOption = None,
    home: options.HomeOption = None,
) -> None:
    """Score a model: misses, small misses, false holds and IoU."""
    from core.checker import LaunchChecker
    from core.files.atomic import write_atomically
    from core.photos import encode_jpeg
    from core.site.home import Home
    from core.site.settings import SettingsStore
    from data.formats.cases import read_corridor_cases, read_spells
    from data.formats.pairs import Pair
    from data.formats.tables import Table
    from models.evaluation.scoring import draw_worst, load_test_set, score
    from models.evaluation.sites import score_spells, survey_sites, with_surveys

    site, threshold = Home.locate(home), threshold or 0
    checker = LaunchChecker(model or site.model_in_use())
    table = Table(path) if path.is_file() else None
    if table and "clip" in table.header:
        _print_spells(score_spells(checker, read_spells(table), threshold=threshold), as_json)
        return
    if table and "camera_height_m" in table.header:
        cases, photos = read_corridor_cases(table)
        surveys, pairs = survey_sites(checker, photos), list[Pair]()
    else:
        surveys, (cases, pairs) = {}, load_test_set(path)
    cases = with_surveys(cases, surveys, SettingsStore(site).load()[0].survey)
    scores = score(checker, cases, pairs, threshold=threshold)
    if as_json:
        typer.echo(json.dumps(scores.to_json()))
    else:
        for name, value in (scores.rates | scores.pixel_scores).items():
            typer.echo(f"{name.replace('_', ' '):15} {value}")
    if scores.worst(1):
        write_atomically(worst, encode_jpeg(draw_worst(checker, scores, threshold=threshold)))
        typer.echo(f"The worst cases are in {worst}", err=True)


def _print_spells(scored: Iterable[tuple[Spell, float]], as_json: bool) -> None:
    rows = [
        {
            "clip": spell.clip.name,
            "window": str(spell.window),
            "truth": "blocked" if spell.blocked else "clear",
            "safe_share": share,
        }
        for spell, share in scored
    ]
    typer.echo("\n".join(map(json.dumps, rows)) if as_json else markdown_table(rows))
