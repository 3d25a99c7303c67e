"""Ends and announces a job: as its workflow's last step, when that workflow dies, or at its deadline."""

from phenosieve.aws.handlers import Event, LambdaContext, lambda_handler
from phenosieve.aws.jobs.conclusion import conclude, meet_deadline
from phenosieve.aws.jobs.workflows import Ticket
from phenosieve.aws.stack import own_stack


@lambda_handler
def handle(event: Event, _: LambdaContext) -> None:
    if execution := event.get("detail"):
        ticket = Ticket.model_validate_json(execution["input"])
        conclude(own_stack(), ticket.model_copy(update={"error": execution["status"]}))
    else:
        ticket = Ticket.model_validate(event)
        (conclude if ticket.seconds is None else meet_deadline)(own_stack(), ticket)
