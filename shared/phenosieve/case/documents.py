"""Reads JSON and YAML within fixed limits."""

import json
from collections import Counter
from typing import Any

from phenosieve.case.findings import quoted
from phenosieve.case.limits import MAX_DOCUMENT_BYTES, MAX_DOCUMENT_DEPTH, MAX_DOCUMENT_VALUES, check_size
from phenosieve.case.tables import read_text
from phenosieve.errors import InputError


def read_document(data: bytes, name: str) -> dict[str, Any]:
    check_size(data, MAX_DOCUMENT_BYTES, f"bytes in {name}")
    if name.lower().endswith(".pb"):
        raise InputError(f"{name} is in protobuf's binary form: save it as JSON or YAML.")
    text = read_text(data, name)
    is_json = name.lower().endswith(".json") or text.lstrip().startswith('{"')
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats) if is_json else _read_yaml(text)
        _check_extent(document)
    except json.JSONDecodeError as error:
        raise InputError(f"{name} is not valid JSON: {error.msg}, line {error.lineno}.") from error
    except RecursionError as error:
        raise InputError(f"{name} is nested more than {MAX_DOCUMENT_DEPTH} deep.") from error
    except ValueError as error:
        raise InputError(f"{name} cannot be read: {error}.") from error
    if not isinstance(document, dict):
        raise InputError(f"{name} is neither a phenopacket nor a case file: it should hold keys and values.")
    return document


def _without_repeats(pairs: list[tuple[Any, Any]]) -> dict[str, Any]:
    """Parsers keep the last of a repeated key, and so would lose a second list of terms in silence."""
    if not all(isinstance(key, str) for key, _ in pairs):
        raise ValueError("a key is not text")
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"the key {quoted(repeated)} is given twice")
    return mapping


def _read_yaml(text: str) -> Any:
    """Scalars stay text, so that a sample called `007` or `NO` keeps its name. The models give them types."""
    import yaml

    class Loader(yaml.BaseLoader):
        def construct_scalar(self, node: Any) -> Any:
            return None if node.style is None and node.value in ("", "~", "null") else node.value

        def construct_mapping(self, node: Any, deep: bool = False) -> Any:
            return _without_repeats(self.construct_pairs(node, deep))

    try:
        # The C parser counts the values in a fraction of the time that building them would take.
        depth = 0
        for count, event in enumerate(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DOCUMENT_DEPTH:
                raise RecursionError
            if count > MAX_DOCUMENT_VALUES:
                raise ValueError(_TOO_MANY_VALUES)
        return yaml.load(text, Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ValueError(f"it is not valid YAML: {error.problem}{line}") from error
    except yaml.YAMLError as error:
        raise ValueError("it holds characters that YAML forbids") from error


_TOO_MANY_VALUES = f"it holds more than {MAX_DOCUMENT_VALUES:,} values"


def _check_extent(document: Any) -> None:
    """Walks the document as it would be written out, with YAML's aliases followed."""
    values = characters = 0
    waiting = [(document, 0)]
    while waiting:
        value, depth = waiting.pop()
        if depth > MAX_DOCUMENT_DEPTH:
            raise RecursionError
        if isinstance(value, str):
            characters += len(value)
        elif isinstance(value, dict | list):
            inner = [*value, *value.values()] if isinstance(value, dict) else value
            values += len(value)
            waiting += [(item, depth + 1) for item in inner]
        if values > MAX_DOCUMENT_VALUES:
            raise ValueError(_TOO_MANY_VALUES)
        if characters > MAX_DOCUMENT_BYTES:
            raise ValueError(f"its aliases expand to more than {MAX_DOCUMENT_BYTES:,} characters")
