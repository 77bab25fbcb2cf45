import pytest
from samples import LEVEL

import schema_decode as sd


@pytest.fixture(autouse=True)
def no_schemas_of_the_user(monkeypatch, tmp_path):
    monkeypatch.delenv("DECODE_PATH", raising=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))


@pytest.fixture
def level():
    return sd.load(LEVEL)
