"""`ranked.vcf.gz`: the input's records that hold a candidate, with their ranks."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phenosieve import __version__
from phenosieve.columns import Ragged, Strings, strings
from phenosieve.results.files import RANKED_VCF_FILE
from phenosieve.results.tabix import indexed_bgzf
from phenosieve.variants.candidates import Candidates, Sites
from phenosieve.vcf.header import FIRST_SAMPLE, SITE_COLUMNS, Header
from phenosieve.vcf.records import fields_of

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
_EARLIER_RANKING = re.compile(r";?PHENOSIEVE_\w+=[^;\n]*")
_INFO_VALUE = re.compile(r"=[^;]*")
_IDENTIFIER = re.compile(r'[^\s,<>="]+')
_UNDECLARED = {
    "INFO": {"END": ("1", "Integer")},
    "FORMAT": {"GT": ("1", "String"), "DP": ("1", "Integer"), "AD": (".", "Integer"), "GQ": ("1", "Float")},
}
_FILTER, _INFO, _FORMAT = 6, 7, 8


def ranked_vcf(
    headers: Sequence[Header] = (),
    samples: Sequence[str] = (),
    candidates: Candidates | None = None,
    rank: NDArray[np.integer] | Sequence[int] = (),
    gene: Sequence[str] = (),
    score: NDArray[np.floating] | Sequence[float] = (),
    contributing: NDArray[np.bool_] | Sequence[bool] = (),
) -> dict[str, bytes]:
    """The last four run along `candidates`. With no arguments it gives a VCF without records."""
    fields = np.empty((0, FIRST_SAMPLE), dtype=object)
    first = last = np.zeros(0, dtype=np.int32)
    ours: list[str] = []
    if candidates is not None and len(candidates):
        records = _rows_by_record(candidates, np.asarray(rank))
        leading = records.values[records.offsets[:-1]]
        fields = _fields(candidates.sites[leading], candidates.alleles.contig[leading])
        first, last = candidates.sites.pos[leading], _last_positions(candidates, records)
        columns = (rank, gene, score, candidates.sites.alt_number, np.asarray(contributing, dtype=np.uint8))
        ours = _our_info(records, *(np.asarray(column)[records.values] for column in columns))
    contigs = list(Counter(fields[:, 0].tolist()).items())
    header = "\n".join(_header_lines(headers, samples, [name for name, _ in contigs], fields)) + "\n"
    infos = zip(fields[:, _INFO].tolist(), ours, strict=True)
    fields[:, _INFO] = [own if info in ("", ".") else f"{info};{own}" for info, own in infos]
    lines = [f"{line}\n".encode() for line in map("\t".join, zip(*fields.T.tolist(), strict=True))]
    files = indexed_bgzf(header.encode(), lines, contigs, first, last)
    return dict(zip((RANKED_VCF_FILE, INDEX_FILE), files, strict=True))


def _rows_by_record(candidates: Candidates, rank: NDArray[np.integer]) -> Ragged:
    """Records in the order of the genome, and each one's rows by rank."""
    sites = candidates.sites
    order = np.lexsort((sites.alt_number, rank, sites.pos, candidates.alleles.contig))
    numbers: dict[str, int] = {}
    record = [numbers.setdefault(line, len(numbers)) for line in sites.line[order].tolist()]
    return Ragged.from_pairs(np.array(record), order, len(numbers))


def _last_positions(candidates: Candidates, records: Ragged) -> NDArray[np.int32]:
    sites = candidates.sites
    written = sites.pos + np.fromiter(map(len, sites.ref.tolist()), np.int32, len(sites)) - 1
    return records.reduce(np.maximum, np.maximum(written, candidates.alleles.end)[records.values])


def _fields(sites: Sites, contig: NDArray[np.uint8]) -> Strings:
    fields = fields_of(sites.line.tolist())
    # Two VCFs may spell one contig in two ways, and an index allows one: the earlier file's.
    order = np.argsort(sites.source, kind="stable")
    present, first = np.unique(contig[order], return_index=True)
    fields[:, 0] = strings(map(str.strip, fields[order[first], 0]))[np.searchsorted(present, contig)]
    infos = "\n".join(fields[:, _INFO].tolist())
    if "PHENOSIEVE_" in infos:
        fields[:, _INFO] = _EARLIER_RANKING.sub("", infos).split("\n")
    return fields


def _our_info(records: Ragged, *columns: NDArray[Any]) -> list[str]:
    """`columns` run along the records' rows, in the order of `_OUR_FIELDS`."""
    shared = np.flatnonzero(records.lengths() > 1)
    bounds = list(zip(records.offsets[shared].tolist(), records.offsets[shared + 1].tolist(), strict=True))
    joined = []
    for key, column in zip(_OUR_FIELDS, columns, strict=True):
        values, same = np.unique(column, return_inverse=True)
        spelled = strings(map("{:.6g}".format if column.dtype.kind == "f" else str, values.tolist()))
        texts = spelled[same].tolist()
        of_record = (f"{key}=" + spelled)[same[records.offsets[:-1]]]
        of_record[shared] = [f"{key}={','.join(texts[a:b])}" for a, b in bounds]
        joined.append(of_record.tolist())
    return list(map(";".join, zip(*joined, strict=True)))


def _header_lines(
    headers: Sequence[Header], samples: Sequence[str], contigs: list[str], records: Strings
) -> Iterator[str]:
    """Only definitions are carried over, and each is written anew: an input's header may be malformed."""
    yield "##fileformat=VCFv4.2"
    yield f"##source=phenosieve {__version__}"
    declared = {name: fields for header in headers for name, fields in header.declared("contig").items()}
    for name in contigs:
        length = declared.get(name, {}).get("length", "")
        yield f"##contig=<ID={name},length={length}>" if length.isdecimal() else f"##contig=<ID={name}>"
    yield from _definitions("FILTER", _names(records[:, _FILTER].tolist(), ";"), headers)
    yield from _definitions("INFO", _info_keys(records[:, _INFO].tolist(), headers), headers)
    for key, (kind, description) in _OUR_FIELDS.items():
        yield f'##INFO=<ID={key},Number=.,Type={kind},Description="{description}">'
    yield from _definitions("FORMAT", _names(records[:, _FORMAT].tolist(), ":"), headers)
    yield "\t".join((*SITE_COLUMNS, "FORMAT", *samples) if samples else SITE_COLUMNS)


def _info_keys(infos: list[str], headers: Sequence[Header]) -> set[str]:
    """Those declared and those used. Of INFO columns that differ only in their numbers, one is looked at."""
    shapes = "\n".join(infos).encode().translate(None, b"0123456789.-").split(b"\n")
    used = (_INFO_VALUE.sub("", info) for info in dict(zip(shapes, infos, strict=False)).values())
    return (
        _names([*used, *(key for header in headers for key in header.declared("INFO"))], ";")
        - _OUR_FIELDS.keys()
    )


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
