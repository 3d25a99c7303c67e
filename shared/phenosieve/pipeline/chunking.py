"""How many chunks a file is read in."""

import math

# Stored bytes for about a second's work; all of a genome's variants take several times that.
_CHUNK_BYTES = {"bgzf": 64 << 20, "gzip": 64 << 20, "plain": 384 << 20}
_DENSER_FOR_ALL_REGIONS = 2
_ONE_CHUNK_SHARE = 0.25
MOST_CHUNKS = 200
# Each chunk of plain gzip unpacks all that lies before it.
_MOST_GZIP_CHUNKS = {"coding": 2, "all": 4}


def chunk_count(size: int, regions: str, packing: str = "bgzf") -> int:
    """One for an exome; otherwise an even number, which keeps pairs of cores busy to the end.

    No other packing gives more than BGZF.
    """
    share = size / _CHUNK_BYTES[packing] * (_DENSER_FOR_ALL_REGIONS if regions == "all" else 1)
    if share < _ONE_CHUNK_SHARE:
        return 1
    return min(2 * math.ceil(share / 2), _MOST_GZIP_CHUNKS[regions] if packing == "gzip" else MOST_CHUNKS)
