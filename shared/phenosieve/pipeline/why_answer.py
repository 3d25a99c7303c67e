"""What `why` answers, and how it reads."""

from collections import Counter

from phenosieve.schema import Record
from phenosieve.variants.reasons import DESCRIPTIONS, Reason

_LONGEST_ALLELE = 24


class Fate(Record):
    """What became of one allele, in one gene where it was ranked."""

    chrom: str
    pos: int
    ref: str = ""  # empty when only the position is remembered
    alt: str = ""
    reason: Reason | None = None  # None when it is ranked
    gene: str | None = None
    rank: int | None = None
    contributing: bool = False
    facts: list[str] = []

    def text(self) -> str:
        change = f" {_short(self.ref)}>{_short(self.alt)}" if self.alt else ""
        if self.reason:
            outcome = f"removed ({self.reason}): {DESCRIPTIONS[self.reason]}"
        else:
            role = "contributes to its score" if self.contributing else "kept, but not its best genotype"
            outcome = f"ranked with {self.gene} at {self.rank}; {role}"
        return f"{self.chrom}:{self.pos}{change}  {outcome}" + (
            "\n    " + "; ".join(self.facts) if self.facts else ""
        )


class Answer(Record):
    query: str
    summary: str
    rank: int | None = None  # of the gene asked for
    fates: list[Fate] = []
    unlisted: dict[Reason, int] = {}  # alleles left out of `fates` for length
    notes: list[str] = []

    def text(self) -> str:
        more = (
            f"and {n:,} more removed ({reason}): {DESCRIPTIONS[reason]}"
            for reason, n in self.unlisted.items()
        )
        lines = "\n".join((self.summary, *(fate.text() for fate in self.fates), *more, *self.notes))
        return "".join(letter if letter.isprintable() or letter == "\n" else "?" for letter in lines)


def shortened(fates: list[Fate], most: int) -> tuple[list[Fate], dict[Reason, int]]:
    """Ranked alleles first, then those that got furthest. Only removed ones are left out."""
    order = list(Reason)
    fates = sorted(
        fates,
        key=lambda f: (not f.contributing, -order.index(f.reason) if f.reason else -len(order), f.pos, f.alt),
    )
    listed = max(most, sum(fate.reason is None for fate in fates))
    return fates[:listed], dict(Counter(fate.reason for fate in fates[listed:] if fate.reason))


def _short(allele: str) -> str:
    return allele if len(allele) <= _LONGEST_ALLELE else f"{allele[:12]}...({len(allele):,} bases)"
