"""The ways that people write a sex, a mode of inheritance, an assembly or a heading."""

import re

from phenosieve.case.findings import quoted
from phenosieve.case.patient import Sex
from phenosieve.errors import InputError


def plain(text: str) -> str:
    """Letters and digits only, so that `De novo`, `de-novo` and `DE_NOVO` are one word."""
    return re.sub(r"[\W_]+", "", text.casefold())


def spelled(**meanings: str) -> dict[str, str]:
    """From each spelling, as `plain` gives it, to its meaning."""
    return {word: meaning for meaning, words in meanings.items() for word in (plain(meaning), *words.split())}


def code(text: str) -> str:
    """As `plain`, for cells that may hold a number, which spreadsheets write as `2.0` or `2,00`."""
    number = re.fullmatch(r"(-?\d+)(?:[.,]0*)?", text.strip())
    return number[1] if number else plain(text)


NOT_STATED = ("", "0", "-9", "-1", "na", "nan", "none", "null", "u", "unk", "unknown", "missing")
_SEXES: dict[Sex, tuple[str, ...]] = {
    "male": ("1", "m", "male", "man", "boy", "xy"),
    "female": ("2", "f", "female", "woman", "girl", "xx"),
    "unknown": (*NOT_STATED, "unknownsex", "other", "othersex"),
}
_INHERITANCE = {
    **spelled(
        any="all unknown",
        dominant="ad autosomaldominant",
        recessive="ar autosomalrecessive biallelic arhom arcomphet arsingle comphet compoundheterozygous",
        mitochondrial="mt mito maternal",
    ),
    **dict.fromkeys(("denovo", "dn"), "de-novo"),
    **dict.fromkeys(("xlinked", "x", "xl", "xr", "xd", "xlr", "xld"), "x-linked"),
    **dict.fromkeys(("xlinkedrecessive", "xlinkeddominant", "xrecessive", "xdominant"), "x-linked"),
}
CHOICES = {
    "inheritance": _INHERITANCE,
    "assembly": spelled(GRCh37="37 hg19 b37 hs37d5 grch37p13", GRCh38="38 hg38 b38 grch38p13 grch38p14"),
}


def sex_of(text: str) -> Sex | None:
    return next((sex for sex, words in _SEXES.items() if code(text) in words), None)


def read_sex(text: str) -> Sex:
    if sex := sex_of(text):
        return sex
    raise InputError(f"The sex {quoted(text)} is not understood: use female, male or unknown (2, 1 or 0).")
