"""DynamoDB's batches and transactions, carried through to the end."""

import random
import time
from collections.abc import Iterator, Sequence
from typing import Any

from botocore.exceptions import ClientError

from phenosieve.aws.clients import dynamodb, error_code

Item = dict[str, Any]
Write = dict[str, Any]  # an entry of TransactWriteItems

_GETS_AT_ONCE, _PUTS_AT_ONCE = 100, 25
_LOST_RACE = (
    "ConditionalCheckFailedException",
    "TransactionCanceledException",
    "TransactionConflictException",
)


class BusyError(Exception):
    """Still throttled or contended after backing off."""


def attempts(limit: int = 12) -> Iterator[None]:
    """Loop over this until done; it waits, with jitter, between turns."""
    for attempt in range(limit):
        yield
        time.sleep(random.uniform(0, min(0.05 * 2**attempt, 3)))
    raise BusyError


def get_items(table: str, keys: Sequence[Item]) -> list[Item]:
    """Those that exist, in any order."""
    items: list[Item] = []
    for first in range(0, len(keys), _GETS_AT_ONCE):
        wanted: Any = {table: {"Keys": keys[first : first + _GETS_AT_ONCE], "ConsistentRead": True}}
        for _ in attempts():
            reply = dynamodb().batch_get_item(RequestItems=wanted)
            items += reply["Responses"].get(table, [])
            if not (wanted := reply.get("UnprocessedKeys")):
                break
    return items


def put_items(table: str, items: Sequence[Item]) -> None:
    for first in range(0, len(items), _PUTS_AT_ONCE):
        left: Any = {table: [{"PutRequest": {"Item": item}} for item in items[first : first + _PUTS_AT_ONCE]]}
        for _ in attempts():
            if not (left := dynamodb().batch_write_item(RequestItems=left).get("UnprocessedItems")):
                break


def commit(*writes: Write) -> bool:
    """All of them or none. False when a condition failed or another writer came first."""
    try:
        if len(writes) == 1 and "Update" in writes[0]:
            dynamodb().update_item(**writes[0]["Update"])  # half the price of a transaction
        else:
            dynamodb().transact_write_items(TransactItems=list[Any](writes))
    except ClientError as error:
        if error_code(error) in _LOST_RACE:
            return False
        raise
    return True
