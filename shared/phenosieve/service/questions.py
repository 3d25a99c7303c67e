"""What is answered on the spot. The engine is imported only when a question needs it."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from phenosieve.case.request import CaseRequest
from phenosieve.errors import InputError
from phenosieve.pipeline.workspace import Workspace
from phenosieve.results.files import RESULT_FILE
from phenosieve.results.model import Result
from phenosieve.service.checks import files_named
from phenosieve.service.messages import Hit, Hits, WhyAnswer
from phenosieve.store import FolderStore

MAX_REREAD_BYTES = 200 * 10**6  # API Gateway waits 29 seconds


def read_result(space: Workspace) -> Result:
    return Result.model_validate_json(space.results.read(RESULT_FILE))


def find_terms(space: Workspace, text: str, limit: int) -> Hits:
    from phenosieve.phenotype.search import search_terms

    found = search_terms(space.open_bundle(None), text, limit)
    return Hits(hits=[Hit.model_validate(hit, from_attributes=True) for hit in found])


def find_diseases(space: Workspace, text: str, limit: int) -> Hits:
    from phenosieve.phenotype.search import search_diseases

    found = search_diseases(space.open_bundle(None), text, limit)
    return Hits(hits=[Hit.model_validate(hit, from_attributes=True) for hit in found])


def explain(space: Workspace, query: str) -> WhyAnswer:
    from phenosieve.pipeline.why import why

    answer = why(space, query, MAX_REREAD_BYTES)
    return WhyAnswer(text=answer.text(), details=answer.model_dump(mode="json"))


def rank_by_phenotype(space: Workspace, case: CaseRequest) -> Result:
    from phenosieve.pipeline.merge import merge
    from phenosieve.pipeline.score import score
    from phenosieve.pipeline.similarity import similarity
    from phenosieve.pipeline.split import split

    if files_named(case):
        raise InputError("This ranks by phenotype alone: create a job to rank a VCF.", field="vcf")
    with TemporaryDirectory() as folder:
        scratch = FolderStore(Path(folder))
        space = replace(space, inputs=scratch, work=scratch, results=scratch)
        plan = split(space, case)
        similarity(space, plan)
        score(space, plan)
        return merge(space, plan)
