"""What every Lambda handler shares: logs, metrics, and errors that say nothing of the patient."""

import gc

# Each handler imports this module first. Nearly all that the other imports allocate lives as long as the
# function, so looking for cycles in it is time lost.
gc.set_threshold(200_000)

# ruff: noqa: E402
from collections.abc import Callable
from functools import wraps
from typing import Any

from aws_lambda_powertools import Metrics
from aws_lambda_powertools.metrics import MetricUnit
from aws_lambda_powertools.utilities.typing import LambdaContext

from phenosieve.aws.logs import fault_name, log_fault, logger

__all__ = ["Event", "HandlerError", "LambdaContext", "count", "lambda_handler"]

Event = dict[str, Any]
Handler = Callable[[Event, LambdaContext], Any]

_metrics = Metrics(namespace="phenosieve", service="phenosieve")


class HandlerError(Exception):
    """Stands in for an error whose message, which may quote the input, must not reach logs or state."""


def count(status: str) -> None:
    _metrics.add_metric(f"jobs_{status}", MetricUnit.Count, 1)
    _metrics.flush_metrics()


def lambda_handler(handle: Handler) -> Handler:
    @wraps(handle)
    def guarded(event: Event, context: LambdaContext) -> Any:
        logger.clear_state()
        logger.append_keys(request=context.aws_request_id, job=event.get("job"))
        try:
            return handle(event, context)
        except Exception as error:
            log_fault(error)
            fault = fault_name(error)
        raise HandlerError(fault)  # outside `except`, so that the original is not chained to it

    return guarded
