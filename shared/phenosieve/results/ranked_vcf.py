"""`ranked.vcf.gz`: the input's records that hold a candidate, with their ranks."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phenosieve import __version__
from phenosieve.columns import Ragged, Strings, first_of_each, slabs, strings, tied_places
from phenosieve.excerpts import Excerpts
from phenosieve.results.files import RANKED_VCF_FILE
from phenosieve.results.patterns import filled
from phenosieve.results.ranking import RankedGenes, RankedVariants
from phenosieve.results.tabix import indexed_bgzf, packed_run
from phenosieve.variants.candidates import Candidates
from phenosieve.vcf.fields import Fields
from phenosieve.vcf.header import SITE_COLUMNS, Header

INDEX_FILE = f"{RANKED_VCF_FILE}.tbi"

# Each has a value for every candidate of the record, which is one ALT in one gene, best first.
_OUR_FIELDS = {
    "PHENOSIEVE_RANK": ("Integer", "Rank of the gene, for each candidate (an ALT in a gene), best first"),
    "PHENOSIEVE_GENE": ("String", "Gene of each candidate"),
    "PHENOSIEVE_SCORE": ("Float", "Score of each candidate's gene"),
    "PHENOSIEVE_ALT": ("Integer", "Which ALT each candidate is, from 1"),
    "PHENOSIEVE_CONTRIBUTING": (
        "Integer",
        "1 where the candidate is part of the genotype that gave the score",
    ),
}
_OUR_INFO = ("%s%s" + ";".join(f"{key}=%s" for key in _OUR_FIELDS)).encode()
_EARLIER_RANKING = re.compile(r";?PHENOSIEVE_\w+=[^;\n]*")
_INFO_VALUE = re.compile(r"=[^;]*")
_IDENTIFIER = re.compile(r'[^\s,<>="]+')
_UNDECLARED = {
    "INFO": {"END": ("1", "Integer")},
    "FORMAT": {"GT": ("1", "String"), "DP": ("1", "Integer"), "AD": (".", "Integer"), "GQ": ("1", "Float")},
}
_FILTER, _INFO, _FORMAT = 6, 7, 8
_Spelled = NDArray[np.object_]  # of bytes
_Used = dict[str, set[str]]  # the names that the records have in FILTER, INFO and FORMAT


def ranked_vcf(
    headers: Sequence[Header], samples: Sequence[str], genes: RankedGenes, variants: RankedVariants | None
) -> dict[str, bytes]:
    used: _Used = {"FILTER": set(), "INFO": set(), "FORMAT": set()}
    contigs: list[tuple[str, int]] = []
    runs = []
    first = last = np.zeros(0, dtype=np.int32)
    if variants is not None and len(variants):
        candidates, sites = variants.candidates, variants.candidates.sites
        records = _rows_by_record(candidates, variants.rank)
        leading = records.values[records.offsets[:-1]]
        first, last = sites.pos[leading], _last_positions(candidates, records)
        chrom, line = _contig_names(candidates, leading), sites.line[leading]
        contigs, numbers = list(Counter(chrom.tolist()).items()), np.arange(len(records))
        for slab in slabs(len(records), line.lengths().mean()):
            fields = _fields(chrom[slab], line[slab].tolist())
            used["FILTER"] |= _names(fields[:, _FILTER].distinct()[0], ";")
            used["INFO"] |= _info_keys(fields[:, _INFO])
            used["FORMAT"] |= _names(fields[:, _FORMAT].distinct()[0], ":")
            values = _our_values(records.take(numbers[slab]), genes, variants)
            runs.append(packed_run(_with_our_info(fields, values)))
    header = "\n".join(_header_lines(headers, samples, [name for name, _ in contigs], used)) + "\n"
    files = indexed_bgzf(header.encode(), runs, contigs, first, last)
    return dict(zip((RANKED_VCF_FILE, INDEX_FILE), files, strict=True))


def _rows_by_record(candidates: Candidates, rank: NDArray[np.integer]) -> Ragged:
    """Records in the order of the genome, and each one's rows by rank."""
    sites = candidates.sites
    order = np.lexsort((sites.alt_number, rank, sites.pos, candidates.alleles.contig))
    # Only rows at one position can be of one record, so the text of the others is left where it is.
    tied, first = tied_places(first_of_each(sites.pos[order])), np.arange(len(order))
    seen: dict[bytes, int] = {}
    first[tied] = list(map(seen.setdefault, sites.line[order[tied]].tolist(), tied.tolist()))
    leads = first == np.arange(len(order))
    return Ragged.from_pairs((np.cumsum(leads) - 1)[first], order, int(leads.sum()))


def _last_positions(candidates: Candidates, records: Ragged) -> NDArray[np.int32]:
    sites = candidates.sites
    written = sites.pos + np.fromiter(map(len, sites.ref.tolist()), np.int32, len(sites)) - 1
    return records.reduce(np.maximum, np.maximum(written, candidates.alleles.end)[records.values])


def _contig_names(candidates: Candidates, rows: NDArray[np.int32]) -> Strings:
    """Two VCFs may spell one contig in two ways, and an index allows one: the earlier file's."""
    contig, order = candidates.alleles.contig[rows], np.argsort(candidates.sites.source[rows], kind="stable")
    present, first = np.unique(contig[order], return_index=True)
    names = candidates.sites.chrom[rows[order[first]]]
    return strings(map(str.strip, names))[np.searchsorted(present, contig)]


