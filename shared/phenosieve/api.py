"""The Python API: `phenosieve.rank` and `phenosieve.rerank`."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from phenosieve.pipeline.changes import Changes
from phenosieve.pipeline.local import run_case
from phenosieve.pipeline.rerank import rerank_case
from phenosieve.pipeline.stated import build_request, stated_fields
from phenosieve.results.model import Result

__all__ = ["Changes", "Result", "rank", "rerank"]

PathLike = str | Path


def rank(
    vcf: PathLike | Sequence[PathLike] | None = None,
    *,
    out: PathLike | None = None,
    bundle: PathLike | None = None,
    threads: int | None = None,
    **options: Any,
) -> Result:
    """Rank one case; `options` are those of `phenosieve rank`, such as `hpo=[...]` or `blind_clinvar=True`.

    The result's files are kept only when `out` is given. Raises `InputError` for bad input.
    """
    request = build_request(vcf=vcf, **options)
    with tempfile.TemporaryDirectory() as scratch:
        return run_case(request, Path(out or scratch), Path(bundle) if bundle else None, threads)


def rerank(
    earlier: PathLike,
    *,
    out: PathLike | None = None,
    bundle: PathLike | None = None,
    threads: int | None = None,
    **options: Any,
) -> tuple[Result, Changes]:
    """Rank the case of the result folder `earlier` again, with `options` in place of its own."""
    changes = stated_fields(**options)
    with tempfile.TemporaryDirectory() as scratch:
        return rerank_case(
            Path(earlier), changes, Path(out or scratch), Path(bundle) if bundle else None, threads
        )
