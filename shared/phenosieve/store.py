"""The object-store port, and its form on a local disk."""

import os
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Protocol


class Store(Protocol):
    """Objects by key. Reading a key that is not there raises `FileNotFoundError`."""

    def exists(self, key: str) -> bool: ...

    def size(self, key: str) -> int: ...

    def read(self, key: str, start: int = 0, stop: int | None = None) -> bytes: ...

    def open(self, key: str, start: int = 0) -> BinaryIO:
        """A stream from `start` to the end, not seekable."""

    def write(self, key: str, data: bytes) -> None:
        """Readers see all of the object or none of it."""


@dataclass(frozen=True)
class FolderStore:
    """Keys are paths below `root`; an absolute key stands for itself."""

    root: Path

    def exists(self, key: str) -> bool:
        return (self.root / key).is_file()

    def size(self, key: str) -> int:
        return (self.root / key).stat().st_size

    def read(self, key: str, start: int = 0, stop: int | None = None) -> bytes:
        with self.open(key, start) as stream:
            return stream.read(-1 if stop is None else max(stop - start, 0))

    def open(self, key: str, start: int = 0) -> BinaryIO:
        stream = (self.root / key).open("rb")
        stream.seek(start, os.SEEK_SET)
        return stream

    def write(self, key: str, data: bytes) -> None:
        path = self.root / key
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(f".{uuid.uuid4().hex}.part")
        try:
            unfinished.write_bytes(data)
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
