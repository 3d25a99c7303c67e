"""Base of the pydantic models."""

from threading import RLock
from typing import Any, get_args

from pydantic import BaseModel, ConfigDict

_building = RLock()


class Record(BaseModel):
    """Immutable, and strict about unknown fields so that a mistyped option is never ignored."""

    # Validators are built on first use: a command pays only for the models that it touches.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def model_rebuild(cls, **how: Any) -> bool | None:
        with _building:  # pydantic's own is not safe for threads that meet a model at once
            return super().model_rebuild(**how)


def build_validators(annotation: Any) -> None:
    """Ahead of their use. Inner models come first, so that the outer ones reuse their schemas."""
    for inner in get_args(annotation):
        build_validators(inner)
    if isinstance(annotation, type) and issubclass(annotation, Record):
        for field in annotation.model_fields.values():
            build_validators(field.annotation)
        annotation.model_rebuild()
