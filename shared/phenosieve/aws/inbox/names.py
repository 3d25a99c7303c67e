"""What a dropped object's key says of it."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal
from urllib.parse import unquote, unquote_plus

INBOX = "inbox/"
_MAX_KEY_BYTES = 1024
Kind = Literal["vcf", "case", "other", "unneeded"]

_ENDINGS: dict[Kind, re.Pattern[str]] = {
    "vcf": re.compile(r"\.(?:(?:g\.?)?vcf(?:\.b?gz)?|bcf)\Z", re.IGNORECASE),
    "case": re.compile(r"\.(?:json|ya?ml)\Z", re.IGNORECASE),
    "unneeded": re.compile(r"(?:\.(?:tbi|csi|idx|md5|sha256)|/|/\.DS_Store)\Z", re.IGNORECASE),
}
# A plain folder is never an owner: it may be named after a patient, and owners are in notifications.
_OWNED = re.compile(rf"{INBOX}owners/([\w+=,.@:-]{{1,100}})/", re.ASCII)


@dataclass(frozen=True)
class Name:
    stem: str  # the key without its ending
    kind: Kind


def parse_name(key: str) -> Name:
    for kind, ending in _ENDINGS.items():
        if found := ending.search(key):
            return Name(key[: found.start()], kind)
    return Name(key, "other")


def spellings(reported: str) -> list[str]:
    """The keys that an event may mean: S3 URL-encodes them for some targets and not for others.

    Looking at a key that nothing was written to does no harm.
    """
    keys = dict.fromkeys([reported, unquote_plus(reported), unquote(reported)])
    return [key for key in keys if key.startswith(INBOX) and len(key.encode()) <= _MAX_KEY_BYTES]


def base_name(key: str) -> str:
    return key.rpartition("/")[2]


def owner_of_key(key: str, otherwise: str) -> str:
    owned = _OWNED.match(key)
    return owned[1] if owned else otherwise


def sibling_keys(case_key: str, name: str) -> list[str]:
    """Where a file that a case names may be: always beside it, whatever folder it had on the user's disk.

    Systems differ in how they spell accents, so there may be two.
    """
    folder, bare = case_key.rpartition("/")[0], PurePosixPath(name.replace("\\", "/")).name
    return sorted({f"{folder}/{unicodedata.normalize(form, bare)}" for form in ("NFC", "NFD")})
