"""How many chunks a file is read in."""

import math

# Stored bytes for about a second's work; all of a genome's variants take several times that.
_CHUNK_BYTES = {"bgzf": 64 << 20, "gzip": 64 << 20, "plain": 384 << 20}
_DENSER_FOR_ALL_REGIONS = 2
_ONE_CHUNK_SHARE = 0.25
MOST_CHUNKS = 200
# Each chunk of plain gzip unpacks all that lies before it.
_MOST_GZIP_CHUNKS = {"coding": 2, "all": 4}


def chunk_count(size: int, regions: str, packing: str = "bgzf", cores: int | None = None) -> int:
    """One for an exome; otherwise an even number. No other packing gives more than BGZF.

    On one machine with so many `cores`, chunks may be twice the size, and each core gets the same number.
    """
    share = size / _CHUNK_BYTES[packing] * (_DENSER_FOR_ALL_REGIONS if regions == "all" else 1)
    if share < _ONE_CHUNK_SHARE:
        return 1
    count = 2 * math.ceil(share / 2)
    if cores:
        worth_a_worker = int(share / _ONE_CHUNK_SHARE) + 1
        count = min(cores * math.ceil(count / 2 / cores), worth_a_worker)
    return min(count, _MOST_GZIP_CHUNKS[regions] if packing == "gzip" else MOST_CHUNKS)
