"""A manifest's source as a file on disk, and its rows."""

import csv
import sys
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
        spec, checksum = self.spec, sha256_of(self.path)
        if spec.sha256 and spec.sha256.lower() != checksum:
            raise InputError(f"{self.name} has the checksum {checksum}, not the manifest's {spec.sha256}.")
        return SourceInfo(
            kind=spec.kind, name=self.name, release=spec.release, licence=spec.licence, sha256=checksum
        )

    def text(self) -> IO[str]:
        return xopen(self.path, "rt", encoding="utf-8-sig", errors="replace", threads=0)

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
        names = {key: _plain(name) for key, name in {**columns, **self.spec.columns}.items()}
        cells = self.cells(delimiter)
        header = self._find_header(cells, [name for key, name in names.items() if key not in optional])
        places = {key: header.index(name) if name in header else sys.maxsize for key, name in names.items()}
        for row in cells:
            yield {key: row[place].strip('"') if place < len(row) else "" for key, place in places.items()}

    def _find_header(self, cells: Iterator[list[str]], required: list[str]) -> list[str]:
        missing = required
        for _, row in zip(range(_LINES_BEFORE_HEADER), cells, strict=False):
            header = list(map(_plain, row))
            missing = min(missing, [name for name in required if name not in header], key=len)
            if not missing:
                return header
        raise InputError(
            f"{self.name} has no column {', '.join(missing)}: name it in the manifest's `columns`."
        )

    def _download(self) -> Path:
        import pooch

        pooch.get_logger().setLevel("WARNING")
        # A provider's "current" file changes under one URL, so each release has its own cache folder.
        folder = home() / "downloads" / self.spec.release.replace("/", "_")
        try:
            return Path(
                pooch.retrieve(self.spec.url, self.spec.sha256, path=folder, progressbar=sys.stderr.isatty())
            )
        except (OSError, ValueError) as error:
            raise InputError(f"Could not download {self.spec.url}: {error}") from error


def _plain(column: str) -> str:
    return column.strip().lstrip("#").strip('" ').lower()
