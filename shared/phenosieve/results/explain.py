"""The top genes and their variants, as the result describes them."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from phenosieve.bundle.reader import Bundle
from phenosieve.genes import constraint_of, genes_of
from phenosieve.inheritance.genotypes import Note
from phenosieve.phenotype.diseases import DiseaseMode, diseases_of
from phenosieve.results.model import (
    Classification,
    ClinVarRecord,
    DiseaseResult,
    Explanation,
    GeneResult,
    GeneStructure,
    SampleCall,
    VariantResult,
)
from phenosieve.results.ranking import SCORE_DIGITS, RankedGenes, RankedVariants
from phenosieve.results.words import clinvar_name, flag_names, reported_end
from phenosieve.variants.effects import TranscriptRole
from phenosieve.variants.evidence import PREDICTORS, Evidence
from phenosieve.variants.hgvs import hgvs_of
from phenosieve.variants.terms import term_names
from phenosieve.variants.transcripts import transcripts_of

# With `--regions all` a gene can hold thousands; variants.tsv lists them all.
VARIANTS_SHOWN = 20


def gene_results(
    bundle: Bundle, top: RankedGenes, explanations: Sequence[Explanation], strong_score: float | None
) -> list[GeneResult]:
    genes = genes_of(bundle)
    return [
        GeneResult(
            rank=row + 1,
            gene=top.symbol[row],
            name=genes.name[gene],
            hgnc_id=f"HGNC:{genes.hgnc[gene]}",
            score=float(f"{top.score[row]:.{SCORE_DIGITS}g}"),
            strong=strong_score is not None and bool(top.score[row] >= strong_score),
            constraint=_constraint(bundle, gene),
            inheritance=top.inheritance[row] or None,
            disease=_disease(bundle, int(top.disease[row])),
            explanation=explanations[row],
        )
        for row, gene in enumerate(top.gene.tolist())
    ]


def with_variants(
    bundle: Bundle,
    genes: Sequence[GeneResult],
    notes: Sequence[int],
    variants: RankedVariants,
    samples: Sequence[str],
    classes: Mapping[int, Classification],
) -> list[GeneResult]:
    """`classes` is by row of the candidates as gathered."""
    place_in_gene = np.arange(len(variants)) - np.searchsorted(variants.rank, variants.rank)
    shown = variants[(variants.rank <= len(genes)) & (place_in_gene < VARIANTS_SHOWN)]
    described = _variant_results(bundle, shown, samples, classes)
    bounds = np.searchsorted(shown.rank, np.arange(1, len(genes) + 2))
    return [
        gene.model_copy(
            update={
                "notes": [str(note.name).lower() for note in Note(notes[row])],
                "variants": described[bounds[row] : bounds[row + 1]],
                "structure": _structure(bundle, int(shown.candidates.effects.transcript[bounds[row]])),
            }
        )
        for row, gene in enumerate(genes)
    ]


def _constraint(bundle: Bundle, gene: int) -> dict[str, float]:
    if (table := constraint_of(bundle)) is None:
        return {}
    return _known(
        ("pli", "loeuf", "missense_z"), (table.pli[gene], table.loeuf[gene], table.missense_z[gene])
    )


def _disease(bundle: Bundle, row: int) -> DiseaseResult | None:
    if row < 0:
        return None
    diseases = diseases_of(bundle)
    modes = [str(mode.name).lower() for mode in DiseaseMode(int(diseases.modes[row]))]
    return DiseaseResult(id=diseases.id_of(row), name=diseases.name[row], inheritance=modes)


def _structure(bundle: Bundle, transcript: int) -> GeneStructure | None:
    if transcript < 0:
        return None
    transcripts = transcripts_of(bundle)
    return GeneStructure(
        transcript=transcripts.name[transcript],
        strand="+" if transcripts.strand[transcript] > 0 else "-",
        exons=transcripts.exons(transcript),
        coding=transcripts.coding_span(transcript),
    )


def _variant_results(
    bundle: Bundle, variants: RankedVariants, samples: Sequence[str], classes: Mapping[int, Classification]
) -> list[VariantResult]:
    found, names = variants.candidates, transcripts_of(bundle).name
    sites, effects, evidence, end = found.sites, found.effects, found.evidence, reported_end(found)
    coding, protein = hgvs_of(bundle, found.alleles, effects)
    calls = [_sample_calls(variants, column, sample) for column, sample in enumerate(samples)]
    return [
        VariantResult(
            chrom=sites.chrom[row],
            pos=int(sites.pos[row]),
            ref=sites.ref[row],
            alt=sites.alt[row],
            end=int(end[row]),
            zygosity=zygosity,
            contributing=bool(variants.contributing[row]),
            consequence=list(term_names(int(effects.terms[row]))),
            open_consequences=list(term_names(int(effects.open_terms[row]))),
            transcript=names[effects.transcript[row]] if effects.transcript[row] >= 0 else "",
            transcript_role=TranscriptRole(effects.role[row]).name.lower(),
            hgvs_c=coding[row] or None,
            hgvs_p=protein[row] or None,
            escapes_decay=bool(effects.escapes_decay[row]),
            calls=[sample[row] for sample in calls],
            frequency=_rounded(evidence.frequency[row]),
            clinvar=_clinvar(evidence, row),
            predictions=_known(PREDICTORS, evidence.predictions[row]),
            flags=flag_names(int(found.flags[row])),
            acmg=classes.get(int(variants.row[row])),
        )
        for row, zygosity in enumerate(variants.zygosities())
    ]


def _sample_calls(variants: RankedVariants, column: int, sample: str) -> list[SampleCall]:
    calls = variants.candidates.calls
    return [
        SampleCall(
            sample=sample,
            genotype=genotype,
            depth=_given(calls.depth[row, column]),
            alt_depth=_given(calls.alt_depth[row, column]),
            quality=_given(calls.quality[row, column]),
            fraction=_rounded(calls.fraction[row, column]),
        )
        for row, genotype in enumerate(variants.genotypes(column))
    ]


def _clinvar(evidence: Evidence, row: int) -> ClinVarRecord | None:
    if not evidence.clinvar[row]:
        return None
    return ClinVarRecord(
        classification=clinvar_name(int(evidence.clinvar[row])),
        stars=_given(evidence.clinvar_stars[row]),
        id=int(evidence.clinvar_id[row]) or None,
    )


def _known(names: Sequence[str], values: Iterable[np.floating]) -> dict[str, float]:
    return {
        name: value for name, value in zip(names, map(_rounded, values), strict=True) if value is not None
    }


def _given(count: np.integer) -> int | None:
    return int(count) if count >= 0 else None


def _rounded(value: np.floating) -> float | None:
    return float(f"{value:.4g}") if math.isfinite(value) else None
