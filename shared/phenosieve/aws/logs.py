"""Logs that hold no patient data: ids, counts and places in the code, and never an error's message."""

import traceback

from aws_lambda_powertools import Logger

from phenosieve.aws.clients import error_code

logger = Logger(service="phenosieve")


def fault_name(error: BaseException) -> str:
    """The error's class and, from an AWS service, its code."""
    code = error_code(error)
    return type(error).__name__ + (f" ({code})" if code else "")


def log_fault(error: BaseException) -> None:
    places = [f"{at.filename}:{at.lineno} in {at.name}" for at in traceback.extract_tb(error.__traceback__)]
    logger.error("Failed", extra={"fault": fault_name(error), "places": places})
