"""Scans blocks of binary BCF records. Those that pass the scan are turned into text by htslib."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import array_table, offsets_of
from phenosieve.excerpts import Excerpts
from phenosieve.vcf.bcf_bounds import FIXED, RecordFinder, damaged, fixed_parts
from phenosieve.vcf.block import IS_STRUCTURAL_LETTER, PLACEHOLDERS, SampleColumns, Scan, snv_letters
from phenosieve.vcf.header import BCF_MAGIC, FIRST_SAMPLE, SITE_COLUMNS, Header
from phenosieve.vcf.htslib import ParseError, parsed_records
from phenosieve.vcf.lines import UNKNOWN_CONTIG, contig_code
from phenosieve.vcf.packing import Piece

_LONG_TEXT = 15


@dataclass(frozen=True)
class BcfReader:
    key: str
    header: Header

    def blocks(self, pieces: Iterator[Piece], stop: int, header_bytes: int | None) -> Iterator["BcfBlock"]:
        """The records that start in a byte range. The first range alone has `header_bytes`."""
        finder = RecordFinder(self.key, len(self.header.samples), len(self._contigs))
        for data, bounds, fixed in finder.blocks(pieces, stop, header_bytes):
            yield BcfBlock(self, data, bounds, self._scan(data, bounds[:-1], fixed))

    def block_of(self, records: list[bytes]) -> "BcfBlock":
        data, bounds = b"".join(records), offsets_of(list(map(len, records)))
        return BcfBlock(self, data, bounds, self._scan(data, bounds[:-1], fixed_parts(data, bounds[:-1])))

    def as_text(self, records: list[bytes], samples: SampleColumns) -> list[bytes]:
        if not records:
            return []
        present = sorted({sample for sample in samples if sample is not None})
        try:
            variants = parsed_records((self._head, *records), [str(sample) for sample in present])
            lines = [str(variant)[:-1].encode() for variant in variants]
        except (ParseError, UnicodeError) as error:
            raise damaged(self.key) from error
        self.check_columns(b"".join(lines), len(lines) * (FIRST_SAMPLE - 1 + len(present)))
        if list(samples) == present:
            return lines
        order = [-1 if sample is None else FIRST_SAMPLE + present.index(sample) for sample in samples]
        rows = ((line + b"\t./.").split(b"\t") for line in lines)
        return [b"\t".join(fields[:FIRST_SAMPLE] + [fields[column] for column in order]) for fields in rows]

    def check_columns(self, text: bytes, tabs: int) -> None:
        """BCF's strings can hold the letters that end a column or a line of text."""
        if text.count(b"\t") > tabs or b"\n" in text:
            raise damaged(self.key)

    @cached_property
    def _head(self) -> bytes:
        """Samples go by number, since cyvcf2 cannot select one whose name has a comma."""
        numbers = map(str, range(len(self.header.samples)))
        names = (*SITE_COLUMNS, "FORMAT", *numbers)[: self.header.columns]
        text = "\n".join((self.header.meta, "\t".join(names), "\0")).encode()
        return BCF_MAGIC + len(text).to_bytes(4, "little") + text

    @cached_property
    def _contigs(self) -> NDArray[np.uint8]:
        declared = self.header.declared("contig")
        numbers = [int(fields.get("IDX", number)) for number, fields in enumerate(declared.values())]
        codes = np.full(max(numbers, default=-1) + 1, UNKNOWN_CONTIG, dtype=np.uint8)
        codes[numbers] = [contig_code(name.encode()) for name in declared]
        return codes

    def _scan(self, data: bytes, starts: NDArray[np.int64], fixed: NDArray[np.void]) -> Scan:
        text = np.frombuffer(data, np.uint8)
        ref, alt = _ref_and_first_alt(text, starts)
        alts = fixed["alleles"].astype(np.int64) - 1
        placeholder, open_ended = _symbols(text, alt, alts)
        alts = np.maximum(alts - placeholder, 0)
        single = (alts == 1) & (ref.length == 1) & (alt.length == 1) & ~open_ended
        return Scan(
            contig=self._contigs.take(fixed["contig"]),
            pos=fixed["pos"].astype(np.int64) + 1,
            ref_length=ref.length,
            alts=alts,
            placeholder=placeholder,
            open_ended=open_ended,
            snv=snv_letters(text.take(ref.start, mode="clip"), text.take(alt.start, mode="clip"), single),
        )


