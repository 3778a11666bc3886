import json
from pathlib import Path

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
