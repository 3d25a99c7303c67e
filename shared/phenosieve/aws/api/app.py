"""Puts the routes together."""

from aws_lambda_powertools.event_handler import APIGatewayRestResolver

from phenosieve.aws.api.job_routes import add_job_routes
from phenosieve.aws.api.owner import OwnerOf, iam_owner
from phenosieve.aws.api.problems import answer_errors_as_problems
from phenosieve.aws.api.question_routes import add_question_routes
from phenosieve.service.backend import Backend
from phenosieve.service.jobs import Jobs


def create_app(backend: Backend, owner_of: OwnerOf = iam_owner) -> APIGatewayRestResolver:
    """Powertools keeps the current event on a class: resolve one event at a time in a process."""
    app = APIGatewayRestResolver(enable_validation=True, response_validation_error_http_code=500)
    answer_errors_as_problems(app)
    add_job_routes(app, lambda: Jobs(backend, owner_of(app.current_event)))
    add_question_routes(app, backend)
    return app
