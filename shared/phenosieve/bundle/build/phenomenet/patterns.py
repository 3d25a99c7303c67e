"""Definitions from uPheno's design patterns (DOSDP) and the tables of terms that match them."""

import csv
import re
import tarfile
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any

import yaml

from phenosieve.bundle.build.phenomenet.expressions import Expression, Some, both, id_of_iri, relation_named
from phenosieve.bundle.build.sources import Source
from phenosieve.errors import InputError

_TOKEN = re.compile(r"'[^']*'|[()]|[^\s()]+")


def pattern_definitions(patterns: Source, matches: Source) -> Iterator[tuple[str, Expression]]:
    """A term comes once for each pattern that it matches."""
    templates = {name: yaml.safe_load(text) for name, text in _members(patterns, ".yaml")}
    for name, text in _members(matches, ".tsv"):
        template = templates.get(name, {})
        if "equivalentTo" in template:
            for row in csv.DictReader(text.splitlines(), delimiter="\t"):
                if definition := _filled(template, row):
                    yield id_of_iri(row["defined_class"]), definition


def _members(archive: Source, suffix: str) -> Iterator[tuple[str, str]]:
    """Each file's stem and text. Zebrafish classes come from ZFIN's annotations, not from ZP."""
    try:
        with tarfile.open(archive.path) as files:
            for member in files:
                path = PurePosixPath(member.name)
                if path.suffix == suffix and path.parent.name != "zp" and (file := files.extractfile(member)):
                    yield path.stem, file.read().decode()
    except tarfile.TarError as error:
        raise InputError(f"{archive.name} is not a tar archive.") from error


def _filled(template: Mapping[str, Any], row: Mapping[str, str]) -> Expression | None:
    """None when the row lacks a filler, or the template is not in OWL EL."""
    axiom = template["equivalentTo"]
    fillers = (id_of_iri(row.get(variable) or "") for variable in axiom.get("vars", []))
    names = {**template.get("classes", {}), **template.get("relations", {})}
    tokens = [
        next(fillers, "") if token == "%s" else names.get(token.strip("'"), token)
        for token in _TOKEN.findall(axiom["text"])
    ]
    if not all(token in ("(", ")", "and", "some") or ":" in token for token in tokens):
        return None
    return _intersection(tokens[::-1])


def _intersection(stack: list[str]) -> Expression:
    parts = [_primary(stack)]
    while stack and stack.pop() == "and":  # else the closing bracket
        parts.append(_primary(stack))
    return both(*parts)


def _primary(stack: list[str]) -> Expression:
    token = stack.pop()
    if token == "(":
        return _intersection(stack)
    if stack and stack[-1] == "some":
        stack.pop()
        return Some(relation_named(token), _primary(stack))
    return token
