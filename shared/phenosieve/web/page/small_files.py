"""Files that a case carries within itself. The page has them read here, as the command line reads them."""

import json
from collections.abc import Callable

from phenosieve.case.documents import read_document
from phenosieve.case.lists import read_genes, read_intervals, read_terms
from phenosieve.case.tables import read_text
from phenosieve.errors import InputError

_READER_OF_FIELD: dict[str, Callable[[bytes, str], object]] = {
    "ped": read_text,
    "phenopacket": read_document,
    "hpo": read_terms,
    "genes": read_genes,
    "intervals": read_intervals,
}


def as_field(field: str, data: bytes, name: str) -> bytes:
    """The value that the file gives a case's field, as JSON."""
    if field not in _READER_OF_FIELD:
        raise InputError(f"A file can fill only these fields: {', '.join(_READER_OF_FIELD)}.", field="field")
    return json.dumps(_READER_OF_FIELD[field](data, name), default=str).encode()  # YAML has dates
