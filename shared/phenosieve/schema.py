"""Base of the pydantic models."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Immutable, and strict about unknown fields so that a mistyped option is never ignored."""

    # Validators are built on first use: a command pays only for the models that it touches.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
