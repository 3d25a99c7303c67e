"""Reads the ALT alleles that are not a few plain bases."""

import math
import re
from typing import NamedTuple

from phenosieve.variants.alleles import Kind
from phenosieve.variants.reasons import Reason
from phenosieve.vcf.block import PLACEHOLDERS
from phenosieve.vcf.header import Header

LONGEST_SMALL_ALLELE = 1000
_SHORTEST_UNPADDED = 20

_BASES = re.compile("[ACGTN]+")
_BREAKEND = re.compile(r"[ACGTN.]*([\[\]])[^\[\]]+:\d+\1[ACGTN.]*|\.[ACGTN]+|[ACGTN]+\.")
_SYMBOL = re.compile(r"<([^<>]+)>")
_COPIES = re.compile(r"CN=?(\d+)")
_REPEAT = re.compile(r"STR\d*|CNV:TR|VNTR")
_REPEAT_CALLER = re.compile(r"##(source=ExpansionHunter|trgtVersion=|command=\S*(GangSTR|HipSTR))")
_KINDS = {
    "DEL": Kind.DELETION,
    "LOSS": Kind.DELETION,
    "DUP": Kind.DUPLICATION,
    "GAIN": Kind.DUPLICATION,
    "INV": Kind.INVERSION,
    "INS": Kind.INSERTION,
    "BND": Kind.BREAKEND,
    "TRA": Kind.BREAKEND,
}


class Shape(NamedTuple):
    kind: Kind
    end: int


def lists_repeats(header: Header) -> bool:
    """Whether a repeat caller wrote the file: its records without an ALT are repeat genotypes too."""
    return bool(_REPEAT_CALLER.search(header.meta))


def info_fields(info: str) -> dict[str, str]:
    return {key: value for key, _, value in (field.partition("=") for field in info.split(";"))}


def shape_of(pos: int, ref: str, alt: str, number: int, info: str, copy_change: float) -> Shape | Reason:
    """`number` counts the record's ALTs from 1; `copy_change` is the proband's CN less the normal one."""
    if alt in PLACEHOLDERS or alt in ("*", "<X>", ref):
        return Reason.NOT_A_VARIANT
    if symbol := _SYMBOL.fullmatch(alt):
        return _symbolic(pos, symbol[1], number, info_fields(info), copy_change)
    if _BREAKEND.fullmatch(alt):
        return Shape(Kind.BREAKEND, pos)
    if _BASES.fullmatch(ref) and _BASES.fullmatch(alt):
        return Shape(_spelled_kind(ref, alt, info), pos + len(ref) - 1)
    return Reason.MALFORMED_ALLELE


def _spelled_kind(ref: str, alt: str, info: str) -> Kind:
    # Sniffles writes a lone N for the empty side, and so no true padding base.
    longest_small = _SHORTEST_UNPADDED if "N" in (ref, alt) else LONGEST_SMALL_ALLELE
    if max(len(ref), len(alt)) <= longest_small:
        return Kind.SMALL
    if "SVTYPE=INV" in info:
        return Kind.INVERSION
    if len(ref) > len(alt):
        return Kind.DELETION
    return Kind.SMALL if len(ref) == len(alt) else Kind.INSERTION


def _symbolic(pos: int, symbol: str, number: int, info: dict[str, str], copy_change: float) -> Shape | Reason:
    if _REPEAT.fullmatch(symbol):
        return Reason.UNSUPPORTED
    kind = _KINDS.get(symbol.partition(":")[0])
    if copies := _COPIES.fullmatch(symbol):
        copy_change = int(copies[1]) - 1  # of one haplotype
    if copies or symbol.partition(":")[0] == "CNV":
        if copy_change == 0:
            return Reason.NOT_IN_PROBAND
        if not math.isnan(copy_change):
            kind = Kind.DELETION if copy_change < 0 else Kind.DUPLICATION
        else:
            kind = _KINDS.get(info.get("SVTYPE", ""))
    if kind is None:
        return Reason.UNSUPPORTED
    if kind in (Kind.INSERTION, Kind.BREAKEND):
        return Shape(kind, pos)
    end = _end(pos, number, info)
    return Reason.MALFORMED_ALLELE if end is None else Shape(kind, end)


def _end(pos: int, number: int, info: dict[str, str]) -> int | None:
    """END serves the whole record, so where each ALT has its own SVLEN that comes first."""
    lengths = info.get("SVLEN", "").split(",")
    length, end = _whole(lengths[min(number, len(lengths)) - 1].lstrip("-")), _whole(info.get("END", ""))
    if length and (len(lengths) > 1 or end <= pos):
        return pos + length
    return end if end > pos else None


def _whole(text: str) -> int:
    return min(int(text[:12]), 1 << 30) if text.isascii() and text.isdigit() else 0
