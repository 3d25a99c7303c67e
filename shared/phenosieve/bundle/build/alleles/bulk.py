"""Imports frequency and predictor tables of any size: by byte range, in parallel, and resumably."""

import hashlib
import shutil
from concurrent.futures import as_completed
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from phenosieve import __version__
from phenosieve.bundle.build.alleles.blocks import BlockReader
from phenosieve.bundle.build.alleles.layouts import Layout, layout_of
from phenosieve.bundle.build.alleles.runs import Entries, save_run, write_table
from phenosieve.bundle.build.sources import Source
from phenosieve.bundle.build.step import Context
from phenosieve.bundle.info import BundleInfo
from phenosieve.bundle.reader import Bundle
from phenosieve.errors import InputError
from phenosieve.progress import tracked
from phenosieve.store import FolderStore
from phenosieve.variants.lookup import FREQUENCY_STEPS
from phenosieve.vcf.lines import line_blocks
from phenosieve.vcf.packing import BGZF_END, Packing, cut_off, cut_range, detect_packing, pieces
from phenosieve.workers import core_count, worker_pool

COMMON_FROM = 0.01
SMALLEST_RANGE = 8 << 20
_MOST_RANGES = 256
_RUN_ROWS = 1 << 21
# Frequencies are asked for at many scattered places; a predictor's table is too long for so fine an index.
_FREQUENCY_SHARD_ROWS, _PREDICTOR_SHARD_ROWS = 512, 4096
_SHAPING_KINDS = ("refseq", "mane", "genome_fasta")  # indels are normalised, and exons cut, by these
_FILES = FolderStore(Path())


@dataclass(frozen=True)
class _Range:
    path: Path
    packing: Packing
    start: int
    stop: int
    layout: Layout
    is_frequency: bool
    exons_only: bool
    runs: Path  # exists once the range is done


def import_table(kind: str, context: Context) -> None:
    runs = [
        run for source in context.all(kind) for run in _runs(source, context.bundle, context.writer.resumable)
    ]
    if not runs:
        raise InputError(f"The sources of kind `{kind}` list no allele with a value.")
    if kind == "frequency":
        common_from = int(np.searchsorted(FREQUENCY_STEPS, np.float32(COMMON_FROM)))
        write_table(context.writer, kind, runs, _FREQUENCY_SHARD_ROWS, common_from)
    else:
        write_table(context.writer, kind, runs, _PREDICTOR_SHARD_ROWS)


def _runs(source: Source, bundle: Bundle, scratch: Path) -> list[Path]:
    # What an earlier attempt left is reused only if all that it was made from is the same.
    others = [info.sha256 for info in bundle.info.sources if info.kind in _SHAPING_KINDS]
    checksum = None if source.is_transient else source.info.sha256
    made_from = (__version__, bundle.info.assembly, source.spec, checksum, others)
    folder = scratch / hashlib.sha256(repr(made_from).encode()).hexdigest()[:16]
    if not (done := folder / "done").exists():
        pending = [part for part in _ranges(source, bundle, folder) if not part.runs.exists()]
        with worker_pool(min(core_count(), max(len(pending), 1))) as pool:
            running = [pool.submit(_import_range, part, bundle.root, bundle.info) for part in pending]
            for finished in tracked(as_completed(running), source.name, len(running), "range"):
                finished.result()
        source.discard()
        done.touch()
    return sorted(folder.glob("*.runs/*"))


def _ranges(source: Source, bundle: Bundle, folder: Path) -> list[_Range]:
    path = _unpacked(source, folder) if source.name.endswith((".zip", ".xz", ".bz2")) else source.path
    size, packing = path.stat().st_size, detect_packing(_FILES.read(str(path), 0, 64))
    if packing == "bgzf" and _FILES.read(str(path), size - len(BGZF_END)) != BGZF_END:
        raise cut_off(source.name, "it lacks the BGZF end marker")
    layout = layout_of(source, path, bundle.info.assembly)
    count = 1 if packing == "gzip" else min(max(size // SMALLEST_RANGE, 1), _MOST_RANGES)
    kind, exons_only = source.spec.kind, bool(source.spec.options.get("exons_only"))
    return [
        _Range(
            path,
            packing,
            start,
            stop,
            layout,
            kind == "frequency",
            exons_only,
            folder / f"{start}-{stop}.runs",
        )
        for start, stop in cut_range(min(layout.header_bytes + 1, size), size, count)
    ]


def _unpacked(source: Source, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / Path(source.name).stem
    with source.binary() as packed, path.open("wb") as unpacked:
        shutil.copyfileobj(packed, unpacked)
    return path


def _import_range(part: _Range, root: Path, info: BundleInfo) -> None:
    reader = BlockReader(Bundle(root, info), part.layout, part.is_frequency, part.exons_only)
    key, header_bytes = str(part.path), None if part.start else part.layout.header_bytes
    unfinished = part.runs.with_suffix(".part")
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir(parents=True)
    held: list[Entries] = []
    for block in line_blocks(
        key, pieces(_FILES, key, part.packing, part.start, part.stop), part.stop, header_bytes
    ):
        try:
            held += filter(len, reader.entries(block))
        except ValueError as error:
            raise InputError(f"{part.path.name} is malformed: {error}.") from error
        if sum(map(len, held)) >= _RUN_ROWS:
            save_run(unfinished, held)
            held = []
    if held:
        save_run(unfinished, held)
    unfinished.rename(part.runs)
