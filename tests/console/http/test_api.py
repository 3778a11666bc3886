import json
from pathlib import Path

import pytest
from starlette.responses import HTMLResponse
from starlette.testclient import TestClient

from console.http.api import create_api
from console.site import Site


def test_the_openapi_file_is_current(home):
    kept = json.loads((Path(__file__).parents[3] / "docs/openapi.json").read_text())
    served = create_api(Site(home)).openapi()
    assert kept["paths"].keys() == served["paths"].keys()
    for name in ("LiveVerdict", "PhotoVerdict", "Obstacle", "Reason"):
        one, other = (each["components"]["schemas"][name] for each in (kept, served))
        for part in ("properties", "required", "enum"):
            assert list(one.get(part, ())) == list(other.get(part, ()))


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/api/verdict?heading=90", 422, "takes heading_deg"),
        ("/api/verdict?heading_deg=0&heading_deg=90", 422, "twice"),
        ("/api/verdict?heading_deg=nan", 422, "heading_deg"),
        ("/api/launches?pilot=x", 422, "takes from, to"),
        ("/api/history", 404, "no GET /api/history"),
        ("/api", 404, "no GET /api"),
    ],
)
def test_unknown_parameters_and_paths_are_refused(home, path, status, words):
    api = create_api(Site(home))
    api.mount("/", HTMLResponse("the pages"))
    answer = TestClient(api).get(path)
    assert (answer.status_code, words in answer.text) == (status, True)
