"""Reads FASTA as a stream."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from xopen import xopen

from phenosieve.bundle.build.sources import Source
from phenosieve.errors import InputError

_BLOCK = 1 << 22
_SPACE = b" \t\r\n"


def read_pieces(source: Source) -> Iterator[tuple[str, Iterator[bytes]]]:
    """Each record's first word, and its sequence in upper case, a few megabytes at a time."""
    for (_, name), pieces in groupby(_pieces(source), key=itemgetter(0)):
        yield name, map(itemgetter(1), pieces)


def read_records(source: Source) -> Iterator[tuple[str, bytes]]:
    return ((name, b"".join(pieces)) for name, pieces in read_pieces(source))


def _pieces(source: Source) -> Iterator[tuple[tuple[int, str], bytes]]:
    record = (0, "")
    with xopen(source.path, "rb", threads=0) as stream:
        while block := stream.read(_BLOCK):
            if block.rfind(b">") > block.rfind(b"\n"):
                block += stream.readline()
            rest, *opened = (b"\n" + block).split(b"\n>")
            if record[0]:
                yield record, rest.translate(None, _SPACE).upper()
            elif rest.strip():
                raise InputError(f"{source.name} is not FASTA: it does not start with `>`.")
            for text in opened:
                header, _, letters = text.partition(b"\n")
                record = (record[0] + 1, b"".join(header.split()[:1]).decode(errors="replace"))
                yield record, letters.translate(None, _SPACE).upper()
