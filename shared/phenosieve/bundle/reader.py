"""Opens a bundle's tables as memory-mapped arrays."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.info import FORMAT_VERSION, INFO_FILE, BundleInfo
from phenosieve.columns import assemble
from phenosieve.errors import InputError

T = TypeVar("T")
Fetch = Callable[[Sequence[str]], None]


class Bundle:
    """A table is a folder of `.npy` files, one for each array of a dataclass.

    `fetch`, when given, is called with the names of files about to be read, and puts them under `root`.
    """

    def __init__(self, root: Path, info: BundleInfo, fetch: Fetch | None = None) -> None:
        self.root = root
        self.info = info
        self._fetch = fetch
        self._memo: dict[object, object] = {}

    @classmethod
    def open(cls, root: Path, fetch: Fetch | None = None) -> "Bundle":
        if not (root / INFO_FILE).is_file():
            raise InputError(f"{root} is not a bundle: it has no {INFO_FILE}.", field="bundle")
        try:
            fields = json.loads((root / INFO_FILE).read_bytes())
            if fields["format_version"] > FORMAT_VERSION:
                raise InputError(f"The bundle {root} needs a newer phenosieve.", field="bundle")
            return cls(root, BundleInfo.model_validate(fields), fetch)
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{root / INFO_FILE} is damaged: build the bundle again.") from error

    def has(self, name: str) -> bool:
        """Whether there is a file, table or folder of this name."""
        return name in self.info.files or bool(self.files_under(name))

    def files_under(self, folder: str) -> list[str]:
        return self.remember(
            ("files", folder), lambda: [name for name in self.info.files if name.startswith(f"{folder}/")]
        )

    def path(self, name: str) -> Path:
        if self._fetch:
            self._fetch([name])
        return self._intact(name)

    def table(self, kind: type[T], name: str) -> T:
        def array(column: str) -> NDArray[Any]:
            # A plain view: slicing np.memmap itself is several times slower.
            return np.asarray(np.load(self._intact(f"{name}/{column}.npy"), mmap_mode="r"))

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

    def _intact(self, name: str) -> Path:
        path, listed = self.root / name, self.info.files.get(name)
        if listed is None or not path.is_file() or path.stat().st_size != listed.size:
            raise InputError(f"The bundle's {name} is missing or damaged: build the bundle again.")
        return path
