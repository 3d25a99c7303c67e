import pytest

from tests.support.serving import serving_locally


@pytest.fixture
def site(tmp_path):
    with serving_locally(tmp_path) as started:
        yield started
