"""Refuses a case as soon as its candidates are too many to hold."""

from dataclasses import dataclass

from phenosieve.errors import InputError
from phenosieve.variants.candidates import Candidates
from phenosieve.vcf.limits import MAX_CANDIDATES

_MEMORY_A_STORED_BYTE = 4.6  # at a stage's peak
_STORED_BESIDE_TEXT = 150  # bytes for each candidate
_ADVICE = "use a bundle with genome-wide frequencies, or a gene panel."


@dataclass
class Room:
    memory_bytes: float
    rows: int = 0
    stored_bytes: int = 0

    def admit(self, candidates: Candidates) -> None:
        text = int(candidates.sites.line.lengths().sum())
        self.add(len(candidates), text + _STORED_BESIDE_TEXT * len(candidates))

    def add(self, rows: int = 0, stored_bytes: int = 0) -> None:
        self.rows += rows
        self.stored_bytes += stored_bytes
        if self.rows > MAX_CANDIDATES:
            raise InputError(f"Over {MAX_CANDIDATES:,} variants pass the filters, the limit: {_ADVICE}")
        if self.stored_bytes * _MEMORY_A_STORED_BYTE > self.memory_bytes:
            megabytes = self.memory_bytes / 2**20
            raise InputError(f"More variants pass the filters than fit in {megabytes:,.0f} MB: {_ADVICE}")
