"""Limits on what a case may hold, set well above what real ones do."""

from collections.abc import Sized

from phenosieve.errors import InputError

MAX_FILE_BYTES = 50_000_000  # a BED file of exome targets with long names reaches 30 MB
MAX_DOCUMENT_BYTES = 5_000_000
MAX_DOCUMENT_VALUES = 200_000  # YAML's aliases counted as often as they are used
MAX_DOCUMENT_DEPTH = 50
MAX_TERMS = 1_000
MAX_TERM_CHARACTERS = 200_000
MAX_DISEASES = 20
MAX_GENES = 50_000
MAX_INTERVALS = 500_000
MAX_PED_ROWS = 200_000
MAX_FAMILY_SAMPLES = 200
MAX_SHEET_ROWS = 100_000


def check_size(items: Sized, limit: int, what: str) -> None:
    if len(items) > limit:
        raise InputError(f"Too many {what}: the limit is {limit:,}.")
