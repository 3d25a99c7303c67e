"""Hands bytes to cyvcf2, which reads only files."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from tempfile import NamedTemporaryFile
from typing import Any

from cyvcf2 import cyvcf2


class ParseError(Exception):
    """htslib refused a record."""


def parsed_records(parts: Iterable[bytes], samples: list[str] | None = None) -> Iterator[Any]:
    """`parts` together are a whole VCF, or a BCF that is not packed."""
    cyvcf2.set_htslib_log_level(0)  # its warnings quote records, which must stay out of logs
    with NamedTemporaryFile() as file:
        file.writelines(parts)
        file.flush()
        try:
            with closing(cyvcf2.VCF(file.name, samples=samples)) as reader:
                yield from reader
        except Exception as error:  # cyvcf2 raises nothing narrower
            raise ParseError from error
