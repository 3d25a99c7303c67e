import pytest
from click.testing import CliRunner

from phenosieve.bundle.reader import Bundle
from phenosieve.cli.main import cli
from tests.support import pvp_world


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    return pvp_world.build(tmp_path_factory.mktemp("pvp"))


@pytest.fixture(scope="session")
def trained(world, tmp_path_factory):
    out = tmp_path_factory.mktemp("trained")
    CliRunner().invoke(cli, ["train", "--bundle", str(world.root), "--out", str(out)], catch_exceptions=False)
    return Bundle.open(out)
