"""Values by sorted key, in compressed shards of neighbouring rows: a look-up reads only those it needs."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.bundle.writer import BundleWriter
from phenosieve.columns import array_table, offsets_of

_ROWS_IN_MEMORY = 1 << 18
_HALF = np.uint64(32)
Rows = tuple[NDArray[np.uint64], NDArray[Any]]


@array_table
class ShardIndex:
    first_key: NDArray[np.uint64]
    offsets: NDArray[np.int64]  # of the shards in the data file
    layout: NDArray[Any]  # no rows; its dtype is that of one inflated shard


def find(bundle: Bundle, name: str, keys: NDArray[np.uint64]) -> tuple[NDArray[np.int64], NDArray[Any]]:
    """The indices of those keys that the table has, and their values."""
    index = bundle.table(ShardIndex, name)
    shard = index.layout.dtype
    order = np.argsort(keys, kind="stable")
    wanted = keys[order]
    holder = np.searchsorted(index.first_key, wanted, side="right") - 1
    needed = holder[np.flatnonzero(np.diff(holder, prepend=-1))]
    found, values = [order[:0]], [np.zeros(0, shard["value"].base)]
    at_once = max(_ROWS_IN_MEMORY // shard["value"].shape[0], 1)
    for batch in (needed[start : start + at_once] for start in range(0, len(needed), at_once)):
        packed = bundle.read_spans(
            f"{name}.shards", index.offsets[batch].tolist(), index.offsets[batch + 1].tolist()
        )
        listed, listed_values = _decoded(np.frombuffer(b"".join(map(isal_zlib.decompress, packed)), shard))
        asked = slice(*np.searchsorted(holder, [batch[0], batch[-1] + 1]))
        row = np.minimum(np.searchsorted(listed, wanted[asked]), len(listed) - 1)
        hit = listed[row] == wanted[asked]
        found.append(order[asked][hit])
        values.append(listed_values[np.divmod(row[hit], listed_values.shape[1])])
    return np.concatenate(found), np.concatenate(values)


def _decoded(shards: NDArray[Any]) -> Rows:
    keys = np.empty((*shards["step"].shape, 2), dtype="<u4")
    keys[..., 0] = shards["spelling"]
    np.cumsum(shards["step"], axis=1, out=keys[..., 1])
    return keys.view("<u8").ravel(), shards["value"]


def write(
    writer: BundleWriter, name: str, rows: Iterable[Rows], value: np.dtype[Any], shard_rows: int
) -> None:
    """`rows` come in batches of any size, in rising order of key throughout."""
    shard = np.dtype(
        [("step", "<u4", shard_rows), ("spelling", "<u4", shard_rows), ("value", value, shard_rows)]
    )
    first_keys, sizes = [np.zeros(0, np.uint64)], [np.zeros(0, np.int64)]
    with writer.path(f"{name}.shards").open("wb") as data:
        for keys, values in _in_whole_shards(rows, shard_rows):
            shards = np.zeros(len(keys), shard)
            shards["step"] = np.diff(keys >> _HALF, axis=1, prepend=np.uint64(0))
            shards["spelling"] = keys.astype(np.uint32)
            shards["value"] = values
            first_keys.append(keys[:, 0].copy())
            sizes.append(np.array([data.write(isal_zlib.compress(one.tobytes(), 2)) for one in shards]))
    writer.put(
        name, ShardIndex(np.concatenate(first_keys), offsets_of(np.concatenate(sizes)), np.zeros(0, shard))
    )


def _in_whole_shards(rows: Iterable[Rows], size: int) -> Iterator[Rows]:
    """As [shards, size]; the last shard is filled up with its last row."""
    left: Rows | None = None
    for keys, values in rows:
        if left is not None:
            keys, values = np.concatenate((left[0], keys)), np.concatenate((left[1], values))
        whole = len(keys) - len(keys) % size
        if whole:
            yield keys[:whole].reshape(-1, size), values[:whole].reshape(-1, size)
        left = keys[whole:], values[whole:]
    if left is not None and len(left[0]):
        padded = np.minimum(np.arange(size), len(left[0]) - 1)[np.newaxis]
        yield left[0][padded], left[1][padded]
