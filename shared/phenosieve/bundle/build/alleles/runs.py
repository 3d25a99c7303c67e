"""Sorts allele tables of any size: sorted runs on disk, merged a stretch of the genome at a time."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.writer import BundleWriter
from phenosieve.variants import shards
from phenosieve.variants.alleles import Alleles
from phenosieve.variants.keys import allele_keys, digests, is_hashed

_SAMPLED_EVERY = 1 << 12
_MERGED_AT_ONCE = 1 << 21
_LAST_KEY = np.iinfo(np.uint64).max


@dataclass(frozen=True)
class Entries:
    """Rows of a table, in any order. Each array has the fields `key` and `value`."""

    short: NDArray[Any]
    long: NDArray[Any]  # its value has the fields `digest` and `value`

    def __len__(self) -> int:
        return len(self.short) + len(self.long)

    @classmethod
    def of_keys(cls, keys: NDArray[np.uint64], values: NDArray[Any]) -> "Entries":
        return cls(_rows(keys, values), _rows(keys[:0], np.zeros(0, _long_value(values.dtype))))

    @classmethod
    def of(cls, alleles: Alleles, values: NDArray[Any]) -> "Entries":
        keys = allele_keys(alleles)
        long = is_hashed(keys)
        confirmed = np.zeros(int(long.sum()), _long_value(values.dtype))
        confirmed["digest"], confirmed["value"] = digests(alleles[long]), values[long]
        return cls(_rows(keys[~long], values[~long]), _rows(keys[long], confirmed))


def _long_value(value: np.dtype[Any]) -> np.dtype[Any]:
    return np.dtype([("digest", "<u8"), ("value", value)])


def _rows(keys: NDArray[np.uint64], values: NDArray[Any]) -> NDArray[Any]:
    rows = np.empty(len(keys), [("key", "<u8"), ("value", values.dtype)])
    rows["key"], rows["value"] = keys, values
    return rows


def save_run(folder: Path, parts: Sequence[Entries]) -> None:
    """As one more run in `folder`."""
    run = folder / f"{len(list(folder.iterdir())):06}"
    run.mkdir()
    for name in ("short", "long"):
        rows = np.concatenate([getattr(part, name) for part in parts])
        np.save(run / f"{name}.npy", rows.take(np.argsort(rows["key"], kind="stable")))


def write_table(
    writer: BundleWriter, table: str, runs: Sequence[Path], shard_rows: int, common_from: int | None = None
) -> None:
    """Values of `common_from` or more go in a small part of their own, which settles most look-ups."""
    for name in ("short", "long"):
        files = [run / f"{name}.npy" for run in runs]
        value = _opened(files[0]).dtype["value"]
        split = name == "short" and common_from is not None
        for part in ("common", "short") if split else (name,):
            rows = _merged(files)
            if split:
                rows = _where_common(rows, common_from or 0, part == "common")
            shards.write(writer, f"alleles/{table}/{part}", rows, value, shard_rows)


def _where_common(rows: Iterator[shards.Rows], least: int, wanted: bool) -> Iterator[shards.Rows]:
    for keys, values in rows:
        kept = (values >= least) == wanted
        yield keys[kept], values[kept]


def _opened(file: Path) -> NDArray[Any]:
    return np.asarray(np.load(file, mmap_mode="r"))


def _merged(files: Sequence[Path]) -> Iterator[shards.Rows]:
    # Files are opened only while needed: there can be more of them than a process may hold open.
    samples = {
        file: np.append(keys[::_SAMPLED_EVERY], keys[-1:])
        for file in files
        if len(keys := _opened(file)["key"])
    }
    if not samples:
        return
    bounds = np.sort(np.concatenate(list(samples.values())))[:: _MERGED_AT_ONCE // _SAMPLED_EVERY]
    for low, high in pairwise([*bounds, np.uint64(_LAST_KEY)]):
        inside = [
            _between(file, low, high) for file, keys in samples.items() if keys[0] < high and keys[-1] >= low
        ]
        if inside:
            yield _highest_of_each_key(
                *(np.concatenate([rows[field] for rows in inside]) for field in ("key", "value"))
            )


def _between(file: Path, low: np.uint64, high: np.uint64) -> NDArray[Any]:
    rows = _opened(file)
    return rows[bisect_left(rows["key"], low) : bisect_left(rows["key"], high)].copy()


def _highest_of_each_key(keys: NDArray[np.uint64], values: NDArray[Any]) -> shards.Rows:
    if (keys[1:] > keys[:-1]).all():
        return keys, values
    order = np.argsort(keys, kind="stable")
    keys, values = keys[order], values[order]
    is_last = np.append(keys[1:] != keys[:-1], True)
    repeated = np.flatnonzero(~is_last | np.roll(~is_last, 1))
    by_value = repeated[np.argsort(values[repeated], kind="stable")]
    values[repeated] = values[by_value[np.argsort(keys[by_value], kind="stable")]]
    return keys[is_last], values[is_last]
