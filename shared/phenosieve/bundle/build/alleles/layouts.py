"""Where each provider's table keeps an allele and its value."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from xopen import xopen

from phenosieve.bundle.build.alleles.numbers import Numbers
from phenosieve.bundle.build.sources import Source, plain_name
from phenosieve.errors import InputError
from phenosieve.genome import Assembly

ValueReader = Callable[[Numbers], NDArray[np.float32]]

# A number stands for a column's place, from 1, in a file without a header.
_NAMED = {"chrom": "chrom", "pos": "pos", "ref": "ref", "alt": "alt"}
_PROVIDERS_COLUMNS: dict[str, dict[str, str]] = {
    "frequency": {**_NAMED, "value": "AF"},
    "cadd": {**_NAMED, "value": "PHRED"},
    "alphamissense": {**_NAMED, "value": "am_pathogenicity"},
    "revel": {**_NAMED, "chrom": "chr", "value": "REVEL"},
    "spliceai": {**_NAMED, "value": "SpliceAI"},
    "dann": {"chrom": "1", "pos": "2", "ref": "3", "alt": "4", "value": "5"},
    "gwava": {"chrom": "1", "pos": "3", "ref": "", "alt": "", "value": "6"},  # one score for all bases
}
_REVEL_POSITION = {"GRCh37": "hg19_pos", "GRCh38": "grch38_pos"}
_SPLICEAI_DELTAS = range(2, 6)

# Finnish, Ashkenazi, Amish, Middle Eastern and "other" are left out: founder alleles are common there.
_POPULATIONS = ("afr", "amr", "eas", "eur", "nfe", "sas")
# One carrier among a few people says little: a frequency needs either of these behind it.
_ENOUGH_ALLELES, _ENOUGH_CARRIERS = 1000, 5


@dataclass(frozen=True)
class Layout:
    header_bytes: int
    separator: bytes
    columns: int
    chrom: int
    pos: int
    ref: int | None
    alt: int | None
    values: ValueReader
    is_vcf: bool = False


def layout_of(source: Source, path: Path, assembly: Assembly) -> Layout:
    kind = source.spec.kind
    names = _PROVIDERS_COLUMNS[kind] | ({"pos": _REVEL_POSITION[assembly]} if kind == "revel" else {})
    names |= source.spec.columns
    comments, first = _head(path)
    header_bytes = sum(map(len, comments))
    separator = b"," if b"\t" not in first and b"," in first else b"\t"
    if comments and comments[0].startswith(b"##fileformat=VCF"):
        declared = re.findall(r"##INFO=<ID=([^,>]+)", b"".join(comments).decode(errors="replace"))
        values = _info_reader(source, names["value"], declared)
        return Layout(header_bytes, b"\t", comments[-1].count(b"\t") + 1, 0, 1, 3, 4, values, is_vcf=True)
    header, named = _cells(first, separator), {plain_name(n) for n in names.values() if n and not n.isdigit()}
    if named & set(header):
        header_bytes += len(first)
    elif named and comments:
        header = _cells(comments[-1], separator)
    place = partial(_place, source, header, names)
    ref, alt = (place(part) if names[part] else None for part in ("ref", "alt"))
    values = partial(Numbers.column, column=place("value"))
    return Layout(header_bytes, separator, len(header), place("chrom"), place("pos"), ref, alt, values)


def _head(path: Path) -> tuple[list[bytes], bytes]:
    comments: list[bytes] = []
    with xopen(path, "rb", threads=0) as lines:
        for line in lines:
            if not line.startswith(b"#"):
                return comments, line
            comments.append(line)
    return comments, b""


def _cells(line: bytes, separator: bytes) -> list[str]:
    return [plain_name(cell.decode("utf-8-sig", errors="replace")) for cell in line.split(separator)]


def _place(source: Source, header: Sequence[str], names: Mapping[str, str], part: str) -> int:
    name = plain_name(names[part])
    if name.isdigit() and 0 < int(name) <= len(header):
        return int(name) - 1
    if name not in header:
        raise InputError(
            f"{source.name} has no column {names[part]}. It must list alleles by genomic position; "
            "if it does, name its columns in the manifest's `columns`."
        )
    return header.index(name)


def _info_reader(source: Source, key: str, declared: Sequence[str]) -> ValueReader:
    if source.spec.kind == "frequency" and "value" not in source.spec.columns:
        spelled = {name.lower(): name for name in declared}
        groups = [group for name in _POPULATIONS if (group := _Group.of(spelled, f"_{name}"))]
        if groups := groups or [group for group in [_Group.of(spelled, "")] if group]:
            return partial(_highest_frequency, groups)
    if key not in declared:
        raise InputError(
            f"{source.name} declares no INFO key {key}: name it as `value` in the manifest's `columns`."
        )
    if key == "SpliceAI":
        return partial(Numbers.highest_field, key=key, fields=_SPLICEAI_DELTAS)
    return partial(Numbers.info, key=key)


@dataclass(frozen=True)
class _Group:
    """The INFO keys of one population."""

    frequency: str | None
    count: str | None
    total: str | None

    @classmethod
    def of(cls, spelled: Mapping[str, str], suffix: str) -> "_Group | None":
        keys = (
            spelled.get(f"{key}{suffix}") or spelled.get(f"{suffix[1:]}_{key}") for key in ("af", "ac", "an")
        )
        group = cls(*keys)
        return group if group.frequency or (group.count and group.total) else None

    def read(self, numbers: Numbers) -> NDArray[np.float32]:
        if not self.total:
            return numbers.info(str(self.frequency))
        total = numbers.info(self.total)
        frequency = (
            numbers.info(self.frequency)
            if self.frequency
            else numbers.info(str(self.count)) / np.fmax(total, 1)
        )
        doubtful = (total < _ENOUGH_ALLELES) & (frequency * total < _ENOUGH_CARRIERS - 0.5)
        return np.where(doubtful, np.float32(np.nan), frequency)


def _highest_frequency(groups: Sequence[_Group], numbers: Numbers) -> NDArray[np.float32]:
    return np.asarray(np.fmax.reduce([group.read(numbers) for group in groups]))
