"""Rank the genes of a rare-disease exome or genome by the patient's phenotypes."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from phenosieve.errors import InputError

if TYPE_CHECKING:
    from phenosieve.api import Changes, Result, rank, rerank

# onnxruntime reports usage over the network unless this is set before its import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__version__ = "0.1.0"
__all__ = ["Changes", "InputError", "Result", "__version__", "rank", "rerank"]


def __getattr__(name: str) -> Any:
    """The engine is imported on first use, so that a command or handler loads only its own part."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("phenosieve.api"), name)
