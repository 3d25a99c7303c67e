"""Puts the routes together."""

from typing import Any

from aws_lambda_powertools.event_handler import APIGatewayRestResolver
from pydantic_core import from_json

from phenosieve.aws.api.job_routes import add_job_routes
from phenosieve.aws.api.owner import OwnerOf, iam_owner
from phenosieve.aws.api.problems import answer_errors_as_problems
from phenosieve.aws.api.question_routes import add_question_routes
from phenosieve.errors import InputError
from phenosieve.service.backend import Backend
from phenosieve.service.jobs import Jobs


def create_app(backend: Backend, owner_of: OwnerOf = iam_owner) -> APIGatewayRestResolver:
    """Powertools keeps the current event on a class: resolve one event at a time in a process."""
    app = APIGatewayRestResolver(
        enable_validation=True, response_validation_error_http_code=500, json_body_deserializer=_parse_json
    )
    answer_errors_as_problems(app)
    add_job_routes(app, lambda: Jobs(backend, owner_of(app.current_event)))
    add_question_routes(app, backend)
    return app


def _parse_json(text: str) -> Any:
    """Unlike `json.loads`, this refuses NaN, half characters and bottomless nesting."""
    try:
        return from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise InputError(f"The body is not JSON: {error}.") from error
