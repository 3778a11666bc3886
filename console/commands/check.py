"""`check`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from console.commands import options, sections
from console.commands.terminal import printable
from core.reasons import Verdict

if TYPE_CHECKING:
    from core.batch import Checked

commands = typer.Typer()

# The first that applies is the exit status.
_STATUS = {None: 2, Verdict.UNSAFE: 1, Verdict.UNSURE: 3, Verdict.SAFE: 0}
_COLOURS = {Verdict.SAFE: "green", Verdict.UNSAFE: "red", Verdict.UNSURE: "yellow"}


@commands.command(rich_help_panel=sections.TOWER)
@options.with_rule_options
def check(
    given: options.RuleOptions,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...")],
    as_json: options.JsonOption = False,
    overlay: options.OverlayOption = None,
    model: options.ModelOption = None,
    home: options.HomeOption = None,
) -> None:
    """Check photos, folders and videos. Exit 0 all safe, 1 unsafe, 3 unsure, 2 error."""
    from core.batch import check_paths
    from core.checker import LaunchChecker
    from core.site.home import Home

    site = Home.locate(home)
    settings = given.in_force(site)
    checker = LaunchChecker(model or site.model_in_use())
    seen: set[Verdict | None] = set()
    hints: set[str] = set()
    for checked in check_paths(checker, paths, settings, skip=overlay):
        seen.add(checked.result.verdict if checked.result else None)
        if as_json:
            typer.echo(json.dumps(checked.to_json()))
        if not checked.result:
            typer.echo(f"error: {printable(checked.error)}", err=True)
            continue
        if not as_json:
            _print(checked)
        if (hint := checked.result.hint) and hint not in hints:
            hints.add(hint)
            typer.echo(f"hint: {hint}", err=True)
        if overlay:
            checked.save_overlay(overlay)
    raise typer.Exit(next(status for verdict, status in _STATUS.items() if verdict in seen))


def _print(checked: Checked) -> None:
    result = checked.result
    assert result
    parts = [typer.style(f"{result.verdict:6}", _COLOURS[result.verdict]), printable(checked.path)]
    if checked.frame is not None:
        parts.append(f"at {checked.time_s:.2f} s")
    ranges = [o.range_m for o in result.obstacles if o.blocking and o.range_m is not None]
    if result.obstacle_pixels:
        parts.append(
            f"{result.obstacle_pixels} px" + (f" at {min(ranges):.0f} m" if ranges else "")
        )
    typer.echo("  ".join([*parts, *(reason.meaning.advice for reason in result.reasons)]))
