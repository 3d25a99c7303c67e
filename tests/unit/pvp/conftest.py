import pytest

from tests.support import pvp_world


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    return pvp_world.build(tmp_path_factory.mktemp("pvp"))
