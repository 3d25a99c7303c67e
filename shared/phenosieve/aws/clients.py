"""One client for each service, made on first use."""

import threading
from functools import cache
from typing import TYPE_CHECKING, Any, cast

from botocore.config import Config
from botocore.exceptions import ClientError
from botocore.session import Session

if TYPE_CHECKING:
    from mypy_boto3_cloudformation import CloudFormationClient
    from mypy_boto3_dynamodb import DynamoDBClient
    from mypy_boto3_events import EventBridgeClient
    from mypy_boto3_s3 import S3Client
    from mypy_boto3_sns import SNSClient
    from mypy_boto3_sqs import SQSClient
    from mypy_boto3_stepfunctions import SFNClient

PARALLEL_REQUESTS = 16

_CONFIG = Config(
    retries={"mode": "standard", "max_attempts": 6},  # backs off with jitter
    connect_timeout=5,
    max_pool_connections=PARALLEL_REQUESTS,
)
# Presigned addresses must be regional, and of version 4 for a KMS key.
_S3_CONFIG = _CONFIG.merge(Config(signature_version="s3v4", s3={"addressing_style": "virtual"}))
_making = threading.Lock()  # clients may be shared by threads; making them may not


@cache
def session() -> Session:
    """botocore's: boto3 would add its file transfers to every function's start."""
    return Session()


@cache
def _client(service: Any) -> object:
    with _making:
        return session().create_client(service, config=_S3_CONFIG if service == "s3" else _CONFIG)


def forget_clients() -> None:
    """For when the environment now names other credentials or another endpoint."""
    session.cache_clear()
    _client.cache_clear()


def s3() -> "S3Client":
    return cast("S3Client", _client("s3"))


def dynamodb() -> "DynamoDBClient":
    return cast("DynamoDBClient", _client("dynamodb"))


def workflows() -> "SFNClient":
    return cast("SFNClient", _client("stepfunctions"))


def sns() -> "SNSClient":
    return cast("SNSClient", _client("sns"))


def sqs() -> "SQSClient":
    return cast("SQSClient", _client("sqs"))


def events() -> "EventBridgeClient":
    return cast("EventBridgeClient", _client("events"))


def cloudformation() -> "CloudFormationClient":
    return cast("CloudFormationClient", _client("cloudformation"))


def error_code(error: BaseException) -> str | None:
    return error.response.get("Error", {}).get("Code") if isinstance(error, ClientError) else None
