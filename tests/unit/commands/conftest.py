import csv
import gzip

import pytest
from click.testing import CliRunner

from phenosieve.cli.main import cli
from phenosieve.example import EXAMPLE_TERMS


@pytest.fixture(scope="session")
def terms():
    return ",".join(EXAMPLE_TERMS)


@pytest.fixture(scope="session")
def small_exome(miller_vcf):
    """The text of every twentieth record of the example, and of all around DHODH."""
    lines = gzip.decompress(miller_vcf.read_bytes()).decode().splitlines(keepends=True)
    return "".join(line for n, line in enumerate(lines) if n % 20 == 0 or line.startswith(("#", "16\t7205")))


@pytest.fixture
def vcf(small_exome, tmp_path, starter37):
    path = tmp_path / "child.vcf"
    path.write_text(small_exome)
    return path


@pytest.fixture(scope="session")
def run():
    def invoke(*arguments, **options):
        return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False, **options)

    return invoke


@pytest.fixture(scope="session")
def rows():
    def read(path):
        with path.open(newline="") as lines:
            return list(csv.DictReader(lines, delimiter="\t"))

    return read
