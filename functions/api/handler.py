"""The REST API."""

from typing import Any

from phenosieve.aws.handlers import Event, LambdaContext, lambda_handler

# isort: split
from phenosieve.aws.api import create_app
from phenosieve.aws.jobs.backend import AwsBackend
from phenosieve.aws.stack import own_stack

_app = create_app(AwsBackend(own_stack()))


@lambda_handler
def handle(event: Event, context: LambdaContext) -> dict[str, Any]:
    return _app.resolve(event, context)
