"""Splits whole records into their ALT alleles."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Columns, Strings, array_table, spans, strings
from phenosieve.variants.alleles import Alleles, Kind
from phenosieve.variants.candidates import Sites
from phenosieve.variants.reasons import CODES, Reason
from phenosieve.vcf.fields import Fields
from phenosieve.vcf.limits import MAX_ALTS
from phenosieve.vcf.lines import contig_code
from phenosieve.vcf.structural import LONGEST_SMALL_ALLELE, shape_of
from phenosieve.vcf.text import bad_record

NormalCopies = Callable[[NDArray[np.uint8], NDArray[np.int32]], NDArray[np.int8]]
_NOT_BASES = str.maketrans("", "", "ACGT")
_NOT_MARKS = bytes(range(256)).translate(None, b",\t")


@array_table
class SplitAlleles(Columns):
    """One row an ALT allele."""

    alleles: Alleles  # not yet normalised
    sites: Sites
    alt_count: NDArray[np.int16]  # of its record
    rest: Fields  # [rows, columns]: its record's fields from QUAL on
    fault: NDArray[np.uint8]  # code of the Reason why it cannot be ranked; 0 when it can


def _diploid(contig: NDArray[np.uint8], _pos: NDArray[np.int32]) -> NDArray[np.int8]:
    return np.full((len(contig), 1), 2, dtype=np.int8)


def split_alleles(
    key: str, lines: Sequence[bytes], source: int = 0, normal_copies: NormalCopies = _diploid
) -> SplitAlleles:
    """`normal_copies` gives [rows, samples] for contigs and positions."""
    fields = Fields.of(lines)
    alts = fields[:, 4].joined()
    marks = np.frombuffer(alts.translate(None, _NOT_MARKS), np.uint8)  # one after each ALT
    counts = np.diff(np.flatnonzero(marks == ord("\t")), prepend=-1)
    if counts.max(initial=0) > MAX_ALTS:
        raise bad_record(key, lines[int(counts.argmax())], f"it has over {MAX_ALTS:,} ALTs, the limit")
    alt = strings(alts.decode().replace(",", "\t").split("\t")[:-1])
    record = np.repeat(np.arange(len(lines)), counts)
    names, chrom = fields[record, 0].distinct()
    sites = Sites(
        chrom=names[chrom],
        pos=fields.table.integers(1).astype(np.int32)[record],
        ref=strings(fields[:, 3].tolist())[record],
        alt=alt,
        source=np.full(len(alt), source, dtype=np.uint8),
        line=fields.lines()[record],
        alt_number=spans(np.ones_like(counts), counts).astype(np.int16),
    )
    rest = fields[record, 5:]
    contig = _each(lambda name: contig_code(name.encode()), names, np.uint8)[chrom]
    alleles, fault = _classified(sites, contig, rest, normal_copies)
    return SplitAlleles(alleles, sites, counts[record].astype(np.int16), rest, fault)


def _each(function: Callable[[str], Any], texts: Strings, dtype: type[np.generic]) -> NDArray[Any]:
    return np.fromiter(map(function, texts.tolist()), dtype, len(texts))


def _classified(
    sites: Sites, contig: NDArray[np.uint8], rest: Fields, normal_copies: NormalCopies
) -> tuple[Alleles, NDArray[np.uint8]]:
    (ref, ref_length, plain_ref), (alt, _, plain_alt) = _spelled(sites.ref), _spelled(sites.alt)
    end = sites.pos + ref_length - 1
    kind, fault = np.full(len(sites), Kind.SMALL, dtype=np.uint8), np.zeros(len(sites), dtype=np.uint8)
    odd = np.flatnonzero(~(plain_ref & plain_alt) | (ref == alt))
    for row, normal in zip(
        odd.tolist(), normal_copies(contig[odd], sites.pos[odd])[:, 0].tolist(), strict=True
    ):
        _, _, info, *calls = rest[row].tolist()
        change = _copy_number(*calls[:2]) - normal
        shape = shape_of(int(sites.pos[row]), ref[row], alt[row], sites.alt_number[row], info, change)
        if isinstance(shape, Reason):
            fault[row] = CODES[shape]
        else:
            kind[row], end[row] = shape
    return Alleles(contig, sites.pos, end, ref, alt, kind), fault


def _spelled(texts: Strings) -> tuple[Strings, NDArray[np.int32], NDArray[np.bool_]]:
    """In upper case; their lengths; and which are a few of A, C, G and T."""
    length = _each(len, texts, np.int32)
    plain = (length > 0) & (length <= LONGEST_SMALL_ALLELE)
    joined = "\t".join(texts.tolist())
    if not joined.translate(_NOT_BASES).strip("\t"):
        return texts, length, plain
    upper = joined.upper().replace(" ", "")
    texts = strings(upper.split("\t"))
    others = strings(upper.translate(_NOT_BASES).split("\t"))
    length = _each(len, texts, np.int32)
    return texts, length, plain & (length > 0) & (others == "")


def _copy_number(keys: str = "", call: str = "") -> float:
    try:
        return round(float(dict(zip(keys.split(":"), call.split(":"), strict=False))["CN"]))
    except (KeyError, ValueError, OverflowError):
        return math.nan
