"""Settles a case's assembly, and with it the bundle."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from phenosieve.bundle.reader import Bundle
from phenosieve.errors import InputError
from phenosieve.genome import ASSEMBLIES, Assembly
from phenosieve.pipeline.workspace import Workspace
from phenosieve.vcf.assembly import Signs
from phenosieve.vcf.file import VcfFile

# On the right assembly about 1% of REF bases disagree with the bundle, and on the wrong one 75%.
_ENOUGH_WRONG_BASES = 6
_MOST_WRONG_SHARE = 0.4
_TELLING_RECORDS = 20


class _Agreement(NamedTuple):
    right: int
    wrong: int

    @property
    def doubtful(self) -> bool:
        return self.wrong > _MOST_WRONG_SHARE * (self.right + self.wrong)

    @property
    def refuted(self) -> bool:
        return self.doubtful and self.wrong >= _ENOUGH_WRONG_BASES


def choose_bundle(
    space: Workspace, stated: Assembly | None, files: Sequence[tuple[VcfFile, Signs]]
) -> tuple[Bundle, list[str]]:
    """With any warnings. A second bundle is opened only for a small file that shows nothing else."""
    shown = [(file, signs) for file, signs in files if signs.shown]
    for file, signs in shown:
        if signs.shown != shown[0][1].shown:
            raise _problem(f"{shown[0][0].name} is on {shown[0][1].shown}, but {file.name} on {signs.shown}.")
        if stated and signs.shown != stated:
            raise _problem(f"{file.name} looks like {signs.shown}, by {signs.proof}, not {stated} as stated.")
    expected = stated or next((signs.shown for _, signs in shown), None)
    bundle = space.open_bundle(expected) if expected else _best_fitting(space, files)
    if expected and bundle.info.assembly != expected:
        why = (
            f"{shown[0][0].name} looks like {expected}, by {shown[0][1].proof}"
            if shown
            else f"The case is on {expected}"
        )
        raise _problem(f"{why}, but the bundle is for {bundle.info.assembly}. Use a bundle for {expected}.")
    return bundle, [
        warning
        for file, signs in files
        if not signs.shown
        for warning in _checked(space, bundle, file, signs)
    ]


def _problem(message: str) -> InputError:
    return InputError(message, field="assembly")


def _agreement(bundle: Bundle, file: VcfFile, signs: Signs) -> _Agreement:
    from phenosieve.variants.sequence import ref_agreement  # few files need these
    from phenosieve.vcf.records import split_alleles

    split = split_alleles(file.key, signs.lines)
    return _Agreement(
        *ref_agreement(bundle, split.alleles[(split.fault == 0) & (split.sites.alt_number == 1)])
    )


def _checked(space: Workspace, bundle: Bundle, file: VcfFile, signs: Signs) -> list[str]:
    assembly, found = bundle.info.assembly, _agreement(bundle, file, signs)
    other = next(name for name in ASSEMBLIES if name != assembly)
    bases = f"{found.wrong} of its {sum(found)} REF bases that could be checked are not those of {assembly}"
    if found.refuted or (found.doubtful and signs.named == other):
        raise _problem(f"{file.name} looks like {other}: {bases}.")
    # Most coding positions of one assembly are not coding in the other, where proteins cannot check them.
    if found.doubtful or len(signs.lines) >= max(_TELLING_RECORDS, 4 * found.right):
        rival = _bundles(space).get(other)
        better = _agreement(rival, file, signs) if rival else found
        if not better.doubtful and better.right >= _ENOUGH_WRONG_BASES + 2 * found.right:
            raise _problem(f"{file.name} looks like {other}, by its REF bases, not {assembly}.")
    if found.doubtful:
        return [f"Check that {file.name} is on {assembly}: {bases}."]
    if signs.named == other:
        return [f"Check that {file.name} is on {assembly}: its header names {other}."]
    return []


def _bundles(space: Workspace) -> dict[Assembly, Bundle]:
    """A named bundle answers for both assemblies, and a stack may hold one only."""
    bundles = {}
    for name in ASSEMBLIES:
        with suppress(InputError):
            bundle = space.open_bundle(name)
            bundles[bundle.info.assembly] = bundle
    return bundles


def _best_fitting(space: Workspace, files: Sequence[tuple[VcfFile, Signs]]) -> Bundle:
    named = next((signs.named for _, signs in files if signs.named), None)
    first = space.open_bundle(named)
    if named or all(signs.only_mitochondrial for _, signs in files):
        return first
    bundles = _bundles(space)
    if len(bundles) == 1:
        return first

    def support(bundle: Bundle) -> int:
        """A wrong base tells more than a right one, which chance gives one time in four."""
        return sum(found.right - 3 * found.wrong for found in (_agreement(bundle, *file) for file in files))

    runner_up, best = sorted((support(bundle), name) for name, bundle in bundles.items())
    if best[0] <= max(runner_up[0], 0):
        raise _problem(
            f"The assembly of {files[0][0].name} cannot be told from its header or its variants. "
            "State it: --assembly GRCh38 or GRCh37."
        )
    return bundles[best[1]]
