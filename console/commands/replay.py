"""`replay`."""

import json
import math
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from console.commands import options, sections
from console.commands.terminal import progress_bars
from core.files.spreadsheet import markdown_table

commands = typer.Typer()


@commands.command(rich_help_panel=sections.TOWER)
@options.with_rule_options
def replay(
    given: options.RuleOptions,
    footage: Annotated[Path, typer.Argument(help="A video, or a folder of photos.")],
    fps: Annotated[
        float | None,
        typer.Option(
            min=0.01,
            max=1000,
            metavar="N",
            help="A folder's frames a second (default: 10), or the most to check of a video's.",
        ),
    ] = None,
    as_json: options.JsonOption = False,
    overlay: options.OverlayOption = None,
    model: options.ModelOption = None,
    home: options.HomeOption = None,
) -> None:
    """Show what the live console would have said of recorded footage."""
    from core.batch import Checked
    from core.camera.footage import FOLDER_FPS, Footage
    from core.checker import LaunchChecker
    from core.corridor.looks import finest_look_px
    from core.live import replay as live
    from core.site.home import Home
    from flight.second_opinion import depth_objects

    site, recorded = Home.locate(home), Footage.at(footage)
    settings = given.in_force(site)
    moments = live.replay(
        LaunchChecker(model or site.model_in_use()),
        settings,
        recorded.frames(side_px=finest_look_px(settings.corridor), fps=fps or FOLDER_FPS),
        most_fps=fps or math.inf,
        second_opinion=partial(depth_objects, home=site),
    )
    tally, count = live.Tally(), recorded.count()
    with nullcontext(None) if as_json else progress_bars() as report:
        for moment in moments:
            tally.add(moment.time_s, moment.result.reasons)
            line = Checked(
                footage, moment.result, frame=moment.frame, time_s=round(moment.time_s, 3)
            )
            if report:
                report("Replaying", (moment.frame + 1) / max(count, moment.frame + 1))
            else:
                typer.echo(json.dumps(line.to_json()))
            if overlay:
                line.save_overlay(overlay)
    summary = tally.finish()
    typer.echo(json.dumps(summary) if as_json else markdown_table(list(_rows(summary))))


def _rows(summary: dict[str, Any]) -> Iterator[dict[str, str]]:
    share = f"share of {summary['seconds']:.1f} s"
    yield {"verdict": "safe", share: f"{summary['safe_share']:.1%}", "reason": ""}
    for reason, part in summary["reasons"].items():
        yield {"verdict": reason.meaning.verdict, share: f"{part:.1%}", "reason": reason.words}
