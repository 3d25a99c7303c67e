"""The healthy exomes that the default model learns the ordinary run of variants from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from phenosieve.bundle.reader import Bundle
from phenosieve.genes import genes_of
from phenosieve.training.planting import read_exome
from phenosieve.variants.candidates import Candidates
from phenosieve.variants.transcripts import transcripts_of


@dataclass(frozen=True)
class Exome:
    file: str  # under the data folder
    assembly: str
    share: float  # of a whole exome, less where one person is here twice
    sample: str | None = None


TEST_EXOME = Exome("exomes/HG002.GRCh38.deepvariant.vcf.gz", "GRCh38", 1)
EXOMES = (
    Exome("exomes/Corpas.GRCh37.gatk.spiked-miller.vcf.gz", "GRCh37", 1),
    Exome("exomes/NA12878.GRCh37.gatk.spiked-compound_heterozygous.vcf.gz", "GRCh37", 0.6),
    Exome("exomes/NA12878.GRCh37.freebayes.vcf.gz", "GRCh37", 0.6),
    Exome("exomes/HG03517.GRCh38.gt-only.vcf.gz", "GRCh38", 0.5),
    TEST_EXOME,
)
_ALREADY_PLANTED = ("DHODH", "HEXA", "FGFR2")


@dataclass(frozen=True)
class Background:
    exome: Exome
    candidates: Candidates


def read_backgrounds(data: Path, bundles: Sequence[Bundle]) -> list[Background]:
    """In the terms of the first bundle. No feature depends on a position, so nothing is lifted over."""
    by_assembly = {str(bundle.info.assembly): bundle for bundle in reversed(bundles)}
    planted = [genes_of(bundles[0]).find(symbol) or 0 for symbol in _ALREADY_PLANTED]
    backgrounds = []
    for exome in EXOMES:
        bundle = by_assembly[exome.assembly]
        candidates = read_exome(data / exome.file, bundle, sample=exome.sample)
        candidates = candidates[~np.isin(candidates.effects.gene, planted)]
        backgrounds.append(Background(exome, _on_transcripts(candidates, bundle, bundles[0])))
    return backgrounds


def _on_transcripts(candidates: Candidates, source: Bundle, target: Bundle) -> Candidates:
    """A transcript that the target lacks gives way to the gene's principal one."""
    transcripts, effects = transcripts_of(target), candidates.effects
    rows = {name: row for row, name in enumerate(transcripts.name.tolist())}
    same = np.array([rows.get(transcripts_of(source).name[row], -1) for row in effects.transcript])
    principal = np.minimum(np.searchsorted(transcripts.gene, effects.gene), len(transcripts) - 1)
    moved = np.where(same >= 0, same, principal).astype(np.int32)
    return replace(candidates, effects=replace(effects, transcript=moved))
