import json

import pytest

from core import InputError
from models.registry import Registry


def test_a_refused_or_damaged_model_is_not_put_to_use(home, variant):
    registry = Registry(home)
    version = registry.add(variant(0.2), gate={"refusals": ["It misses a boat."]})
    with pytest.raises(InputError, match="misses a boat"):
        registry.use(version.name)
    (version.folder / "model.onnx").write_text(json.dumps("nonsense"))
    with pytest.raises(InputError, match="damaged"):
        registry.use(version.name, force=True)
    assert registry.in_use() == "shipped"
