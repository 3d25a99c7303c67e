"""Reads the samples' calls with cyvcf2.

htslib parses a record's sample columns into arrays in one go. So the calls that share a FORMAT are laid
side by side, as if they were the samples of one record, and thousands of them cost one call from Python.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Columns, Ragged, array_table
from phenosieve.variants.alleles import Kind
from phenosieve.variants.candidates import Calls
from phenosieve.vcf.call_fields import NUMERIC_KEYS, Cells, Values, calls_of
from phenosieve.vcf.fields import Fields
from phenosieve.vcf.header import SITE_COLUMNS
from phenosieve.vcf.htslib import ParseError, parsed_records
from phenosieve.vcf.limits import MAX_CALL_BYTES
from phenosieve.vcf.records import SplitAlleles
from phenosieve.vcf.text import bad_record

_WIDEST = 4096
_PADDED_BYTES = 1 << 22  # of one record: htslib pads each of its calls to the longest
_PASSING = ("PASS", "pass", "Pass", ".", "", "0")
# Callers' own headers often declare these wrongly or not at all; a list of floats takes every real spelling.
_HEADER = "\n".join(
    (
        "##fileformat=VCFv4.2",
        "##contig=<ID=1>",
        '##FORMAT=<ID=GT,Number=1,Type=String,Description="">',
        *(f'##FORMAT=<ID={key},Number=.,Type=Float,Description="">' for key in NUMERIC_KEYS),
        "\t".join((*SITE_COLUMNS, "FORMAT")),
    )
)
# htslib takes neither of these. Each shows as two marks in a row, which few files have.
_EMPTY_VALUE = re.compile(rb"(?<=[\t:])(?=[\t:])")
_LEADING_PHASE = re.compile(rb"\t\|?/?")  # of VCF 4.4
_IS_MARK = bytes(letter in b"\t:|/" for letter in range(256))


@array_table
class Genotyped(Columns):
    """One row an ALT allele."""

    calls: Calls
    qual: Fields
    failed_filter: NDArray[np.bool_]  # by FILTER, or by the proband's FT
    has_genotype: NDArray[np.bool_]  # its FORMAT has GT or CN
    unknown_allele: NDArray[np.bool_]  # the proband's GT names an ALT that the record lacks

    def qual_below(self, least: float) -> NDArray[np.bool_]:
        """Not so where QUAL is not given."""
        qual = np.fromiter(map(number_or_nan, self.qual.tolist()), np.float64, len(self))
        return qual.clip(-1, 1e30).astype(np.float32) < np.float32(least)


class _Row(NamedTuple):
    keys: str
    cells: NDArray[np.int64]


def read_calls(key: str, split: SplitAlleles, normal_copies: NDArray[np.int8]) -> Genotyped:
    count, samples = normal_copies.shape
    columns, texts = split.rest, split.rest[:, 4:].ravel()
    step = (split.alleles.kind == Kind.DUPLICATION).astype(np.int8) - (split.alleles.kind == Kind.DELETION)
    cells = Cells(
        np.repeat(split.sites.alt_number, samples),
        np.repeat(split.alt_count, samples),
        np.repeat(step, samples),
        normal_copies.ravel(),
    )
    starts, stops = texts.bounds()
    if (longest := int((stops - starts).max(initial=1))) > MAX_CALL_BYTES:
        line = split.sites.line.at((stops - starts).argmax() // samples)
        raise bad_record(key, line, f"it has a call of over {MAX_CALL_BYTES:,} bytes, the limit")
    calls = _no_calls(count * samples)
    failed, typed, unknown = np.zeros((3, count * samples), dtype=bool)
    rows = _rows(columns[:, 3], samples, min(_WIDEST, _PADDED_BYTES // longest))
    try:
        for row, record in zip(rows, _parsed(rows, texts), strict=True):
            values = Values(record, len(row.cells))
            found, unknown[row.cells] = calls_of(values, cells[row.cells])
            failed[row.cells] = ~np.isin(values.texts("FT"), _PASSING)
            typed[row.cells] = "GT" in values.keys or "CN" in values.keys
            for field in fields(Calls):
                getattr(calls, field.name)[row.cells] = getattr(found, field.name)
    except ParseError:
        line = split.sites.line.at(_first_malformed(rows, texts) // samples)
        raise bad_record(key, line, "a sample's call does not fit its FORMAT") from None
    filters, which = columns[:, 1].distinct()
    return Genotyped(
        calls=Calls(**{f.name: getattr(calls, f.name).reshape(count, samples) for f in fields(Calls)}),
        qual=columns[:, 0],
        failed_filter=failed[::samples] | np.array([text not in _PASSING for text in filters], bool)[which],
        has_genotype=typed[::samples],
        unknown_allele=unknown[::samples],
    )


def number_or_nan(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan


def _no_calls(count: int) -> Calls:
    return Calls(
        copies=np.zeros(count, np.int8),
        ploidy=np.full(count, 2, np.int8),
        missing=np.full(count, 2, np.int8),
        depth=np.full(count, -1, np.int32),
        alt_depth=np.full(count, -1, np.int32),
        quality=np.full(count, -1, np.int16),
        haplotype=np.full(count, -1, np.int8),
        phase_set=np.full(count, -1, np.int32),
        fraction=np.full(count, np.nan, np.float32),
    )


def _rows(formats: Fields, samples: int, width: int) -> list[_Row]:
    spellings, which = formats.distinct()
    alleles = Ragged.from_pairs(which, np.arange(len(which)), len(spellings))
    rows = []
    for number, keys in enumerate(spellings):
        cells = (alleles[number][:, np.newaxis] * np.int64(samples) + np.arange(samples)).ravel()
        if keys not in (".", ""):
            rows += [_Row(keys, part) for part in np.array_split(cells, -(-len(cells) // width))]
    return rows


def _parsed(rows: Sequence[_Row], texts: Fields) -> Iterator[Any]:
    width = max((len(row.cells) for row in rows), default=0)
    header = "\t".join((_HEADER, *map(str, range(width + 1)))) + "\n"

    def record(row: _Row) -> bytes:
        calls = b"\t" + texts[row.cells].joined().replace(b" ", b"") + b".\t" * (width - len(row.cells))
        is_mark = np.frombuffer(calls.translate(_IS_MARK), np.bool_)
        if (is_mark[1:] & is_mark[:-1]).any():
            calls = _EMPTY_VALUE.sub(b".", _LEADING_PHASE.sub(b"\t", calls))
        # If no call reaches its GT, htslib ends the process. This last one has a value for every key.
        whole = "." + ":." * row.keys.count(":")
        return f"1\t1\t.\tA\tC\t.\t.\t.\t{row.keys}{calls.decode()}{whole}\n".encode("ascii", "replace")

    return parsed_records((header.encode(), *map(record, rows))) if rows else iter(())


def _first_malformed(rows: Sequence[_Row], texts: Fields) -> int:
    def first_refused(tried: Sequence[_Row]) -> _Row:
        records = _parsed(tried, texts)
        for row in tried:
            try:
                next(records)
            except ParseError:
                return row
        return tried[0]

    keys, cells = first_refused(rows)
    return int(first_refused([_Row(keys, cell) for cell in cells[:, np.newaxis]]).cells[0])
