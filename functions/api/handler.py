"""The REST API."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from phenosieve.aws.api import create_app
from phenosieve.aws.handlers import Event, lambda_handler
from phenosieve.aws.jobs.backend import AwsBackend
from phenosieve.aws.stack import own_stack

_app = create_app(AwsBackend(own_stack()))


@lambda_handler
def handle(event: Event, context: LambdaContext) -> dict[str, Any]:
    return _app.resolve(event, context)
