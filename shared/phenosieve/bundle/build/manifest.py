"""The TOML manifest that lists a bundle's sources."""

import tomllib
from collections.abc import Iterator, Mapping
from datetime import date
from itertools import product
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError, model_validator

from phenosieve.errors import InputError
from phenosieve.genome import Assembly
from phenosieve.schema import Record

SHIPPED_MANIFESTS = Path(__file__).parent.parent / "manifests"
_UCSC_NAMES: dict[Any, str] = {"GRCh37": "hg19", "GRCh38": "hg38"}


class SourceSpec(Record):
    kind: str
    path: str | None = None
    url: str | None = None
    sha256: str | None = None
    release: str
    licence: str
    assembly: Assembly | None = None  # only for bundles of this assembly
    dated_evidence: bool = False  # ties genes to diseases, so is left out when released after `as_of`
    keep_download: bool = True  # False deletes a large table's download once it is read
    columns: dict[str, str] = {}  # the importer's name for a column, and this file's
    options: dict[str, Any] = {}

    @model_validator(mode="after")
    def _has_one_location(self) -> Self:
        if (self.path is None) == (self.url is None):
            raise ValueError("give either `path` or `url`")
        return self


class Manifest(Record):
    name: str
    assembly: Assembly
    as_of: str | None = None
    source: list[SourceSpec]

    def wanted(self) -> list[SourceSpec]:
        return [
            source
            for source in self.source
            if source.assembly in (None, self.assembly)
            and not (source.dated_evidence and self.as_of and source.release > self.as_of)
        ]


def read_manifest(name: str | Path, assembly: Assembly | None, variables: Mapping[str, str]) -> Manifest:
    """`name` is a path, or the name of a manifest that ships with phenosieve."""
    files = _with_includes(Path(), str(name), {})
    path, fields = next(iter(files.items()))
    if (assembly := assembly or fields.get("assembly")) not in _UCSC_NAMES:
        raise InputError(f"{path} names no known assembly: add --assembly GRCh37 or --assembly GRCh38.")
    values: dict[str, Any] = {
        "today": date.today().isoformat(),
        "assembly": assembly,
        "ucsc": _UCSC_NAMES[assembly],
    }
    for part in reversed(files.values()):
        values |= part.get("variables", {})
    values |= variables
    sources = [
        _anchored(_filled(source, values | repeat, file), file.parent)
        for file, part in files.items()
        for source, repeat in _repeated(part.get("source", []))
    ]
    own = {key: value for key, value in fields.items() if key not in ("variables", "include")}
    try:
        return Manifest.model_validate(_filled(own, values, path) | {"assembly": assembly, "source": sources})
    except ValidationError as error:
        problems = (f"{path}: {'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise InputError(*problems) from error


def _with_includes(folder: Path, name: str, files: dict[Path, dict[str, Any]]) -> dict[Path, dict[str, Any]]:
    shipped = SHIPPED_MANIFESTS / f"{name}.toml"
    path = (shipped if shipped.is_file() and not (folder / name).is_file() else folder / name).resolve()
    if path not in files:
        files[path] = _read_toml(path)
        for included in files[path].get("include", []):
            _with_includes(path.parent, included, files)
    return files


def _repeated(sources: list[dict[str, Any]]) -> Iterator[tuple[dict[str, Any], dict[str, str]]]:
    """A source with `for_each = { name = [...] }` stands for one source a value."""
    for source in sources:
        lists = source.pop("for_each", {})
        yield from ((source, dict(zip(lists, values, strict=True))) for values in product(*lists.values()))


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read the manifest {path}: {error.strerror}.") from error
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from error


def _filled(fields: dict[str, Any], values: Mapping[str, str], file: Path) -> dict[str, Any]:
    try:
        return {
            key: text.format_map(values) if isinstance(text, str) else text for key, text in fields.items()
        }
    except (KeyError, ValueError) as error:
        raise InputError(f"{file} uses the variable {error}, which is not set.") from error


def _anchored(source: dict[str, Any], folder: Path) -> dict[str, Any]:
    return {**source, "path": str(folder / Path(source["path"]).expanduser())} if "path" in source else source
