"""Unpacks a byte range of a plain, gzip or BGZF file, with no index and no copy."""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from pathlib import PurePath
from typing import BinaryIO, Literal, NamedTuple, cast

import deflate
from isal import igzip_lib, isal_zlib

from phenosieve.errors import InputError
from phenosieve.store import Store
from phenosieve.vcf.limits import INFLATION_ALLOWANCE, MAX_INFLATION

Packing = Literal["plain", "gzip", "bgzf"]

BGZF_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")
_BGZF_START = re.compile(rb"\x1f\x8b\x08\x04.{6}\x06\x00BC\x02\x00", re.DOTALL)
_BGZF_HEADER_BYTES = 18
_BGZF_BLOCK_BYTES = 1 << 16
_READ_BYTES = 1 << 18
_GZIP_READ_BYTES = 1 << 15
_GZIP_WINDOW = 31
_UnpackError = cast(type[Exception], igzip_lib.IsalError)  # isal's stubs call it an instance


class Piece(NamedTuple):
    """Unpacked bytes. They belong to the byte range that holds `offset`."""

    offset: int
    data: bytes | bytearray


def file_error(key: str, problem: str) -> InputError:
    return InputError(f"{PurePath(key).name} {problem}", field="vcf")


def cut_off(key: str, sign: str) -> InputError:
    return file_error(key, f"is cut off (truncated): {sign}. Copy or download it again.")


def detect_packing(first_bytes: bytes) -> Packing:
    if _BGZF_START.match(first_bytes):
        return "bgzf"
    return "gzip" if first_bytes.startswith(b"\x1f\x8b") else "plain"


def cut_range(first_cut: int, size: int, count: int) -> list[tuple[int, int]]:
    """A file as `count` byte ranges, the first of which holds all below `first_cut`."""
    cuts = (first_cut + (size - first_cut) * number // count for number in range(1, count + 1))
    return list(pairwise((0, *cuts)))


def pieces(store: Store, key: str, packing: Packing, start: int, stop: int) -> Iterator[Piece]:
    """From `start` to the end of the file, in one request; no piece lies on both sides of `stop`."""
    first = 0 if packing == "gzip" else start
    with closing(store.open(key, first)) as stream:
        if packing == "plain":
            yield from _plain(stream, start, stop)
            return
        unpacked = 0
        try:
            for piece in _gzip(stream, key) if packing == "gzip" else _bgzf(stream, start):
                unpacked += len(piece.data)
                if unpacked > max(INFLATION_ALLOWANCE, MAX_INFLATION * (piece.offset - first)):
                    raise file_error(key, f"unpacks to over {MAX_INFLATION} times its size, the limit.")
                if piece.offset >= start:
                    yield piece
        except (_UnpackError, deflate.DeflateError, ValueError) as error:
            raise file_error(key, "is damaged: it cannot be unpacked. Copy or download it again.") from error


def _plain(stream: BinaryIO, offset: int, stop: int) -> Iterator[Piece]:
    while data := stream.read(min(_READ_BYTES, stop - offset) if offset < stop else _READ_BYTES):
        yield Piece(offset, data)
        offset += len(data)


def _gzip(stream: BinaryIO, key: str) -> Iterator[Piece]:
    """Gzip cannot be entered midway, so every range is reached by unpacking all before it."""
    member, offset = isal_zlib.decompressobj(_GZIP_WINDOW), 0
    while read := stream.read(_GZIP_READ_BYTES):
        packed = read
        while packed:
            if member.eof:
                if not packed.strip(b"\0"):
                    break
                member = isal_zlib.decompressobj(_GZIP_WINDOW)
            yield Piece(offset, member.decompress(packed))
            packed = member.unused_data
        offset += len(read)
    if not member.eof:
        raise cut_off(key, "its gzip stream has no end")


def _bgzf(stream: BinaryIO, offset: int) -> Iterator[Piece]:
    packed = stream.read(_READ_BYTES)
    at = _first_block(packed) if offset else 0
    while True:
        if len(packed) - at < _BGZF_BLOCK_BYTES + _BGZF_HEADER_BYTES:
            packed, offset, at = packed[at:] + stream.read(_READ_BYTES), offset + at, 0
            if not packed:
                return
        # The next range passes over a block that fails this, so the range before it must not.
        if not (end := _block_end(packed, at)):
            raise _UnpackError("not a BGZF block")
        # Told no size, the library trusts the block's last bytes, and skips one where they are zero.
        yield Piece(offset + at, deflate.gzip_decompress(memoryview(packed)[at:end], _BGZF_BLOCK_BYTES))
        at = end


def _block_end(packed: bytes, at: int) -> int:
    """0 unless there are twelve fixed bytes, and the same again where the block says that it ends."""
    end = at + int.from_bytes(packed[at + _BGZF_HEADER_BYTES - 2 : at + _BGZF_HEADER_BYTES], "little") + 1
    return (
        end if _BGZF_START.match(packed, at) and (end == len(packed) or _BGZF_START.match(packed, end)) else 0
    )


def _first_block(packed: bytes) -> int:
    starts = (match.start() for match in _BGZF_START.finditer(packed))
    return next((at for at in starts if _block_end(packed, at)), len(packed))