@array_table
class BcfBlock:
    reader: BcfReader
    data: bytes
    bounds: NDArray[np.int64]
    scan: Scan

    def spellings(self, rows: NDArray[np.int64]) -> list[bytes]:
        ref, alt = _ref_and_first_alt(np.frombuffer(self.data, np.uint8), self.bounds[rows])
        bounds = zip(
            *(offsets.tolist() for offsets in (ref.start, ref.stop, alt.start, alt.stop)), strict=True
        )
        spellings = [self.data[a:b] + b"\t" + self.data[c:d] for a, b, c, d in bounds]
        self.reader.check_columns(b"".join(spellings), len(rows))
        return spellings

    def records(self, rows: NDArray[np.int64], samples: SampleColumns) -> list[bytes]:
        return self.whole(rows)

    def whole(self, rows: NDArray[np.int64]) -> list[bytes]:
        return Excerpts(self.data, self.bounds[rows], self.bounds[rows + 1]).tolist()

    def lines(self, rows: NDArray[np.int64], samples: SampleColumns) -> list[bytes]:
        return self.reader.as_text(self.records(rows, samples), samples)


@array_table
class _Texts:
    """One of BCF's typed strings from each record."""

    start: NDArray[np.int64]
    length: NDArray[np.int64]

    @classmethod
    def at(cls, text: NDArray[np.uint8], offsets: NDArray[np.int64]) -> "_Texts":
        start, length = offsets + 1, (text.take(offsets, mode="clip") >> 4).astype(np.int64)
        # A longer one has its length in a typed number of 1, 2 or 4 bytes.
        if len(rows := np.flatnonzero(length == _LONG_TEXT)):
            number = text.take(start[rows, np.newaxis] + np.arange(5), mode="clip").astype(np.int64)
            width = 1 << (number[:, 0] & 3) >> 1
            length[rows] = (number[:, 1:] @ (1 << 8 * np.arange(4))) & (1 << 8 * width) - 1
            start[rows] += 1 + width
        return cls(start, length)

    @property
    def stop(self) -> NDArray[np.int64]:
        return self.start + self.length


def _ref_and_first_alt(text: NDArray[np.uint8], starts: NDArray[np.int64]) -> tuple[_Texts, _Texts]:
    identifier = _Texts.at(text, starts + FIXED.itemsize)
    ref = _Texts.at(text, identifier.stop)
    return ref, _Texts.at(text, ref.stop)


def _symbols(
    text: NDArray[np.uint8], alt: _Texts, alts: NDArray[np.int64]
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which records end in a placeholder, and which have other alleles that may be structural."""
    placeholder, open_ended = alts == 0, np.zeros(len(alts), dtype=bool)
    rows, left = np.arange(len(alts)), alts - 1
    while len(rows):
        first, last = (
            IS_STRUCTURAL_LETTER.take(text.take(at, mode="clip")) for at in (alt.start, alt.stop - 1)
        )
        odd = np.flatnonzero((first | last) & (left >= 0))
        for name in PLACEHOLDERS if len(odd) else ():
            found = odd[(left[odd] == 0) & (alt.length[odd] == len(name))]
            for index, letter in enumerate(name.encode() if len(found) else b""):
                found = found[text.take(alt.start[found] + index, mode="clip") == letter]
            placeholder[rows[found]] = True
        open_ended[rows[odd[~placeholder[rows[odd]]]]] = True
        more = np.flatnonzero(left > 0)
        rows, left, alt = rows[more], left[more] - 1, _Texts.at(text, alt.start[more] + alt.length[more])
    return placeholder, open_ended
