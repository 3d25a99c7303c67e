import json
import runpy
from pathlib import Path

import pytest

import phenosieve

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize(
    ("example", "printed"),
    [
        ("rank_exome.py", "1 DHODH AR_COMP_HET 16:72050942 G>A 16:72055110 G>C\n"),
        ("rerank.py", "DHODH from "),
    ],
)
def test_the_examples_run(example, printed, tmp_path, monkeypatch, capsys, starter37):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(ROOT / "examples" / example))
    assert capsys.readouterr().out.startswith(printed)


def test_a_mistyped_option_is_refused():
    with pytest.raises(phenosieve.InputError, match="blind_clinvar"):
        phenosieve.rank(hpo="HP:0001250", blind_clinvarr=True)


def test_the_published_schema_is_current():
    published = json.loads((ROOT / "docs" / "result.schema.json").read_text())
    assert published == phenosieve.Result.model_json_schema(), "run `make schema`"
