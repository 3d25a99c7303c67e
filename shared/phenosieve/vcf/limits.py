"""Limits on input, all far above what sequencing centres deliver."""

MAX_FILES = 8
MAX_STORED_BYTES = 200 * 10**9
MAX_HEADER_BYTES = 32 << 20
MAX_LINE_BYTES = 32 << 20
MAX_SAMPLES = 200_000
MAX_ALTS = 2_000
MAX_CALL_BYTES = 200_000
MAX_CANDIDATES = 10_000_000
MAX_LAB_ALLELES = 10_000_000

# A file may unpack to this many times its size, or to the allowance if that is more.
MAX_INFLATION = 400
INFLATION_ALLOWANCE = 128 << 20
