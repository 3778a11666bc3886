import json
import shutil

import numpy as np
import pytest

from core import InputError, LaunchChecker
from core.site.home import SHIPPED_MODEL


def test_a_damaged_model_and_a_wrong_answer_are_refused(tmp_path):
    folder = shutil.copytree(SHIPPED_MODEL, tmp_path / "model")
    record = json.loads((folder / "model.json").read_text())
    record["known_answer"] = [value * 0.7 for value in record["known_answer"]]
    (folder / "model.json").write_text(json.dumps(record))
    with pytest.raises(InputError, match="known-answer"):
        LaunchChecker(folder)
    (folder / "model.onnx").write_bytes((folder / "model.onnx").read_bytes()[:-9])
    with pytest.raises(InputError, match="damaged"):
        LaunchChecker(folder)


@pytest.mark.parametrize("count", [0, 1, 5])
@pytest.mark.parametrize("name", ["first_look", "second_look"], ids=["one at a time", "a batch"])
def test_pictures_get_the_same_answers_together_as_alone(checker, name, count):
    network = getattr(checker, name)
    pictures = list(np.random.default_rng(0).integers(0, 256, (count, 64, 64, 3), np.uint8))
    alone = [network(rgb) for rgb in pictures]
    assert np.array_equal(network.answers_to(pictures), alone)
