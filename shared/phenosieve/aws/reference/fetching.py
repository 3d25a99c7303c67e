"""Opens a published bundle, fetching only the files that are read."""

import fcntl
import shutil
import tempfile
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import BinaryIO

from phenosieve.aws.clients import PARALLEL_REQUESTS
from phenosieve.aws.objects import S3Store
from phenosieve.aws.reference.catalogue import Versions
from phenosieve.bundle.info import INFO_FILE
from phenosieve.bundle.reader import Bundle
from phenosieve.genome import Assembly
from phenosieve.service.errors import UnavailableError

_opened: dict[Assembly, Bundle] = {}
_claims: dict[Assembly, BinaryIO] = {}  # each locks its mirror for as long as this process lives
_filling = threading.RLock()  # a reanalysis checks its cases in several threads
_PREFIX, _CLAIM = "phenosieve-bundle-", "claim"


def bundle_store(bucket: str, version: str) -> S3Store:
    return S3Store(bucket, f"bundles/{version}/")


def open_published(bucket: str, versions: Versions, assembly: Assembly | None) -> Bundle:
    """As on a laptop, it may be of the other assembly: the split stage reports a mismatch.

    One bundle of each assembly stays on disk, so a warm function's /tmp never fills.
    """
    if not versions:
        raise UnavailableError("The stack has no reference data: run `phenosieve bundle publish`.")
    assembly = assembly if assembly in versions else max(versions)
    with _filling:
        if assembly in _opened and _opened[assembly].info.version != versions[assembly]:
            del _opened[assembly]
        if assembly not in _opened:
            mirror = _Mirror(bundle_store(bucket, versions[assembly]), _new_folder(assembly))
            mirror.fetch([INFO_FILE])
            _opened[assembly] = Bundle.open(mirror.root, mirror.fetch, mirror.fetch_ranges)
        return _opened[assembly]


def _new_folder(assembly: Assembly) -> Path:
    """Clears those that no process holds: Lambda keeps /tmp when it kills a function and starts it again."""
    if assembly in _claims:
        _claims.pop(assembly).close()
    for claim in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/{_CLAIM}"):
        with suppress(OSError), claim.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(claim.parent)
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
    unlocked = folder / f"{_CLAIM}.part"
    _claims[assembly] = unlocked.open("wb")
    fcntl.flock(_claims[assembly], fcntl.LOCK_EX)
    unlocked.rename(folder / _CLAIM)
    return folder


@dataclass(frozen=True)
class _Mirror:
    store: S3Store
    root: Path

    def fetch(self, names: Sequence[str]) -> None:
        with _filling:
            list(_pool().map(self._download, [name for name in names if not (self.root / name).is_file()]))

    def fetch_ranges(self, name: str, ranges: Sequence[tuple[int, int]]) -> list[bytes]:
        return list(_pool().map(lambda span: self.store.read(name, *span), ranges))

    def _download(self, name: str) -> None:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(f"{path.name}.part")
        with self.store.open(name) as source, unfinished.open("wb") as target:
            shutil.copyfileobj(source, target, 1 << 20)
        unfinished.replace(path)


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(PARALLEL_REQUESTS)
