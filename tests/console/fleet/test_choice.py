from dataclasses import replace

import pytest

from console.fleet.choice import with_kept_secrets
from core.site.settings import Mqtt

TYPED = Mqtt(host="broker.example", site="a", username="a", tls=True)
SAVED = replace(TYPED, password="secret", ca_certificate="PEM")


@pytest.mark.parametrize(
    ("change", "password"),
    [
        ({"site": "b"}, "secret"),
        ({"password": "new"}, "new"),
        ({"host": "other.example"}, None),
        ({"tls": False, "port": 8883}, None),
    ],
)
def test_a_saved_password_is_kept_only_for_the_same_login(change, password):
    assert with_kept_secrets(replace(TYPED, **change), SAVED).password == password
