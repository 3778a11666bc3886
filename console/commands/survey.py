"""`survey`."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from console.commands import options, sections
from console.commands.terminal import progress_bars
from core.errors import InputError

if TYPE_CHECKING:
    from core.classes import Rgb
    from core.site.settings import Settings

commands = typer.Typer()


@commands.command(rich_help_panel=sections.TOWER)
@options.with_rule_options
def survey(
    given: options.RuleOptions,
    footage: Annotated[
        list[Path] | None,
        typer.Argument(help="Photos, folders or videos. Default: half a minute of the camera."),
    ] = None,
    source: options.SourceOption = None,
    accept: Annotated[
        list[int] | None,
        typer.Option(metavar="N", help="Take that fixture of the saved survey for scenery."),
    ] = None,
    as_json: options.JsonOption = False,
    overlay: options.OverlayOption = None,
    model: options.ModelOption = None,
    home: options.HomeOption = None,
) -> None:
    """Learn the view, prove it, and save it with the settings."""
    from console.setup import surveys
    from core.camera.sources import normalised
    from core.checker import LaunchChecker
    from core.drawing import draw_survey
    from core.files.atomic import write_atomically
    from core.photos import encode_jpeg
    from core.site.home import Home
    from core.site.settings import SettingsStore
    from flight.proof import prove

    site = Home.locate(home)
    store, checker = SettingsStore(site), LaunchChecker(model or site.model_in_use())
    settings, revision = store.load_for_a_new_survey()
    settings = replace(settings, **given.window_overrides())
    if source is not None:
        settings = replace(settings, source=normalised(source))
    if accept:
        if footage or source is not None or given.corridor_fields():
            raise InputError("--accept is for the saved survey, so give it by itself")
        settings = _accepting(settings, accept)
    elif footage:
        frames = surveys.frames_in(footage)
        settings = surveys.surveyed(site, checker, settings, frames, given.corridor_fields())
    else:
        with progress_bars() as report:
            frames = _from_the_camera(settings, partial(report, "Watching"))
            settings = surveys.surveyed(site, checker, settings, frames, given.corridor_fields())
    store.save(settings, revision=revision)

    assert settings.survey
    proof = prove(checker, settings)
    if overlay:
        picture = encode_jpeg(draw_survey(settings.survey))
        write_atomically(overlay / f"survey-{settings.survey.name}.jpg", picture)
    if as_json:
        typer.echo(json.dumps(surveys.survey_json(settings) | {"proof": proof.to_json()}))
        return
    typer.echo("\n".join(["The survey is saved.", *surveys.findings(settings), *proof.sentences()]))
    for fixture in settings.survey.waiting:
        typer.echo(
            f"{surveys.describe(fixture, settings)}: in the way, it holds. If it is scenery, run "
            f"`safelaunch survey --accept {fixture.number}`."
        )


def _accepting(settings: Settings, numbers: list[int]) -> Settings:
    if not (survey := settings.survey):
        raise InputError("there is no survey yet")
    for number in numbers:
        if not 1 <= number <= len(survey.fixtures):
            raise InputError(f"there is no fixture {number}; the survey has {len(survey.fixtures)}")
        survey = survey.accepting(number)
    return replace(settings, survey=survey)


def _from_the_camera(
    settings: Settings, report: Callable[[float], None]
) -> Iterator[tuple[str, Rgb]]:
    from console.setup.surveys import frames_from
    from core.camera.capture import Capture
    from data.simulator.camera import open_any_camera

    with closing(
        Capture(settings.source, open_any_camera, certificate=settings.certificate)
    ) as capture:
        yield from frames_from(capture.frame_after, report)
