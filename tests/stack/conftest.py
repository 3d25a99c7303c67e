import time

import pytest

from tests.support.cloud import log_lines
from tests.support.deployed import deployed


@pytest.fixture(scope="session")
def deployment(starter37, tmp_path_factory):
    # Waits pass at a tenth of their length: retries take seconds, and deadlines hours.
    with deployed(starter37, tmp_path_factory.mktemp("faults"), SFN_WAIT_SCALE="0.1") as cloud:
        yield cloud


@pytest.fixture
def cloud(deployment):
    started = int(time.time() * 1000)
    yield deployment
    print(*(line for line in log_lines(started) if '"ERROR"' in line), sep="\n")  # shown if the test failed
    for fault in deployment.faults.iterdir():
        fault.unlink()
