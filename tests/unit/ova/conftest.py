import pytest

from tests.support import ova_world


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    return ova_world.build(tmp_path_factory.mktemp("world"), ova_world.files())
