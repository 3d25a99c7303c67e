"""Every error as problem+json."""

from http import HTTPStatus
from typing import Any

from aws_lambda_powertools.event_handler import APIGatewayRestResolver, Response
from aws_lambda_powertools.event_handler.exceptions import ServiceError
from aws_lambda_powertools.event_handler.middlewares import NextMiddleware
from aws_lambda_powertools.event_handler.openapi.exceptions import (
    RequestUnsupportedContentType,
    RequestValidationError,
)

from phenosieve.aws.logs import log_fault
from phenosieve.errors import InputError
from phenosieve.service.errors import ConflictError, NotFoundError, UnavailableError
from phenosieve.service.messages import Problem

PROBLEM_JSON = "application/problem+json"
MAX_BODY_BYTES = 2 * 2**20


def problem(status: int, detail: str, field: str | None = None) -> Response[str]:
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, field=field)
    return Response(status, PROBLEM_JSON, body.model_dump_json(exclude_none=True))


def answer_errors_as_problems(app: APIGatewayRestResolver) -> None:
    app.use([_limit_size])
    app.exception_handler(Exception)(as_problem)
    app.not_found(lambda _: _no_route(app))


def as_problem(error: Exception) -> Response[str]:
    match error:
        case InputError():
            return problem(422, str(error), error.field)
        case RequestValidationError():
            return _invalid(error)
        case RequestUnsupportedContentType():
            return problem(415, "Send application/json.")
        case NotFoundError():
            return problem(404, str(error))
        case ConflictError():
            return problem(409, str(error))
        case UnavailableError():
            return problem(503, str(error))
        case ServiceError():
            return problem(error.status_code, str(error.msg))
    log_fault(error)
    return problem(500, "The service failed. The request is safe to repeat with the same idempotency key.")


def _invalid(error: RequestValidationError) -> Response[str]:
    faults = [(".".join(map(str, fault["loc"][1:])), fault["msg"]) for fault in error.errors()]
    lines = (f"{field or 'The body'}: {message}." for field, message in faults[:20])
    return problem(422, "\n".join(lines), faults[0][0] or None)


def _no_route(app: APIGatewayRestResolver) -> Response[str]:
    routes = (*app._static_routes, *app._dynamic_routes)
    allowed = sorted({route.method for route in routes if route.rule.match(app.current_event.path)})
    if not allowed:
        return problem(404, "There is no such route.")
    response = problem(405, "The route does not take this method.")
    response.headers["Allow"] = ", ".join(allowed)
    return response


def _limit_size(app: APIGatewayRestResolver, proceed: NextMiddleware) -> Response[Any]:
    if len(app.current_event.body or "") > MAX_BODY_BYTES:
        return problem(413, f"A request's body has at most {MAX_BODY_BYTES // 2**20} MiB.")
    return proceed(app)
