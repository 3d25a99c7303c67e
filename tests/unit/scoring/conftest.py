import pytest

from phenosieve.training.planting import read_exome


@pytest.fixture(scope="session")
def miller(starter37, miller_vcf):
    return read_exome(miller_vcf, starter37)
