"""A manifest's source as a file on disk, and its rows."""

import csv
import hashlib
import io
import sys
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

from xopen import xopen

from phenosieve.bundle.build.manifest import SourceSpec
from phenosieve.bundle.info import SourceInfo
from phenosieve.bundle.writer import sha256_of
from phenosieve.errors import InputError
from phenosieve.folders import home

_LINES_BEFORE_HEADER = 200


@dataclass(frozen=True)
class Source:
    spec: SourceSpec

    @property
    def name(self) -> str:
        return Path(self.spec.path or urlsplit(str(self.spec.url)).path).name

    @cached_property
    def path(self) -> Path:
        """Downloaded when first asked for."""
        return Path(self.spec.path) if self.spec.path else self._download()

    @cached_property
    def info(self) -> SourceInfo:
        spec, is_gone = self.spec, self.is_transient and not self._cached.exists() and self._receipt.exists()
        checksum = self._receipt.read_text("ascii") if is_gone else sha256_of(self.path)
        if spec.sha256 and spec.sha256.lower() != checksum:
            raise InputError(f"{self.name} has the checksum {checksum}, not the manifest's {spec.sha256}.")
        return SourceInfo(
            kind=spec.kind, name=self.name, release=spec.release, licence=spec.licence, sha256=checksum
        )

    @property
    def is_transient(self) -> bool:
        return bool(self.spec.url) and not self.spec.keep_download

    def discard(self) -> None:
        """Deletes a download that is not to be kept, but for its checksum."""
        if self.is_transient:
            self._receipt.write_text(self.info.sha256, "ascii")
            self._cached.unlink()

    @property
    def _cached(self) -> Path:
        # A provider's "current" file changes under one URL, so each release is cached apart.
        key = hashlib.sha256(f"{self.spec.url} {self.spec.release}".encode()).hexdigest()[:12]
        return home() / "downloads" / f"{key}-{self.name}"

    @property
    def _receipt(self) -> Path:
        return self._cached.with_name(f"{self._cached.name}.sha256")

    def binary(self) -> IO[bytes]:
        """Unpacked. Of a zip archive, the largest member."""
        if not self.name.endswith(".zip"):
            return xopen(self.path, "rb", threads=0)
        with zipfile.ZipFile(self.path) as archive:
            return archive.open(max(archive.infolist(), key=lambda member: member.file_size))

    def text(self) -> IO[str]:
        return io.TextIOWrapper(self.binary(), encoding="utf-8-sig", errors="replace")

    def cells(self, delimiter: str = "\t") -> Iterator[list[str]]:
        with self.text() as lines:
            quote = None if delimiter == "\t" else '"'
            yield from filter(None, csv.reader(lines, delimiter=delimiter, quotechar=quote))

    def rows(
        self, columns: Mapping[str, str], optional: tuple[str, ...] = (), delimiter: str = "\t"
    ) -> Iterator[dict[str, str]]:
        """Rows below the header, by the importer's column names.

        `columns` gives the provider's name for each; the manifest's `columns` override them.
        """
        names = {key: plain_name(name) for key, name in {**columns, **self.spec.columns}.items()}
        cells = self.cells(delimiter)
        header = self._find_header(cells, [name for key, name in names.items() if key not in optional])
        places = {key: header.index(name) if name in header else sys.maxsize for key, name in names.items()}
        for row in cells:
            yield {key: row[place].strip('"') if place < len(row) else "" for key, place in places.items()}

    def _find_header(self, cells: Iterator[list[str]], required: list[str]) -> list[str]:
        missing = required
        for _, row in zip(range(_LINES_BEFORE_HEADER), cells, strict=False):
            header = list(map(plain_name, row))
            missing = min(missing, [name for name in required if name not in header], key=len)
            if not missing:
                return header
        raise InputError(
            f"{self.name} has no column {', '.join(missing)}: name it in the manifest's `columns`."
        )

    def _download(self) -> Path:
        import pooch

        pooch.get_logger().setLevel("WARNING")
        spec, file = self.spec, self._cached
        try:
            return Path(
                pooch.retrieve(spec.url, spec.sha256, file.name, file.parent, progressbar=sys.stderr.isatty())
            )
        except (OSError, ValueError) as error:
            raise InputError(f"Could not download {self.spec.url}: {error}") from error


def plain_name(column: str) -> str:
    return column.strip().lstrip("#").strip('" ').lower()
