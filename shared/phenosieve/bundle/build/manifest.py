"""The TOML manifest that lists a bundle's sources."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError, model_validator

from phenosieve.errors import InputError
from phenosieve.genome import Assembly
from phenosieve.schema import Record

SHIPPED_MANIFESTS = Path(__file__).parent.parent / "manifests"


class SourceSpec(Record):
    kind: str
    path: str | None = None
    url: str | None = None
    sha256: str | None = None
    release: str
    licence: str
    assembly: Assembly | None = None  # only for bundles of this assembly
    dated_evidence: bool = False  # ties genes to diseases, so is left out when released after `as_of`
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
    shipped = SHIPPED_MANIFESTS / f"{name}.toml"
    path = shipped if not Path(name).is_file() and shipped.is_file() else Path(name)
    fields = _read_toml(path)
    fields["assembly"] = assembly or fields.get("assembly")
    if fields["assembly"] is None:
        raise InputError(f"{path} names no assembly: add --assembly GRCh37 or --assembly GRCh38.")
    values = {**fields.pop("variables", {}), **variables, "assembly": fields["assembly"]}
    parts = [(path, fields)] + [
        (path.parent / i, _read_toml(path.parent / i)) for i in fields.pop("include", [])
    ]
    fields["source"] = [
        _anchored(_filled(source, values, file), file.parent)
        for file, part in parts
        for source in part.get("source", [])
    ]
    try:
        return Manifest.model_validate(_filled(fields, values, path))
    except ValidationError as error:
        problems = (f"{path}: {'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise InputError(*problems) from error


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
