"""Runs the steps that a manifest calls for."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from phenosieve.bundle.build.manifest import Manifest
from phenosieve.bundle.build.sources import Source
from phenosieve.bundle.build.step import Context, Step
from phenosieve.bundle.reader import Bundle
from phenosieve.bundle.writer import writing_bundle
from phenosieve.errors import InputError
from phenosieve.extras import require_build_extra
from phenosieve.progress import tracked

# Each has a list `STEPS`; they run in this order.
_AREAS = ("genes", "hpo", "genome.steps", "alleles.steps", "phenomenet.steps", "ova.steps", "priors.steps")
_AREAS_OF_THE_EXTRA = ("phenomenet.steps", "ova.steps")


def all_steps(areas: Sequence[str] = _AREAS) -> list[Step]:
    return [step for area in areas for step in import_module(f"{__package__}.{area}").STEPS]


def build_bundle(
    manifest: Manifest, out: Path, base: Bundle | None = None, only: Sequence[str] = ()
) -> Bundle:
    """With `base`, run just the steps `only` and those that read their tables, and keep the rest of it."""
    sources = [Source(spec) for spec in manifest.wanted()]
    _check_sources(sources)
    kinds = {source.spec.kind for source in sources}
    steps = [step for step in all_steps() if step.required or not step.kinds or kinds & set(step.kinds)]
    if base:
        if base.info.assembly != manifest.assembly:
            raise InputError(f"The base bundle is for {base.info.assembly}, not {manifest.assembly}.")
        steps = _with_dependants(steps, only)
    if any(step in steps for step in all_steps(_AREAS_OF_THE_EXTRA)):
        require_build_extra("This manifest")  # now, not after hours of downloading
    read = {kind for step in steps for kind in step.kinds}
    used = [source for source in sources if source.spec.kind in read]
    # Fetched and checked first, so that a dead link shows before the long steps.
    fetched = [source.info for source in tracked(used, "Fetching", unit="file") if not source.is_transient]
    with writing_bundle(out, manifest.name, manifest.assembly) as writer:
        if base:
            writer.adopt(base)
        writer.sources = [info for info in writer.sources if info.kind not in read] + fetched
        for step in tracked(steps, "Building", unit="step"):
            step.run(Context(writer, sources))
        writer.sources += [source.info for source in used if source.is_transient]
    return Bundle.open(out)


def _check_sources(sources: Sequence[Source]) -> None:
    known = sorted({kind for step in all_steps() for kind in step.kinds})
    problems = [
        f"Unknown kind of source `{kind}`; the kinds are {', '.join(known)}."
        for kind in sorted({source.spec.kind for source in sources} - set(known))
    ]
    problems += [f"No such file: {s.path}" for s in sources if s.spec.path and not s.path.is_file()]
    if problems:
        raise InputError(*problems)


def _with_dependants(steps: Sequence[Step], names: Sequence[str]) -> list[Step]:
    available = [step.name for step in steps]
    if not names or set(names) - set(available):
        raise InputError(f"Name the steps to run again, from: {', '.join(available)}.", field="only")
    chosen = set(names)
    for step in steps:
        if chosen & {"genes", *step.after}:  # every table names genes by their rows
            chosen.add(step.name)
    return [step for step in steps if step.name in chosen]
