"""An object has arrived in the inbox, or has been deleted from it."""

from phenosieve.aws.handlers import Event, LambdaContext, lambda_handler
from phenosieve.aws.inbox.intake import take_in
from phenosieve.aws.inbox.names import spellings
from phenosieve.aws.stack import own_stack


@lambda_handler
def handle(event: Event, _: LambdaContext) -> None:
    for key in spellings(event["detail"]["object"]["key"]):
        take_in(own_stack(), key)
