"""Opens a bundle's tables as memory-mapped arrays."""

import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from io import FileIO
from itertools import pairwise
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any, TypeVar, cast

from numpy.typing import NDArray

from phenosieve.bundle.info import FORMAT_VERSION, INFO_FILE, BundleInfo
from phenosieve.errors import InputError
from phenosieve.npy import assemble, view_npy

T = TypeVar("T")
Fetch = Callable[[Sequence[str]], None]
FetchRanges = Callable[[str, Sequence[tuple[int, int]]], list[bytes]]

# Spans this close are fetched as one range: a request costs more than the bytes between them.
_NEAR = 1 << 17
# Smaller arrays are read whole: each map holds a file open, and macOS allows a process only 256.
_MAPPED_FROM = 1 << 18


class Bundle:
    """A table is a folder of `.npy` files, one for each array of a dataclass.

    `fetch`, when given, is called with the names of files about to be read, and puts them under `root`.
    `fetch_ranges` returns byte ranges of a file, which is then never fetched whole.
    """

    def __init__(
        self,
        root: Path,
        info: BundleInfo,
        fetch: Fetch | None = None,
        fetch_ranges: FetchRanges | None = None,
    ) -> None:
        self.root = root
        self.info = info
        self._fetch = fetch
        self._fetch_ranges = fetch_ranges
        self._memo: dict[object, object] = {}

    @classmethod
    def open(
        cls, root: Path, fetch: Fetch | None = None, fetch_ranges: FetchRanges | None = None
    ) -> "Bundle":
        if not (root / INFO_FILE).is_file():
            raise InputError(f"{root} is not a bundle: it has no {INFO_FILE}.", field="bundle")
        try:
            fields = json.loads((root / INFO_FILE).read_bytes())
            if fields["format_version"] > FORMAT_VERSION:
                raise InputError(f"The bundle {root} needs a newer phenosieve.", field="bundle")
            return cls(root, BundleInfo.model_validate(fields), fetch, fetch_ranges)
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{root / INFO_FILE} is damaged: build the bundle again.") from error

    def has(self, name: str) -> bool:
        """Whether there is a file, table or folder of this name."""
        return name in self.info.files or bool(self.files_under(name))

    def files_under(self, folder: str) -> list[str]:
        prefix = f"{folder}/"
        return self.remember(prefix, lambda: [name for name in self.info.files if name.startswith(prefix)])

    def path(self, name: str) -> Path:
        if self._fetch:
            self._fetch([name])
        self._opened(name).close()
        return self.root / name

    def read_spans(self, name: str, starts: Sequence[int], stops: Sequence[int]) -> list[bytes]:
        """Parts of a file, given in rising order."""
        if self._fetch_ranges is None:
            if self._fetch:
                self._fetch([name])
            with self._opened(name) as file:
                return [os.pread(file.fileno(), b - a, a) for a, b in zip(starts, stops, strict=True)]
        firsts = [i for i in range(len(starts)) if i == 0 or starts[i] - stops[i - 1] > _NEAR]
        groups = list(pairwise([*firsts, len(starts)]))
        ranges = self._fetch_ranges(name, [(starts[first], stops[end - 1]) for first, end in groups])
        return [
            data[starts[i] - starts[first] : stops[i] - starts[first]]
            for data, (first, end) in zip(ranges, groups, strict=True)
            for i in range(first, end)
        ]

    def table(self, kind: type[T], name: str) -> T:
        def array(column: str) -> NDArray[Any]:
            key = f"{name}/{column}.npy"
            with self._opened(key) as file:
                is_small = self.info.files[key].size < _MAPPED_FROM
                return view_npy(file.read() if is_small else mmap(file.fileno(), 0, access=ACCESS_READ))[0]

        def load() -> T:
            if self._fetch:
                self._fetch(self.files_under(name))
            return assemble(kind, array)

        return self.remember((kind, name), load)

    def remember(self, key: object, make: Callable[[], T]) -> T:
        """Keep something derived from this bundle, such as an index or a loaded forest."""
        if key not in self._memo:
            self._memo[key] = make()
        return cast(T, self._memo[key])

    def _opened(self, name: str) -> FileIO:
        with suppress(KeyError, FileNotFoundError, IsADirectoryError):
            size, file = self.info.files[name].size, FileIO(f"{self.root}/{name}")
            if os.fstat(file.fileno()).st_size == size:
                return file
            file.close()
        raise InputError(f"The bundle's {name} is missing or damaged: build the bundle again.")
