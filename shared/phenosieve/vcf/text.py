"""Scans blocks of VCF text."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import array_table, offsets_of, spans
from phenosieve.errors import InputError
from phenosieve.vcf.block import IS_STRUCTURAL_LETTER, PLACEHOLDERS, SampleColumns, Scan, snv_letters
from phenosieve.vcf.header import FIRST_SAMPLE, Header
from phenosieve.vcf.lines import Table
from phenosieve.vcf.packing import file_error

_CHROM, _POS, _REF, _ALT = 0, 1, 3, 4
_LONGEST_SCANNED_ALT = 1000


@array_table
class TextBlock:
    table: Table
    scan: Scan

    def spellings(self, rows: NDArray[np.int64]) -> list[bytes]:
        return self.table.slices(rows, _REF, _ALT)

    def records(self, rows: NDArray[np.int64], samples: SampleColumns) -> list[bytes]:
        last = self.table.marks.shape[1] - 1
        if list(samples) == list(range(last + 1 - FIRST_SAMPLE)):
            return self.whole(rows)
        sites = self.table.slices(rows, 0, min(FIRST_SAMPLE - 1, last))
        calls = (self._calls(rows, sample) for sample in samples)
        return list(map(b"\t".join, zip(sites, *calls, strict=True)))

    def whole(self, rows: NDArray[np.int64]) -> list[bytes]:
        return self.table.slices(rows, 0, self.table.marks.shape[1] - 1)

    def lines(self, rows: NDArray[np.int64], samples: SampleColumns) -> list[bytes]:
        return self.records(rows, samples)

    def _calls(self, rows: NDArray[np.int64], sample: int | None) -> list[bytes]:
        if sample is None:
            return [b"./."] * len(rows)
        return self.table.slices(rows, FIRST_SAMPLE + sample, FIRST_SAMPLE + sample)


def scan_text(key: str, header: Header, data: bytes) -> TextBlock:
    table = _table(key, header, data)
    pos = table.integers(_POS)
    if pos.min(initial=0) < 0:
        raise bad_record(key, table.slices(np.flatnonzero(pos < 0), 0, _ALT)[0], "its POS is not a number")
    ref_start, alt_start = table.starts(_REF), table.starts(_ALT)
    ref_length = alt_start - ref_start - 1
    alt_length, placeholder = _without_placeholder(table, alt_start, table.stops(_ALT) - alt_start)
    commas, open_ended = _commas_and_symbols(table, alt_start, alt_length)
    scan = Scan(
        contig=table.contigs(_CHROM),
        pos=pos,
        ref_length=ref_length,
        alts=commas + (alt_length >= 0),
        placeholder=placeholder,
        open_ended=open_ended,
        snv=snv_letters(table.text[ref_start], table.text[alt_start], (ref_length == 1) & (alt_length == 1)),
    )
    return TextBlock(table, scan)


def bad_record(key: str, line: bytes, problem: str) -> InputError:
    start = " ".join(line[:200].decode(errors="replace").split()[:2])[:60]
    return file_error(key, f"has a malformed record, which starts {start!r}: {problem}.")


def _table(key: str, header: Header, data: bytes) -> Table:
    if b"\r" in data:
        data = data.replace(b"\r", b"")
    table = Table.of(data, header.columns)
    if table is None or not _all_records(table):
        table = Table.of(_tidied(key, header, data), header.columns)
    if table is None:
        raise file_error(key, "is damaged: it has binary data among its records.")
    return table


def _all_records(table: Table) -> bool:
    """No line is a comment, or starts with a tab or a space."""
    return bool(table.text[table.starts(0)].min(initial=255) > ord("#"))


def _tidied(key: str, header: Header, data: bytes) -> bytes:
    """Without empty lines, comments and stray white space, as editors and `cat` leave them."""
    records = []
    for line in filter(bytes.strip, data.split(b"\n")):
        fields = line.strip().split(b"\t" if b"\t" in line.strip() else None)
        if fields[0] == b"#CHROM" and fields[FIRST_SAMPLE:] != [name.encode() for name in header.samples]:
            raise file_error(key, "is several VCFs of different samples end to end: use `bcftools merge`.")
        if fields[0].startswith(b"#"):
            continue
        if len(fields) < header.columns <= line.count(b"\t") + 1:
            fields += [b"."] * (header.columns - len(fields))
        if len(fields) != header.columns:
            raise bad_record(key, line, f"it has {len(fields)} columns and the header has {header.columns}")
        records.append(b"\t".join(fields) + b"\n")
    return b"".join(records)


def _without_placeholder(
    table: Table, start: NDArray[np.int64], length: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """The length of ALT without a final placeholder and its comma: -1 when nothing else is there."""
    last_letter = table.text[start + length - 1]
    found = (last_letter == ord(".")) & (length == 1)
    shorter = length - 2 * found
    rows = np.flatnonzero(last_letter == ord(">"))
    stop = start[rows] + length[rows]
    for name in (name.encode() for name in PLACEHOLDERS[:2]):
        body = name[:-1]
        word = table.words(np.maximum(stop - len(name), 0)) & np.uint64((1 << 8 * len(body)) - 1)
        matching = rows[word == np.uint64(int.from_bytes(body, "little"))]
        found[matching] = True
        shorter[matching] -= len(name) + 1
    return shorter, found


def _commas_and_symbols(
    table: Table, start: NDArray[np.int64], length: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    open_ended, commas = np.zeros(len(start), dtype=bool), np.zeros(len(start), dtype=np.int64)
    rows = np.flatnonzero(length > 1)
    # An index for each letter would take too much memory for the few that spell out a structural variant.
    for row in rows[length[rows] > _LONGEST_SCANNED_ALT].tolist():
        letters = table.text[start[row] : start[row] + length[row]]
        open_ended[row], commas[row] = (
            IS_STRUCTURAL_LETTER[letters].any(),
            np.count_nonzero(letters == ord(",")),
        )
    rows = rows[length[rows] <= _LONGEST_SCANNED_ALT]
    letters, offsets = table.text[spans(start[rows], length[rows])], offsets_of(length[rows])

    def rows_with(found: NDArray[np.bool_]) -> NDArray[np.int64]:
        return rows[np.searchsorted(offsets, np.flatnonzero(found), side="right") - 1]

    open_ended[rows_with(IS_STRUCTURAL_LETTER.take(letters))] = True
    np.add.at(commas, rows_with(letters == ord(",")), 1)
    return commas, open_ended
