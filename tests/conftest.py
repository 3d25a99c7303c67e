import hashlib
import os
from pathlib import Path

import pytest

import phenosieve
from phenosieve.bundle.locate import find_bundle
from phenosieve.example import EXAMPLE_VCF

ROOT = Path(__file__).parent.parent
PACKAGE = Path(phenosieve.__file__).parent


def _test_home():
    """Keeps the user's own bundles out of the tests, and the compiled starter until the code changes."""
    code = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(PACKAGE.rglob("*.py"))))
    return ROOT / "build" / "test-home" / code.hexdigest()[:12]


os.environ["PHENOSIEVE_HOME"] = os.environ.get("PHENOSIEVE_TEST_HOME") or str(_test_home())

# No test may reach AWS: the stack tests replace this closed port with their emulator's.
os.environ.pop("AWS_PROFILE", None)
os.environ.pop("AWS_SESSION_TOKEN", None)
os.environ.update(
    AWS_ACCESS_KEY_ID="testing",
    AWS_SECRET_ACCESS_KEY="testing",
    AWS_DEFAULT_REGION="us-east-1",
    AWS_ENDPOINT_URL="http://127.0.0.1:9",
    AWS_EC2_METADATA_DISABLED="true",
    SAM_CLI_TELEMETRY="0",
)


@pytest.fixture(scope="session")
def starter37():
    return find_bundle(None, "GRCh37")


@pytest.fixture(scope="session")
def starter38():
    return find_bundle(None, "GRCh38")


@pytest.fixture(scope="session")
def miller_vcf():
    return EXAMPLE_VCF


@pytest.fixture(scope="session")
def shared_data():
    data = ROOT.parent / "shared" / "data"
    if not data.is_dir():
        pytest.skip("needs the development data in ../shared/data")
    return data
