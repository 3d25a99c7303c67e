"""A VCF or BCF in a store: what it is, whether it is whole, and its records by byte range."""

from _blake2 import blake2b  # hashlib's own, without the wait for OpenSSL
from collections.abc import Iterator
from pathlib import PurePath
from typing import TYPE_CHECKING

from phenosieve.errors import InputError
from phenosieve.schema import Record
from phenosieve.store import Store
from phenosieve.vcf.block import Block, SampleColumns
from phenosieve.vcf.header import FIRST_SAMPLE, Header, read_head
from phenosieve.vcf.limits import MAX_STORED_BYTES
from phenosieve.vcf.lines import line_blocks
from phenosieve.vcf.packing import (
    BGZF_END,
    Packing,
    Piece,
    cut_off,
    cut_range,
    detect_packing,
    file_error,
    pieces,
)
from phenosieve.vcf.text import scan_text

if TYPE_CHECKING:
    from phenosieve.vcf.bcf import BcfReader

_SAMPLES_LISTED = 12
_END_BYTES = 1 << 16
_FEWEST_VALUES = {b"AD": 2, b"PL": 3, b"GL": 3}


class VcfFile(Record):
    key: str
    size: int
    fingerprint: str  # of the first and last bytes
    packing: Packing
    is_bcf: bool
    header: Header
    ends_unmarked: bool  # plain text without a last newline, where a cut within the last value cannot be seen
    header_bytes: int  # unpacked
    first_cut: int  # no byte range but the first may start below this

    @property
    def name(self) -> str:
        return PurePath(self.key).name

    @property
    def samples(self) -> list[str]:
        return self.header.samples

    @property
    def sample_list(self) -> str:
        """For messages."""
        more = len(self.samples) - _SAMPLES_LISTED
        return ", ".join(self.samples[:_SAMPLES_LISTED]) + (f" and {more:,} more" if more > 0 else "")

    def is_in(self, store: Store) -> bool:
        """Whether the store still holds this very file."""
        if not store.exists(self.key) or store.size(self.key) != self.size:
            return False
        return _fingerprint(*_ends(store, self.key, self.size)) == self.fingerprint

    def columns_of(self, samples: list[str]) -> list[int | None]:
        places = {name: place for place, name in enumerate(self.samples)}
        return [places.get(name) for name in samples]

    def ranges(self, count: int) -> list[tuple[int, int]]:
        return cut_range(self.first_cut, self.size, count)

    def blocks(self, store: Store, start: int = 0, stop: int | None = None) -> Iterator[Block]:
        """Each record comes from one only of the ranges that make up the file."""
        stop = self.size if stop is None else stop
        if start >= stop:
            return
        unpacked = pieces(store, self.key, self.packing, start, stop)
        header_bytes = None if start else self.header_bytes
        if self.is_bcf:
            yield from self._bcf_reader().blocks(unpacked, stop, header_bytes)
        else:
            for data in line_blocks(self.key, self._to_a_whole_line(unpacked), stop, header_bytes):
                yield scan_text(self.key, self.header, data)

    def block_of(self, records: list[bytes]) -> Block:
        """Of what `Block.whole` gave."""
        if self.is_bcf:
            return self._bcf_reader().block_of(records)
        return scan_text(self.key, self.header, b"\n".join((*records, b"")))

    def as_text(self, records: list[bytes], samples: SampleColumns) -> list[bytes]:
        """Of what `Block.records` gave for the same samples."""
        return self._bcf_reader().as_text(records, samples) if self.is_bcf else records

    def _bcf_reader(self) -> "BcfReader":
        from phenosieve.vcf.bcf import BcfReader

        return BcfReader(self.key, self.header)

    def _to_a_whole_line(self, unpacked: Iterator[Piece]) -> Iterator[Piece]:
        """Editors leave out the last newline; a cut leaves out more."""
        last_line: list[bytes | bytearray] = []
        for piece in unpacked:
            if end := piece.data.rfind(b"\n") + 1:
                last_line = [piece.data[end:]]
            elif last_line:
                last_line.append(piece.data)
            yield piece
        if not _looks_whole(b"".join(last_line).strip(), self.header.columns):
            raise cut_off(self.key, "it ends in the middle of a record")


def open_vcf(store: Store, key: str) -> VcfFile:
    try:
        size = store.size(key)
        if size == 0:
            raise file_error(key, "is empty, or is a pipe: it is not a VCF file.")
        first, last = _ends(store, key, size)
    except FileNotFoundError:
        raise InputError(f"The file {key} does not exist.", field="vcf") from None
    except IsADirectoryError:
        raise file_error(key, "is a folder, not a VCF.") from None
    if size > MAX_STORED_BYTES:
        raise file_error(key, f"is over {MAX_STORED_BYTES // 10**9} GB, the limit.")
    packing = detect_packing(first)
    if packing == "bgzf" and not last.endswith(BGZF_END):
        raise cut_off(key, "it lacks BGZF's end marker")
    head = read_head(key, pieces(store, key, packing, 0, size))
    return VcfFile(
        key=key,
        size=size,
        fingerprint=_fingerprint(first, last),
        packing=packing,
        is_bcf=head.is_bcf,
        header=head.header,
        ends_unmarked=packing == "plain" and not head.is_bcf and not last.rstrip(b" \t").endswith(b"\n"),
        header_bytes=head.unpacked_bytes,
        first_cut=head.unpacked_bytes if packing == "plain" else head.last_piece + 1,
    )


def _ends(store: Store, key: str, size: int) -> tuple[bytes, bytes]:
    first = store.read(key, 0, min(size, _END_BYTES))
    return first, first if size <= _END_BYTES else store.read(key, size - _END_BYTES, size)


def _fingerprint(first: bytes, last: bytes) -> str:
    return blake2b(first + last, digest_size=16).hexdigest()


def _looks_whole(line: bytes, columns: int) -> bool:
    """Whether the last call has a value for each of its keys, and no list that stops short."""
    fields = line.split(b"\t" if b"\t" in line else None)
    if not line or line.startswith(b"#") or len(fields) == columns <= FIRST_SAMPLE:
        return True
    if len(fields) < columns:
        return False
    keys, values = fields[FIRST_SAMPLE - 1].split(b":"), fields[-1].split(b":")
    if len(values) < len(keys) or values[-1][-1:] in b",/|":
        return False
    if keys[-1] == b"GT":
        return len(values[-1]) > 1
    return values[-1] == b"." or values[-1].count(b",") + 1 >= _FEWEST_VALUES.get(keys[-1], 1)
