"""Score a model as a site would use it: on surveyed corridors, and on video."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.camera.footage import Footage
from core.checker import LaunchChecker
from core.live.replay import Tally, replay
from core.photos import read_photo
from core.site.settings import Settings
from core.surveying import look_at, survey_of, view_of
from core.view.survey import Survey
from core.vision.first_look import FINE_PX
from data.formats.cases import Case, Spell, SurveyPhoto

SETTLING_S = 3.0  # At the start of a clip, while the console would be starting too.


def survey_sites(checker: LaunchChecker, photos: Sequence[SurveyPhoto]) -> dict[str, Survey]:
    by_site: dict[str, list[SurveyPhoto]] = defaultdict(list)
    for photo in photos:
        by_site[photo.site].append(photo)
    surveys = {}
    for site, own in by_site.items():
        frames = ((each.image.name, read_photo(each.image, side_px=FINE_PX)) for each in own)
        seen = look_at(checker, frames)
        surveys[site] = survey_of(seen, view_of(seen), own[0].corridor)
    return surveys


def with_surveys(
    cases: Sequence[Case], surveys: dict[str, Survey], home: Survey | None
) -> list[Case]:
    """Each case has its own window or camera, so the home's survey serves only where it fits."""
    optional = home and replace(home, is_optional=True)
    return [replace(case, survey=surveys.get(case.site, optional)) for case in cases]


def score_spells(
    checker: LaunchChecker, spells: Sequence[Spell], *, threshold: int = 0
) -> Iterator[tuple[Spell, float]]:
    """Each with the share of its time that is safe."""
    for spell in spells:
        frames, tally = Footage.at(spell.clip).frames(side_px=FINE_PX), Tally()
        for moment in replay(checker, Settings(window=spell.window, threshold=threshold), frames):
            if moment.time_s >= SETTLING_S:
                tally.add(moment.time_s, moment.result.reasons)
        yield spell, tally.finish()["safe_share"]
