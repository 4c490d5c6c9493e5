import pytest
from registries import add
from submissions import NOTES

from cantemist_uima.cases import Registry


@pytest.fixture
def registry(tmp_path):
    with Registry(tmp_path / "registry.db", create=True) as opened:
        add(opened, *NOTES)
        yield opened


@pytest.fixture
def ana(registry):
    return registry.editor("ana")