def _fields(chrom: Strings, lines: list[bytes]) -> Fields:
    """With `chrom` as CHROM, and without the keys of an earlier ranking."""
    fields = Fields.of(lines)
    names, which = fields[:, 0].distinct()
    if b"PHENOSIEVE_" not in fields.table.data and (names[which] == chrom).all():
        return fields
    cells = strings(fields.tolist()).reshape(len(lines), -1)
    cells[:, 0] = chrom
    cells[:, _INFO] = [_EARLIER_RANKING.sub("", info) for info in cells[:, _INFO]]
    return Fields.of(["\t".join(row).encode() for row in cells.tolist()])


def _with_our_info(fields: Fields, values: list[_Spelled]) -> bytes:
    """The records' text. What lies between the end of one INFO and the end of the next is copied whole."""
    table, (start, stop) = fields.table, fields[:, _INFO].bounds()
    is_empty = (stop == start) | ((stop == start + 1) & (table.text[start] == ord(".")))
    text = table.text.copy()
    text[table.marks[:, -1]] = ord("\n")
    ends = np.where(is_empty, start, stop)
    *before, last = Excerpts(text.tobytes(), np.append(0, stop), np.append(ends, len(text))).tolist()
    separator = np.array([b";", b""], dtype=object)[is_empty.view(np.uint8)]
    return filled(_OUR_INFO, [before, *(column.tolist() for column in (separator, *values))]) + last


def _our_values(records: Ragged, genes: RankedGenes, variants: RankedVariants) -> list[_Spelled]:
    """Along `_OUR_FIELDS`, a value for each record."""
    rows = records.values
    ranks, gene = np.unique(variants.rank[rows], return_inverse=True)
    alt = variants.candidates.sites.alt_number[rows]
    columns = (
        _spelled("%d", ranks)[gene],
        _spelled("%s", genes.symbol[ranks - 1])[gene],
        _spelled("%.6g", genes.score[ranks - 1])[gene],
        _spelled("%d", np.arange(alt.max() + 1))[alt],
        _spelled("%d", np.arange(2))[variants.contributing[rows].view(np.uint8)],
    )
    shared = np.flatnonzero(records.lengths() > 1)
    several = Ragged(records.offsets, np.arange(len(rows), dtype=np.int32)).take(shared)
    values = [column[records.offsets[:-1]] for column in columns]
    for column, of_record in zip(columns, values, strict=True):
        texts = column[several.values].tolist()
        of_record[shared] = [b",".join(texts[a:b]) for a, b in pairwise(several.offsets.tolist())]
    return values


def _spelled(pattern: str, values: NDArray[Any]) -> _Spelled:
    return np.array(filled(f"{pattern}\t", [values.tolist()]).encode().split(b"\t")[:-1], dtype=object)


def _header_lines(
    headers: Sequence[Header], samples: Sequence[str], contigs: list[str], used: _Used
) -> Iterator[str]:
    """Only definitions are carried over, and each is written anew: an input's header may be malformed."""
    yield "##fileformat=VCFv4.2"
    yield f"##source=phenosieve {__version__}"
    declared = {name: fields for header in headers for name, fields in header.declared("contig").items()}
    for name in contigs:
        length = declared.get(name, {}).get("length", "")
        yield f"##contig=<ID={name},length={length}>" if length.isdecimal() else f"##contig=<ID={name}>"
    yield from _definitions("FILTER", used["FILTER"], headers)
    stated = _names((key for header in headers for key in header.declared("INFO")), ";")
    yield from _definitions("INFO", (used["INFO"] | stated) - _OUR_FIELDS.keys(), headers)
    for key, (kind, description) in _OUR_FIELDS.items():
        yield f'##INFO=<ID={key},Number=.,Type={kind},Description="{description}">'
    yield from _definitions("FORMAT", used["FORMAT"], headers)
    yield "\t".join((*SITE_COLUMNS, "FORMAT", *samples) if samples else SITE_COLUMNS)


def _info_keys(infos: Fields) -> set[str]:
    """Of INFO columns that differ only in their numbers, one is looked at."""
    shapes = infos.joined().translate(None, b"0123456789.-").split(b"\t")
    rows = np.fromiter(dict(zip(shapes, range(len(infos)), strict=False)).values(), np.int64)
    return _names((_INFO_VALUE.sub("", info) for info in infos[rows].tolist()), ";")


def _names(lists: Iterable[str], separator: str) -> set[str]:
    return {name for text in set(lists) for name in text.split(separator) if _IDENTIFIER.fullmatch(name)} - {
        "."
    }


def _definitions(kind: str, names: set[str], headers: Sequence[Header]) -> Iterator[str]:
    declared = [header.declared(kind) for header in headers]
    for name in sorted(names):
        found = [definitions[name] for definitions in declared if name in definitions]
        description = re.sub(r'["\\\x00-\x1f]', "", found[0].get("Description", "")) if found else ""
        typed = "" if kind == "FILTER" else "Number={},Type={},".format(*_number_and_type(kind, name, found))
        yield f'##{kind}=<ID={name},{typed}Description="{description}">'


def _number_and_type(kind: str, name: str, found: list[dict[str, str]]) -> tuple[str, str]:
    """Where two VCFs disagree, the looser reading holds both."""
    numbers, types = ({fields.get(key, "") for fields in found} for key in ("Number", "Type"))
    if not found or not types <= {"Integer", "Float", "Flag", "Character", "String"}:
        return _UNDECLARED[kind].get(name, (".", "String"))
    number = numbers.pop() if len(numbers) == 1 else "."
    looser = "Float" if types == {"Integer", "Float"} else "String"
    return number if re.fullmatch(r"\d+|[ARG]", number) else ".", types.pop() if len(types) == 1 else looser
