"""Tables of arrays check their arguments as any dataclass does."""

import pytest

from phenosieve.scoring.model import Hypotheses


@pytest.mark.parametrize(
    ("values", "named"), [((), {}), ((1, 2, 3, 4), {}), ((1,), {"gene": 2}), ((1,), {"genotype": 2})]
)
def test_a_missing_extra_repeated_or_misspelt_column_is_refused(values, named):
    with pytest.raises(TypeError, match="gene, genotypes, candidates"):
        Hypotheses(*values, **named)
