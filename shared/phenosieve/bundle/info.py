"""`bundle.json`: what a bundle holds and where it came from."""

from phenosieve.genome import Assembly
from phenosieve.schema import Record

INFO_FILE = "bundle.json"
FORMAT_VERSION = 1


class SourceInfo(Record):
    kind: str
    name: str
    release: str
    licence: str
    sha256: str


class FileInfo(Record):
    size: int
    sha256: str


class BundleInfo(Record):
    format_version: int = FORMAT_VERSION
    name: str
    version: str
    assembly: Assembly
    sources: list[SourceInfo]
    files: dict[str, FileInfo]

    @property
    def evidence(self) -> list[str]:
        """The kinds of source that went in, such as `clinvar` and `frequency`."""
        return sorted({source.kind for source in self.sources})
