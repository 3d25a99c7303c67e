"""`ranked.vcf.gz`: the input's records that hold a candidate, with their ranks."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from phenosieve import __version__
from phenosieve.results.tabix import indexed_bgzf
from phenosieve.variants.candidates import Candidates
from phenosieve.vcf.header import SITE_COLUMNS, Header

RANKED_VCF_FILE = "ranked.vcf.gz"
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
_OUR_INFO = ";".join(f"{key}={{}}" for key in _OUR_FIELDS)
_EARLIER_RANKING = re.compile(r"PHENOSIEVE_\w+=[^;]*;?")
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
    records: list[list[str]] = []
    first = last = np.zeros(0, dtype=np.int32)
    if candidates is not None:
        values = (
            list(map(str, np.asarray(rank).tolist())),
            gene,
            [f"{value:.6g}" for value in np.asarray(score).tolist()],
            list(map(str, candidates.sites.alt_number.tolist())),
            ["1" if value else "0" for value in np.asarray(contributing).tolist()],
        )
        groups = _rows_by_record(candidates, np.asarray(rank))
        records = _records(candidates, groups, list(zip(*values, strict=True)))
        first = candidates.sites.pos[[rows[0] for rows in groups]]
        last = np.maximum(first, _ends(candidates, groups))
    contigs = list(Counter(fields[0] for fields in records).items())
    header = "\n".join(_header_lines(headers, samples, [name for name, _ in contigs], records)) + "\n"
    lines = [("\t".join(fields) + "\n").encode() for fields in records]
    return dict(
        zip(
            (RANKED_VCF_FILE, INDEX_FILE),
            indexed_bgzf(header.encode(), lines, contigs, first, last),
            strict=True,
        )
    )


def _rows_by_record(candidates: Candidates, rank: NDArray[np.integer]) -> list[list[int]]:
    """In the order of the genome."""
    sites = candidates.sites
    rows: dict[str, list[int]] = {}
    order = np.lexsort((sites.alt_number, rank, sites.pos, candidates.alleles.contig))
    for row, line in zip(order.tolist(), sites.line[order].tolist(), strict=True):
        rows.setdefault(line, []).append(row)
    return list(rows.values())


def _ends(candidates: Candidates, groups: list[list[int]]) -> NDArray[np.int32]:
    sites = candidates.sites
    written = sites.pos + np.fromiter(map(len, sites.ref.tolist()), np.int32, len(sites)) - 1
    ends = np.maximum(written, candidates.alleles.end).tolist()
    return np.array([max(map(ends.__getitem__, rows)) for rows in groups], dtype=np.int32)


def _records(
    candidates: Candidates, groups: list[list[int]], values: list[tuple[str, ...]]
) -> list[list[str]]:
    lines, contigs = candidates.sites.line.tolist(), candidates.alleles.contig.tolist()
    records = []
    for _, of_contig in groupby(groups, lambda rows: contigs[rows[0]]):
        name = None  # two VCFs may spell one contig in two ways, and an index allows one
        for rows in of_contig:
            fields = lines[rows[0]].split("\t", _FORMAT + 1)
            fields[0] = name = name or fields[0].strip()
            ours = (
                values[rows[0]]
                if len(rows) == 1
                else map(",".join, zip(*(values[row] for row in rows), strict=True))
            )
            info = (
                _EARLIER_RANKING.sub("", fields[_INFO]) if "PHENOSIEVE_" in fields[_INFO] else fields[_INFO]
            )
            fields[_INFO] = ("" if info in ("", ".") else info.rstrip(";") + ";") + _OUR_INFO.format(*ours)
            records.append(fields)
    return records


def _header_lines(
    headers: Sequence[Header], samples: Sequence[str], contigs: list[str], records: list[list[str]]
) -> Iterator[str]:
    """Only definitions are carried over, and each is written anew: an input's header may be malformed."""
    yield "##fileformat=VCFv4.2"
    yield f"##source=phenosieve {__version__}"
    declared = {name: fields for header in headers for name, fields in header.declared("contig").items()}
    for name in contigs:
        length = declared.get(name, {}).get("length", "")
        yield f"##contig=<ID={name},length={length}>" if length.isdecimal() else f"##contig=<ID={name}>"
    info_shapes = set(_INFO_VALUE.sub("", ";\n;".join(fields[_INFO] for fields in records)).split("\n"))
    yield from _definitions("FILTER", _names((fields[_FILTER] for fields in records), ";"), headers)
    yield from _definitions("INFO", _names(info_shapes, ";") - _OUR_FIELDS.keys(), headers)
    for key, (kind, description) in _OUR_FIELDS.items():
        yield f'##INFO=<ID={key},Number=.,Type={kind},Description="{description}">'
    yield from _definitions("FORMAT", _names((fields[_FORMAT] for fields in records), ":"), headers)
    yield "\t".join((*SITE_COLUMNS, "FORMAT", *samples) if samples else SITE_COLUMNS)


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
