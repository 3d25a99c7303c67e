"""A step of the build: it reads sources of some kinds and writes tables."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from phenosieve.bundle.build.sources import Source
from phenosieve.bundle.reader import Bundle
from phenosieve.bundle.writer import BundleWriter
from phenosieve.errors import InputError


@dataclass(frozen=True)
class Context:
    writer: BundleWriter
    sources: Sequence[Source]

    @cached_property
    def bundle(self) -> Bundle:
        """What the earlier steps wrote."""
        return self.writer.so_far()

    def all(self, kind: str) -> list[Source]:
        return [source for source in self.sources if source.spec.kind == kind]

    def one(self, kind: str) -> Source:
        found = self.all(kind)
        if len(found) != 1:
            raise InputError(f"The manifest needs one source of kind `{kind}`, and has {len(found)}.")
        return found[0]


@dataclass(frozen=True)
class Step:
    name: str
    run: Callable[[Context], None]
    kinds: tuple[str, ...] = ()  # it runs when the manifest has any of these; with none, always
    after: tuple[str, ...] = ()  # steps whose tables it reads: rebuilding one rebuilds this too
    required: bool = False
