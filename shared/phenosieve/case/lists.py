"""Reads files that list terms, genes or ranges."""

import re
from collections.abc import Collection
from itertools import islice

from phenosieve.case.findings import quoted, refusal
from phenosieve.case.spellings import plain
from phenosieve.case.tables import SEPARATORS, is_comment, read_rows, read_text, stated_lines
from phenosieve.errors import InputError
from phenosieve.genome import contig_index

_TERM_HEADINGS = (
    "hpoid",
    "hpoids",
    "hpo",
    "termid",
    "id",
    "hpoterm",
    "hpoterms",
    "term",
    "terms",
    "phenotype",
)
_GENE_HEADINGS = (
    "genesymbol",
    "symbol",
    "hgncsymbol",
    "approvedsymbol",
    "gene",
    "genes",
    "genename",
    "hgncid",
)
_STATUS_HEADINGS = {"excluded", "negated", "observed", "present", "absent", "status", "qualifier"}
_TITLE_ROWS = 20
_BED_ROW = re.compile(r'"?([^\s,;"]+)["\s,;]+(\d{1,10})["\s,;]+(\d{1,10})(?!["]?[^\s,;"])')


def read_terms(data: bytes, name: str) -> list[str]:
    return _column_or_lines(read_text(data, name), name, (*_TERM_HEADINGS, "phenotypes"), _STATUS_HEADINGS)


def read_genes(data: bytes, name: str) -> list[str]:
    """A plain list, or a table with a column of symbols, such as PanelApp's."""
    return _column_or_lines(read_text(data, name), name, _GENE_HEADINGS, ())


def _column_or_lines(text: str, name: str, headings: tuple[str, ...], refused: Collection[str]) -> list[str]:
    entries = _column(text, name, headings, refused)
    if entries is None:
        entries = [re.sub(r"\s+#.*", "", line) for line in stated_lines(text)]
    if not entries:
        raise InputError(f"{name} lists nothing.")
    return entries


def _column(text: str, name: str, headings: tuple[str, ...], refused: Collection[str]) -> list[str] | None:
    """The cells under the first of `headings` that a header has."""
    for separator in sorted(SEPARATORS, key=text[:10_000].count, reverse=True):
        rows = read_rows(text, separator, name)
        for header in islice(rows, _TITLE_ROWS):
            words = [plain(cell) for cell in header.cells]
            if columns := [words.index(heading) for heading in headings if heading in words]:
                if any(word in refused for word in words):
                    raise InputError(f"{name} mixes observed and excluded terms: give them in two lists.")
                below = [row.cells for row in rows if not is_comment(row) and row.cells != header.cells]
                if len(words) == 1:
                    return [separator.join(cells) for cells in below]
                return [cell for cells in below for cell in cells[columns[0] : columns[0] + 1] if cell]
    return None


def read_intervals(data: bytes, name: str) -> list[str]:
    """BED rows, which count from 0, or ranges written `CHROM:FIRST-LAST`, which count from 1."""
    ranges: list[str] = []
    problems = []
    for number, line in enumerate(map(str.strip, read_text(data, name).splitlines()), 1):
        if not line.strip('",;') or line.startswith(("#", "track", "browser")):
            continue
        if row := _BED_ROW.match(line):
            start, end = int(row[2]), int(row[3])
            if start > end:
                problems.append(f"{name}, line {number}: the range ends before it starts.")
            elif contig_index(row[1]) is not None:  # nothing is ranked on the others
                ranges.append(f"{row[1]}:{start + 1}-{max(end, start + 1)}")
        elif contig_index(re.split(r"[\s,;:]", line.strip('"'))[0]) is not None and re.match(
            r"\S+:|\w+$", line
        ):
            ranges.append(line.split()[0].strip('"'))
        elif ranges or contig_index(re.split(r"[\s,;]", line.strip('"'))[0]) is not None:  # else a title
            problems.append(f"{name}, line {number}: {quoted(line)} is not a contig, a start and an end.")
    if problems or not ranges:
        raise refusal(problems or [f"{name} has no range on a chromosome."], "intervals")
    return ranges
