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
from phenosieve.vcf.header import FIRST_SAMPLE
from phenosieve.vcf.limits import MAX_ALTS
from phenosieve.vcf.lines import contig_code
from phenosieve.vcf.structural import LONGEST_SMALL_ALLELE, shape_of
from phenosieve.vcf.text import bad_record

NormalCopies = Callable[[NDArray[np.uint8], NDArray[np.int32]], NDArray[np.int8]]
_NOT_BASES = str.maketrans("", "", "ACGT")


@array_table
class SplitAlleles(Columns):
    """One row an ALT allele."""

    alleles: Alleles  # not yet normalised
    sites: Sites
    alt_count: NDArray[np.int16]  # of its record
    rest: Strings  # [rows, columns]: its record's fields from QUAL on
    fault: NDArray[np.uint8]  # code of the Reason why it cannot be ranked; 0 when it can


def _diploid(contig: NDArray[np.uint8], _pos: NDArray[np.int32]) -> NDArray[np.int8]:
    return np.full((len(contig), 1), 2, dtype=np.int8)


def split_alleles(
    key: str, lines: Sequence[str], source: int = 0, normal_copies: NormalCopies = _diploid
) -> SplitAlleles:
    """`normal_copies` gives [rows, samples] for contigs and positions."""
    fields = fields_of(lines)
    alt = strings(",".join(fields[:, 4]).split(",") if lines else ())
    counts = np.ones(len(lines), dtype=np.int64)
    if len(alt) > len(lines):
        counts += _each(lambda alts: alts.count(","), fields[:, 4], np.int64)
        if counts.max() > MAX_ALTS:
            raise bad_record(
                key, lines[int(counts.argmax())].encode(), f"it has over {MAX_ALTS:,} ALTs, the limit"
            )
    record = np.repeat(np.arange(len(lines)), counts)
    chrom = fields[record, 0]
    codes = {name: contig_code(name.encode()) for name in set(chrom.tolist())}
    sites = Sites(
        chrom=chrom,
        pos=_each(int, fields[:, 1], np.int32)[record],
        ref=fields[record, 3],
        alt=alt,
        source=np.full(len(alt), source, dtype=np.uint8),
        line=strings(lines)[record],
        alt_number=spans(np.ones_like(counts), counts).astype(np.int16),
    )
    rest = fields[record, 5:]
    alleles, fault = _classified(sites, _each(codes.__getitem__, chrom, np.uint8), rest, normal_copies)
    return SplitAlleles(alleles, sites, counts[record].astype(np.int16), rest, fault)


def fields_of(lines: Sequence[str]) -> Strings:
    """[lines, columns], for lines that all have as many columns."""
    if not lines:
        return np.empty((0, FIRST_SAMPLE), dtype=object)
    cells = "\t".join(lines).split("\t")
    return np.fromiter(cells, object, len(cells)).reshape(len(lines), -1)


def _each(function: Callable[[str], Any], texts: Strings, dtype: type[np.generic]) -> NDArray[Any]:
    return np.fromiter(map(function, texts.tolist()), dtype, len(texts))


def _classified(
    sites: Sites, contig: NDArray[np.uint8], rest: Strings, normal_copies: NormalCopies
) -> tuple[Alleles, NDArray[np.uint8]]:
    (ref, ref_length, plain_ref), (alt, _, plain_alt) = _spelled(sites.ref), _spelled(sites.alt)
    end = sites.pos + ref_length - 1
    kind, fault = np.full(len(sites), Kind.SMALL, dtype=np.uint8), np.zeros(len(sites), dtype=np.uint8)
    odd = np.flatnonzero(~(plain_ref & plain_alt) | (ref == alt))
    for row, normal in zip(
        odd.tolist(), normal_copies(contig[odd], sites.pos[odd])[:, 0].tolist(), strict=True
    ):
        _, _, info, *calls = rest[row]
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
