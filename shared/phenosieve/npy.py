"""How tables of arrays are stored: as `.npy` files end to end."""

import io
import re
from ast import literal_eval
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import lru_cache
from mmap import mmap
from typing import Any, Literal, TypeVar, cast

import numpy as np
from numpy.lib.format import descr_to_dtype
from numpy.typing import NDArray

from phenosieve.columns import Strings, Texts
from phenosieve.excerpts import Excerpts

T = TypeVar("T")
_NPY_PREAMBLE = 10  # the magic string, the version and the length of the header


def flatten(table: Any, prefix: str = "") -> dict[str, NDArray[Any]]:
    """A dataclass of arrays as plain arrays, named by their dotted paths."""
    arrays: dict[str, NDArray[Any]] = {}
    for field in fields(table):
        value = getattr(table, field.name)
        if isinstance(value, np.ndarray) and value.dtype == object:
            value = Texts.of(value.tolist())
        if isinstance(value, Excerpts):
            value = value.texts()
        if is_dataclass(value):
            arrays |= flatten(value, f"{prefix}{field.name}.")
        else:
            arrays[prefix + field.name] = value
    return arrays


def assemble(kind: type[T], load: Callable[[str], NDArray[Any]], prefix: str = "") -> T:
    """The inverse of `flatten`."""

    def column(name: str, hint: Any) -> Any:
        if hint == Strings:
            return assemble(Texts, load, f"{name}.").toarray()
        if hint is Excerpts:
            return Excerpts.of(assemble(Texts, load, f"{name}."))
        if isinstance(hint, type) and is_dataclass(hint):
            return assemble(hint, load, f"{name}.")
        return load(name)

    return kind(**{field.name: column(prefix + field.name, field.type) for field in fields(cast(Any, kind))})


def pack_arrays(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    """Arrays as `.npy` files end to end, the first holding the names of the rest."""
    buffer = io.BytesIO()
    for array in (np.array(list(arrays), dtype=str), *arrays.values()):
        np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def unpack_arrays(data: bytes) -> dict[str, NDArray[Any]]:
    names, end = view_npy(data)
    arrays = {}
    for name in names.tolist():
        view, end = view_npy(data, end)
        arrays[name] = view.copy()
    return arrays


def view_npy(buffer: bytes | mmap, start: int = 0) -> tuple[NDArray[Any], int]:
    """The array of a `.npy` file in place, and where it ends. `np.load` is slow for hundreds."""
    header_start = start + _NPY_PREAMBLE
    data_start = header_start + int.from_bytes(buffer[header_start - 2 : header_start], "little")
    layout, _, shape = buffer[header_start:data_start].rpartition(b"'shape'")
    dtype, order = _npy_layout(layout)
    array = np.ndarray(tuple(map(int, re.findall(rb"\d+", shape))), dtype, buffer, data_start, order=order)
    return array, data_start + array.nbytes


@lru_cache(maxsize=256)
def _npy_layout(text: bytes) -> tuple[np.dtype[Any], Literal["C", "F"]]:
    """Of a header up to its shape, which comes last."""
    header = literal_eval(text.decode("latin-1") + "}")
    dtype = descr_to_dtype(header["descr"])
    if dtype.hasobject:
        raise ValueError("An array of objects cannot be read in place.")
    return dtype, "F" if header["fortran_order"] else "C"


def pack(table: Any) -> bytes:
    return pack_arrays(flatten(table))


def unpack(kind: type[T], data: bytes) -> T:
    return assemble(kind, unpack_arrays(data).__getitem__)
