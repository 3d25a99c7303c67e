"""The routes that need no job."""

from typing import Annotated

from aws_lambda_powertools.event_handler import APIGatewayRestResolver
from aws_lambda_powertools.event_handler.openapi.params import Query

from phenosieve.case.request import CaseRequest
from phenosieve.results.model import Result
from phenosieve.service import questions
from phenosieve.service.backend import Backend
from phenosieve.service.messages import Hits

Text = Annotated[str, Query(min_length=1, max_length=200, description="Part of a name, or an id.")]
Limit = Annotated[int, Query(ge=1, le=100)]


def add_question_routes(app: APIGatewayRestResolver, backend: Backend) -> None:
    @app.get("/terms", summary="Search HPO terms")
    def search_terms(q: Text, limit: Limit = 10) -> Hits:
        return questions.find_terms(backend.workspace(None), q, limit)

    @app.get("/diseases", summary="Search diseases")
    def search_diseases(q: Text, limit: Limit = 10) -> Hits:
        return questions.find_diseases(backend.workspace(None), q, limit)

    @app.post("/rank", summary="Rank genes by phenotype alone, at once; nothing is kept")
    def rank_by_phenotype(case: CaseRequest) -> Result:
        return questions.rank_by_phenotype(backend.workspace(None), case)
