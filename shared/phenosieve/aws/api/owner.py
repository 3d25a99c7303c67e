"""Whose request it is."""

from collections.abc import Callable

from aws_lambda_powertools.event_handler.exceptions import ForbiddenError
from aws_lambda_powertools.utilities.data_classes.common import BaseProxyEvent

OwnerOf = Callable[[BaseProxyEvent], str]


def iam_owner(event: BaseProxyEvent) -> str:
    context = event["requestContext"]
    caller = (context.get("identity") or {}).get("userArn")
    if not caller:
        raise ForbiddenError("The request is not signed by an IAM principal.")
    return owner_of_principal(caller, context.get("accountId"))


def owner_of_principal(arn: str, home_account: str | None) -> str:
    """The name of the IAM user or role, without the session, which the caller picks and which ends."""
    account, resource = arn.split(":", 5)[4:]
    match resource.split("/"):
        case ["assumed-role", name, _] | ["user" | "role", *_, name]:
            pass
        case other:
            # No user or role has a colon in its name, so these cannot pass for one.
            name = ":".join([*other, ""])
    return name if account == home_account else f"{account}:{name}"
