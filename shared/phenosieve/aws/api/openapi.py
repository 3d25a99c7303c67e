"""The API's description. `python -m phenosieve.aws.api.openapi > docs/openapi.json` renews it."""

import json
from typing import Any, cast

from phenosieve import __version__
from phenosieve.aws.api.app import create_app
from phenosieve.aws.api.problems import PROBLEM_JSON
from phenosieve.service.backend import Backend
from phenosieve.service.messages import Problem

_SIGNED = {
    "type": "apiKey",
    "in": "header",
    "name": "Authorization",
    "x-amazon-apigateway-authtype": "awsSigv4",
}
_PROBLEM = {
    "description": "What went wrong, and the field at fault if there is one.",
    "content": {PROBLEM_JSON: {"schema": {"$ref": "#/components/schemas/Problem"}}},
}
_POWERTOOLS_ERRORS = ("HTTPValidationError", "ValidationError", "ResponseValidationError")


def openapi_text() -> str:
    app = create_app(cast(Backend, None))  # describing the routes calls none of them
    document: dict[str, Any] = json.loads(
        app.get_openapi_json_schema(title="phenosieve", version=__version__)
    )
    for path in document["paths"].values():
        for operation in path.values():
            successes = {status: reply for status, reply in operation["responses"].items() if status < "400"}
            operation["responses"] = successes | {"4XX": _PROBLEM, "5XX": _PROBLEM}
    document["paths"]["/jobs/{job}"]["delete"]["responses"]["204"].pop("content", None)
    document["paths"]["/jobs/{job}/result"]["get"]["responses"]["303"] = {"description": "See its download."}
    schemas = {
        name: schema
        for name, schema in document["components"]["schemas"].items()
        if name not in _POWERTOOLS_ERRORS
    }
    document["components"] = {
        "schemas": schemas | {"Problem": Problem.model_json_schema()},
        "securitySchemes": {"iam": _SIGNED},
    }
    return json.dumps(document | {"servers": [{"url": "/v1"}], "security": [{"iam": []}]}, indent=1) + "\n"


if __name__ == "__main__":
    print(openapi_text(), end="")
