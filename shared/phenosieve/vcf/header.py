"""The header of a VCF or BCF."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from phenosieve.schema import Record
from phenosieve.vcf.limits import MAX_HEADER_BYTES, MAX_SAMPLES
from phenosieve.vcf.packing import Piece, cut_off, file_error

SITE_COLUMNS = ("#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO")
FIRST_SAMPLE = len(SITE_COLUMNS) + 1
BCF_MAGIC = b"BCF\x02\x02"

_FIRST_BYTES = 1024
_BOM = b"\xef\xbb\xbf"
_COLUMN_LINE = re.compile(rb"^(?:\xef\xbb\xbf)?#CHROM[^\n]*\n", re.MULTILINE | re.IGNORECASE)
_RECORD_LINE = re.compile(rb"\n[^#\s][^\n]*\t")
_ATTRIBUTE = re.compile(r'([\w.]+)=("(?:[^"\\]|\\.)*"|[^,>]*)')
_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive or a spreadsheet: unpack it, or export it as VCF",
    b"BZh": "packed with bzip2: unpack it, or pack it with bgzip",
    b"\xfd7zXZ": "packed with xz: unpack it, or pack it with bgzip",
    b"\x28\xb5\x2f\xfd": "packed with zstd: unpack it, or pack it with bgzip",
    b"\x1f\x8b": "packed twice: unpack it once",
    b"\xff\xfe": "UTF-16 text: save it as UTF-8",
    b"\xfe\xff": "UTF-16 text: save it as UTF-8",
    b"BAM\x01": "a BAM file: call variants from it first",
    b"CRAM": "a CRAM file: call variants from it first",
    b"TBI\x01": "an index: give the VCF itself",
    b"CSI\x01": "an index: give the VCF itself",
    b"BCF": "an old kind of BCF: convert it with `bcftools view`",
}


class Header(Record):
    meta: str  # the `##` lines
    samples: list[str]
    columns: int

    def declared(self, kind: str) -> dict[str, dict[str, str]]:
        """The attributes of each `##INFO`, `##contig` or like line, by its ID."""
        return _declared(self.meta, kind)


@lru_cache(maxsize=8)
def _declared(meta: str, kind: str) -> dict[str, dict[str, str]]:
    found = (dict(_ATTRIBUTE.findall(line)) for line in re.findall(rf"^##{kind}=<(.*)", meta, re.MULTILINE))
    return {attributes["ID"]: attributes for attributes in found if "ID" in attributes}


class Head(NamedTuple):
    header: Header
    is_bcf: bool
    unpacked_bytes: int
    last_piece: int  # the offset of the piece in which the header ends


def read_head(key: str, pieces: Iterator[Piece]) -> Head:
    data = bytearray()
    for offset, more in pieces:
        # Only a new line can change anything, and a very long one must not be searched again and again.
        worth_a_look = b"\n" in more or len(data) < _FIRST_BYTES
        searched = data.rfind(b"\n") + 1 if worth_a_look else len(data) + len(more)
        data += more
        if data.startswith(BCF_MAGIC):
            text_start = len(BCF_MAGIC) + 4
            end = text_start + int.from_bytes(data[len(BCF_MAGIC) : text_start], "little")
            if end <= len(data):
                return Head(_parse(key, data[text_start:end].rstrip(b"\0")), True, end, offset)
        elif found := _COLUMN_LINE.search(data, searched):
            return Head(_parse(key, data[: found.end()]), False, found.end(), offset)
        elif len(data) >= len(BCF_MAGIC):
            _check_still_header(key, data, searched)
        if len(data) > MAX_HEADER_BYTES:
            raise file_error(key, f"has a header of over {MAX_HEADER_BYTES >> 20} MB, the limit.")
    if not data.strip():
        raise file_error(key, "is empty: it is not a VCF.")
    if b"\r#CHROM" in data:
        raise file_error(key, "ends its lines with carriage returns alone: save it with Unix line ends.")
    if data.removeprefix(_BOM).startswith((b"##fileformat=VCF", BCF_MAGIC)):
        raise cut_off(key, "it ends within its header, before a whole #CHROM line")
    raise file_error(key, "is not a VCF: it has no #CHROM line.")


def _check_still_header(key: str, data: bytearray, searched: int) -> None:
    for magic, what in _OTHER_FORMATS.items():
        if data.startswith(magic):
            raise file_error(key, f"is not a VCF that can be read. It is {what}.")
    if data[:_FIRST_BYTES].removeprefix(_BOM).lstrip()[:1] not in b"#":
        raise file_error(key, "is not a VCF: it does not start with a ##fileformat line.")
    if _RECORD_LINE.search(data, max(searched - 1, 0)):
        raise file_error(key, "is not a VCF: it has no #CHROM line above its records.")


def _parse(key: str, data: bytearray) -> Header:
    *meta, last = data.decode("utf-8-sig", "replace").replace("\r", "").strip().split("\n")
    names = [name.strip() for name in last.split("\t" if "\t" in last else None)]
    if tuple(name.upper() for name in names[: len(SITE_COLUMNS)]) != SITE_COLUMNS:
        raise file_error(key, f"is not a VCF: its columns must start {', '.join(SITE_COLUMNS)}.")
    if len(names) > len(SITE_COLUMNS) and names[len(SITE_COLUMNS)].upper() != "FORMAT":
        raise file_error(key, "has no FORMAT column between INFO and the samples.")
    samples = names[FIRST_SAMPLE:]
    if len(samples) > MAX_SAMPLES:
        raise file_error(key, f"has {len(samples):,} samples; the limit is {MAX_SAMPLES:,}.")
    if repeated := [name for name, count in Counter(samples).items() if count > 1]:
        raise file_error(key, f"names more than one sample {repeated[0][:80]!r}.")
    return Header(meta="\n".join(meta), samples=samples, columns=len(names))
