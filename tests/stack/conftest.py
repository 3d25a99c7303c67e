import pytest

from tests.support.deployed import deployed


@pytest.fixture(scope="session")
def deployment(starter37, tmp_path_factory):
    # Waits pass at a twentieth of their length: retries take a second, and deadlines over an hour.
    with deployed(starter37, tmp_path_factory.mktemp("faults"), SFN_WAIT_SCALE="0.05") as cloud:
        yield cloud


@pytest.fixture
def cloud(deployment):
    yield deployment
    for fault in deployment.faults.iterdir():
        fault.unlink()
