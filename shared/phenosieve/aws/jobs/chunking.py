"""How far a job fans out."""

from collections.abc import Sequence
from math import ceil

from phenosieve.aws.objects import Pinned
from phenosieve.case.request import CaseRequest

# A history holds 25,000 events. A chunk adds 7, and 140 if it uses all of its retries.
MAX_CHUNKS = 160
_ALL_REGIONS_SLOWER = 4  # every record is then looked up, not only those in exons


def chunk_count(inputs: Sequence[Pinned], case: CaseRequest, chunk_bytes: int) -> int:
    size = sum(file.size for file in inputs if file.name in case.vcf)
    work = size * (_ALL_REGIONS_SLOWER if case.regions == "all" else 1)
    return min(max(ceil(work / chunk_bytes), 1), MAX_CHUNKS)
