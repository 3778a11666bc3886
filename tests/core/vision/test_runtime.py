import json
import shutil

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
