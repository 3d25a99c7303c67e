from functools import partial

from phenosieve.bundle.locate import find_bundle
from phenosieve.case.request import CaseRequest
from phenosieve.pipeline.local import run_case
from phenosieve.pipeline.workspace import Workspace
from phenosieve.service import questions
from phenosieve.store import FolderStore
from tests.support.vcfs import FIRST, MILLER_TERMS, record, vcf_text


def test_why_does_not_read_a_vcf_too_large_for_a_request(starter37, tmp_path, monkeypatch):
    (tmp_path / "in.vcf").write_text(vcf_text([record(FIRST)]))
    case = CaseRequest(vcf=[str(tmp_path / "in.vcf")], hpo=MILLER_TERMS, assembly="GRCh37")
    run_case(case, tmp_path / "out", starter37.root, threads=1)
    results = FolderStore(tmp_path / "out")
    space = Workspace(FolderStore(tmp_path), results, results, partial(find_bundle, starter37.root))
    assert "too large" not in questions.explain(space, "DHODH").text
    monkeypatch.setattr(questions, "MAX_REREAD_BYTES", 10)
    answer = questions.explain(space, "DHODH")
    assert "too large" in answer.text and [fate["pos"] for fate in answer.details["fates"]] == [FIRST[1]]
