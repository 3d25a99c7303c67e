"""A lab's own allele frequencies: a VCF with AF, or a table with a header line."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import array_table
from phenosieve.errors import InputError
from phenosieve.genome import CONTIG_LENGTHS, contig_index
from phenosieve.store import Store
from phenosieve.variants.alleles import Alleles, Kind
from phenosieve.variants.keys import allele_keys
from phenosieve.variants.normalise import normalise
from phenosieve.vcf.calls import number_or_nan
from phenosieve.vcf.header import BCF_MAGIC
from phenosieve.vcf.limits import MAX_LAB_ALLELES
from phenosieve.vcf.lines import line_blocks
from phenosieve.vcf.packing import detect_packing, pieces
from phenosieve.vcf.records import split_alleles
from phenosieve.vcf.structural import info_fields

_NAMES = {
    "chrom": "chrom|chr|chromosome|contig",
    "pos": "pos|position|start",
    "ref": "ref|reference",
    "alt": "alt|alternate|alternative",
    "af": "af|freq|frequency|allele.frequency|maf",
    "ac": "ac",
    "an": "an",
    "info": "info",
}
_TITLE_LINES = 20
_BATCH = 50_000


@array_table
class LabFrequencies:
    keys: NDArray[np.uint64]  # sorted
    frequency: NDArray[np.float32]

    def of(self, alleles: Alleles) -> NDArray[np.float32]:
        keys = allele_keys(alleles)
        rows = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        listed = (self.keys[rows] == keys) & (alleles.kind == Kind.SMALL)
        return np.where(listed, self.frequency[rows], np.float32(np.nan))


def read_lab_table(store: Store, key: str, bundle: Bundle) -> LabFrequencies:
    if not store.exists(key):
        raise InputError(f"The frequency table {key} does not exist.", field="frequency_table")
    entries = _entries(key, _lines(store, key), CONTIG_LENGTHS[bundle.info.assembly])
    keys, frequencies, count = [], [], 0
    while batch := list(islice(entries, _BATCH)):
        if (count := count + len(batch)) > MAX_LAB_ALLELES:
            raise _problem(key, f"has over {MAX_LAB_ALLELES:,} alleles: put it into a bundle instead")
        split = split_alleles(key, [record.encode() for record, _ in batch])
        usable = (split.fault == 0) & (split.alleles.kind == Kind.SMALL)
        keys.append(allele_keys(normalise(bundle, split.alleles[usable])))
        frequencies.append(np.array([frequency for _, frequency in batch], dtype=np.float32)[usable])
    if not sum(map(len, keys)):
        raise _problem(key, "gives no frequency of a small variant, as AF or as AC and AN")
    all_keys, frequency = np.concatenate(keys), np.concatenate(frequencies)
    order = np.lexsort((-frequency, all_keys))
    return LabFrequencies(all_keys[order], frequency[order])


def _problem(key: str, what: str) -> InputError:
    return InputError(f"The frequency table {PurePath(key).name} {what}.", field="frequency_table")


def _lines(store: Store, key: str) -> Iterator[str]:
    size = store.size(key)
    unpacked = pieces(store, key, detect_packing(store.read(key, 0, 32)), 0, size) if size else ()
    for block in line_blocks(key, unpacked, size, header_bytes=0):
        if block.startswith(BCF_MAGIC):
            raise _problem(key, "is a BCF: convert it to a VCF with `bcftools view`")
        yield from (line for line in block.decode("utf-8-sig", "replace").splitlines() if line[:2] != "##")


def _rows(key: str, lines: Iterator[str]) -> Iterator[dict[str, str]]:
    for line in islice(filter(str.strip, lines), _TITLE_LINES):
        separator = next((mark for mark in "\t;," if mark in line), " ")
        quote = None if line.startswith("#CHROM\t") else '"'
        rows = csv.reader(chain([line], lines), delimiter=separator, skipinitialspace=True, quotechar=quote)
        titles = [title.strip("# ").lower() for title in next(rows)]
        places = {
            name: at
            for name, known in _NAMES.items()
            for at, title in enumerate(titles)
            if re.fullmatch(known, title)
        }
        if {"chrom", "pos", "ref", "alt"} <= places.keys():
            try:
                for row in filter(any, rows):
                    yield {
                        name: " ".join(row[at].split()) if at < len(row) else ""
                        for name, at in places.items()
                    }
            except csv.Error as error:
                raise _problem(key, f"cannot be read: {error}") from error
            return
    raise _problem(key, "must be a VCF, or have the columns chrom, pos, ref, alt and af")


def _entries(key: str, lines: Iterator[str], lengths: tuple[int, ...]) -> Iterator[tuple[str, float]]:
    """Each allele as a VCF record, with its frequency."""
    for row in _rows(key, lines):
        contig, pos, alts = contig_index(row["chrom"]), number_or_nan(row["pos"]), row["alt"].split(",")
        if contig is None or not 0 < pos <= lengths[contig]:
            continue
        for alt, frequency in zip(alts, _frequencies(row, len(alts)), strict=False):
            if frequency > 1 or frequency < 0:
                raise _problem(
                    key, f"gives {frequency:g} at {row['chrom']}:{row['pos']}: it must be from 0 to 1"
                )
            if frequency >= 0:
                yield "\t".join((row["chrom"], str(int(pos)), ".", row["ref"], alt, ".", ".", ".")), frequency


def _frequencies(row: dict[str, str], alts: int) -> list[float]:
    fields = {name.lower(): value for name, value in info_fields(row.get("info", "")).items()} | row
    if stated := fields.get("af"):
        # With one ALT, a comma can only be a decimal one.
        values = stated.split(",") if alts > 1 else [stated.replace(",", ".")]
        return [number_or_nan(value.rstrip("% ")) / (100 if "%" in value else 1) for value in values]
    total = number_or_nan(fields.get("an", ""))
    return [number_or_nan(count) / total for count in fields.get("ac", "").split(",")] if total else []
