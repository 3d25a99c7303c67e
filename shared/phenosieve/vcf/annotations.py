"""Frequencies and predictor scores that an annotator has already written into a VCF's INFO column."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phenosieve.variants.evidence import PREDICTORS
from phenosieve.vcf.calls import number_or_nan
from phenosieve.vcf.header import Header
from phenosieve.vcf.records import SplitAlleles
from phenosieve.vcf.structural import info_fields

_FREQUENCY = len(PREDICTORS)  # the column after the predictors'
_HIGHEST_SCORE = 100
_PREDICTOR_NAMES = {
    "cadd": r"cadd(_phred(_hg19)?)?",
    "dann": r"dann(_score)?",
    "gwava": r"gwava(_score)?",
    "revel": r"revel(_score|_max)?",
    "alphamissense": r"am_pathogenicity|alphamissense(_score|_pathogenicity)?",
    "spliceai": r"spliceai(_pred)?_ds_([ad][gl]|max)",
}
# Finnish, Ashkenazi, Amish, Middle Eastern and "other" are left out: founder alleles are common there.
_POPULATION = "afr|amr|eas|nfe|sas|eur|all|popmax|grpmax"
_DATABASE_FREQUENCY = re.compile(
    rf"(?=.*_(af|{_POPULATION})(_|$))(gnomad[eg]?|exac|1000g(p3)?|topmed)v?\d*"
    rf"(_(af|{_POPULATION}|exomes?|genomes?|joint|[eg]|adj|v?\d+))+"
    r"|af_(popmax|grpmax)(_joint)?"
)
# VEP's names for 1000 Genomes. As INFO keys, the same names describe the call set itself.
_VEP_FREQUENCY = re.compile(r"((afr|amr|eas|eur|sas)_)?af")


class _Table(NamedTuple):
    """An INFO key that holds rows of `|`-separated fields, as VEP and SpliceAI write."""

    columns: dict[int, int]  # from a field's place to its column of the output
    allele: int | None
    allele_number: int | None
    keeps_padding: bool


@dataclass(frozen=True)
class Annotations:
    plain: dict[str, int]  # from an INFO key to its column of the output
    tables: dict[str, _Table]

    @classmethod
    def declared_in(cls, header: Header) -> "Annotations":
        plain, tables = {}, {}
        for key, attributes in header.declared("INFO").items():
            if layout := re.search(r"Format: *'?([^\"]*\|[^\"']*)", attributes.get("Description", "")):
                if (table := _table(key, layout[1].lower().split("|"))).columns:
                    tables[key] = table
            elif (column := _column(key)) is not None:
                plain[key] = column
        return cls(plain, tables)

    def read(self, split: SplitAlleles) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The highest frequency of each allele, and its highest scores as [rows, PREDICTORS]."""
        found = np.full((len(split), _FREQUENCY + 1), np.nan, dtype=np.float32)
        if self.plain or self.tables:
            texts: list[str] = []
            columns: list[int] = []
            ends = []
            for row, number in enumerate(split.sites.alt_number.tolist()):
                for own_columns, own_texts in self._values(split.sites.line.at(row).decode(), number):
                    columns += own_columns
                    texts += own_texts
                ends.append(len(texts))
            values = np.fromiter(map({text: _highest(text) for text in set(texts)}.__getitem__, texts), "f8")
            rows, column = (
                np.repeat(np.arange(len(split)), np.diff(np.array([0, *ends]))),
                np.array(columns, dtype=int),
            )
            sound = (values >= 0) & (values <= np.where(column == _FREQUENCY, 1, _HIGHEST_SCORE))
            np.fmax.at(found, (rows[sound], column[sound]), values[sound].astype(np.float32))
        return found[:, _FREQUENCY], found[:, :_FREQUENCY]

    def _values(self, line: str, number: int) -> Iterator[tuple[Iterable[int], Iterable[str]]]:
        """Columns of the output, and the text for each."""
        _, _, _, ref, alt, _, _, info = line.split("\t", 8)[:8]
        alts, fields = alt.upper().split(","), info_fields(info)
        for key in self.plain.keys() & fields.keys():
            values = fields[key].split(",")
            if len(values) == len(alts):  # else it is not known which allele a value belongs to
                yield [self.plain[key]], [values[number - 1]]
        for key in self.tables.keys() & fields.keys():
            table = self.tables[key]
            entries = _entries_of_allele(table, fields[key], ref.upper(), alts, number)
            # Most transcripts repeat the same values. With field 0 added, even one column gives a tuple.
            for texts in set(map(itemgetter(*table.columns, 0), entries)):
                yield table.columns.values(), texts[:-1]


def _highest(text: str) -> float:
    """VEP joins several values with `&`."""
    return max((value for value in map(number_or_nan, text.split("&")) if value >= 0), default=np.nan)


def _column(name: str) -> int | None:
    plain = re.sub(r"[^a-z0-9]+", "_", name.lower()).removeprefix("dbnsfp_")
    if _DATABASE_FREQUENCY.fullmatch(plain):
        return _FREQUENCY
    matching = (predictor for predictor, names in _PREDICTOR_NAMES.items() if re.fullmatch(names, plain))
    return next(map(PREDICTORS.index, matching), None)


def _table(key: str, names: list[str]) -> _Table:
    columns, is_spliceai = {}, key.lower() == "spliceai"
    for at, name in enumerate(map(str.strip, names)):
        column = _column(f"{key}_{name}" if is_spliceai else name)
        if column is not None or _VEP_FREQUENCY.fullmatch(name):
            columns[at] = _FREQUENCY if column is None else column
    if "max_af" in names and _FREQUENCY not in columns.values():
        columns[names.index("max_af")] = _FREQUENCY
    allele, allele_number = (
        names.index(name) if name in names else None for name in ("allele", "allele_num")
    )
    return _Table(columns, allele, allele_number, keeps_padding=is_spliceai)


def _entries_of_allele(table: _Table, text: str, ref: str, alts: list[str], number: int) -> list[list[str]]:
    needed = max(*table.columns, table.allele or 0, table.allele_number or 0)
    entries = [fields for entry in text.split(",") if len(fields := entry.split("|", needed + 1)) > needed]
    if table.allele_number is not None and len(alts) > 1:
        return [entry for entry in entries if entry[table.allele_number] == str(number)]
    if table.allele is None:
        return entries if len(alts) == 1 else []
    # VEP drops the padding base that all of an indel's alleles share; SpliceAI keeps it.
    padded = all(alt[:1] in (ref[:1], "*", "<") for alt in alts) and any(len(alt) != len(ref) for alt in alts)
    name = alts[number - 1]
    if padded and not table.keeps_padding:
        name = name[1:] or "-"
    return [entry for entry in entries if entry[table.allele] == name]
