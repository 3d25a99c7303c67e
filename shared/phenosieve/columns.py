"""Frozen dataclasses of NumPy arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import MISSING, FrozenInstanceError, dataclass, fields
from itertools import chain, pairwise
from typing import Any, Self, TypeVar, dataclass_transform

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Strings = NDArray[np.object_]
Rows = NDArray[np.integer] | NDArray[np.bool_] | slice
_ASCII = 128
_LETTERS = np.array(list(map(chr, range(256))), dtype=object)
_SLAB_ROWS, _SLAB_BYTES = 5_000, 8 << 20


@dataclass_transform(eq_default=False, frozen_default=True)
def array_table(cls: type[T]) -> type[T]:
    """A frozen dataclass of arrays, without `==` and `repr`.

    All share their methods: `dataclass` would compile each its own, which takes a twentieth of a run.
    """
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` works one out from the signature
    for name, method in (("__init__", _fill), ("__setattr__", _refuse), ("__delattr__", _refuse)):
        setattr(cls, name, method)
    return dataclass(init=False, eq=False, repr=False)(cls)


def _fill(table: Any, /, *values: Any, **named: Any) -> None:
    given, known = vars(table), table.__dataclass_fields__
    given.update(zip(known, values, strict=False), **named)
    wrong = [name for name in given.keys() ^ known.keys() if name in given or known[name].default is MISSING]
    if wrong or len(given) != len(values) + len(named):
        raise TypeError(f"{type(table).__name__} takes {', '.join(known)}, each once.")


def _refuse(_table: Any, name: str, *_value: Any) -> None:
    raise FrozenInstanceError(name)


def strings(values: Iterable[str]) -> Strings:
    return np.fromiter(values, dtype=object)


def offsets_of(lengths: NDArray[np.integer] | Sequence[int]) -> NDArray[np.int64]:
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def spans(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> NDArray[np.int64]:
    """All of `range(start, start + length)`, one after another."""
    offsets = offsets_of(lengths)
    return np.asarray(np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1]))


def slabs(count: int, row_bytes: float = 0) -> list[slice]:
    """That many rows in parts, for work that makes several Python objects or copies of each."""
    rows = max(int(min(_SLAB_ROWS, _SLAB_BYTES / (row_bytes or 1))), 1)
    return [slice(start, start + rows) for start in range(0, count, rows)]


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """Sorted and without repeats. A bare `np.unique` hashes, which is many times slower."""
    ordered = np.sort(values, axis=None)
    return ordered[first_of_each(ordered)]


def first_of_each(sorted_values: NDArray[Any]) -> NDArray[np.bool_]:
    first = np.ones(len(sorted_values), dtype=bool)
    first[1:] = sorted_values[1:] != sorted_values[:-1]
    return first


def tied_places(is_first: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Of sorted values, given `first_of_each`: the places of those that have an equal."""
    return np.flatnonzero(~(is_first & np.roll(is_first, -1)))


@array_table
class Ragged:
    """A list of integer lists; list `i` is `values[offsets[i]:offsets[i + 1]]`."""

    offsets: NDArray[np.int64]
    values: NDArray[np.int32]

    @classmethod
    def of(cls, lists: Iterable[Iterable[int]]) -> Self:
        rows = [list(row) for row in lists]
        return cls(offsets_of([len(row) for row in rows]), np.fromiter(chain(*rows), dtype=np.int32))

    @classmethod
    def from_pairs(cls, rows: NDArray[np.integer], values: NDArray[np.integer], size: int) -> Self:
        order = np.argsort(rows, kind="stable")
        return cls(offsets_of(np.bincount(rows, minlength=size)), values[order].astype(np.int32))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int | np.integer) -> NDArray[np.int32]:
        return self.values[self.span(row)]

    def span(self, row: int | np.integer) -> slice:
        return slice(self.offsets[row], self.offsets[row + 1])

    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    def owners(self) -> NDArray[np.int64]:
        """The list that each value belongs to."""
        return np.repeat(np.arange(len(self)), self.lengths())

    def take(self, rows: NDArray[np.integer]) -> Self:
        lengths = self.offsets[rows + 1] - self.offsets[rows]
        return type(self)(offsets_of(lengths), self.values[spans(self.offsets[rows], lengths)])

    def inverted(self, size: int) -> Self:
        """For each of `size` values, the lists that hold it."""
        return self.from_pairs(self.values, self.owners(), size)

    def reduce(self, how: np.ufunc, data: NDArray[Any], empty: float = 0) -> NDArray[Any]:
        """Fold `data`, whose last axis runs along `values`, into one number a list."""
        filled = self.lengths() > 0
        folded = np.full((*data.shape[:-1], len(self)), empty, dtype=data.dtype)
        if len(self.values):
            folded[..., filled] = how.reduceat(data, self.offsets[:-1][filled], axis=-1)
        return folded


@array_table
class Texts:
    """Strings that stay on disk until one is asked for."""

    offsets: NDArray[np.int64]
    utf8: NDArray[np.uint8]

    @classmethod
    def of(cls, values: Iterable[str]) -> Self:
        texts = list(values)
        joined = "".join(texts)
        lengths = np.fromiter(
            map(len, texts if joined.isascii() else map(str.encode, texts)), np.int64, len(texts)
        )
        return cls(offsets_of(lengths), np.frombuffer(joined.encode(), dtype=np.uint8))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int | np.integer) -> str:
        return self.utf8[self.offsets[row] : self.offsets[row + 1]].tobytes().decode()

    def take(self, rows: NDArray[np.integer]) -> list[str]:
        lengths = self.offsets[rows + 1] - self.offsets[rows]
        return Texts(offsets_of(lengths), self.utf8[spans(self.offsets[rows], lengths)]).tolist()

    def tolist(self) -> list[str]:
        return self._between(pairwise(self.offsets.tolist()))

    def toarray(self) -> Strings:
        """Quick where most are one letter, as alleles are."""
        starts, stops = self.offsets[:-1], self.offsets[1:]
        others = np.flatnonzero(stops - starts != 1)
        if len(others) == len(self):
            return strings(self.tolist())
        texts = _LETTERS.take(self.utf8.take(starts, mode="clip"))
        bounds = zip(starts[others].tolist(), stops[others].tolist(), strict=True)
        texts[others] = strings(self._between(bounds))
        return texts

    def _between(self, bounds: Iterable[tuple[int, int]]) -> list[str]:
        blob = self.utf8.data
        if self.utf8.max(initial=0) < _ASCII:
            text = str(blob, "ascii")
            return [text[start:stop] for start, stop in bounds]
        return [str(blob[start:stop], "utf-8") for start, stop in bounds]


@array_table
class Columns:
    """Base of tables whose fields, arrays or other such tables, all have one row an item."""

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def __getitem__(self, rows: Rows) -> Self:
        if isinstance(rows, np.ndarray) and rows.dtype == bool:
            rows = np.flatnonzero(rows)
        return type(self)(**{field.name: _rows_of(getattr(self, field.name), rows) for field in fields(self)})

    @classmethod
    def concat(cls, parts: Sequence[Self]) -> Self:
        def joined(columns: list[Any]) -> Any:
            return getattr(columns[0], "concat", np.concatenate)(columns)

        return cls(**{f.name: joined([getattr(part, f.name) for part in parts]) for f in fields(cls)})


def _rows_of(column: Any, rows: Rows) -> Any:
    """`take` is several times quicker than brackets."""
    are_arrays = isinstance(column, np.ndarray) and isinstance(rows, np.ndarray)
    return column.take(rows, axis=0) if are_arrays else column[rows]
