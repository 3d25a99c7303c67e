"""Pathogenic and benign variants with their consequences: what `phenosieve train` learns from."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.build.alleles.clinvar import read_clinvar
from phenosieve.bundle.build.genome.steps import STEPS as GENOME_STEPS
from phenosieve.bundle.build.sources import Source
from phenosieve.bundle.build.step import Context, Step
from phenosieve.bundle.reader import Bundle
from phenosieve.bundle.writer import BundleWriter
from phenosieve.columns import Columns, Strings, array_table
from phenosieve.errors import InputError
from phenosieve.genes import GENES_TABLE, genes_of
from phenosieve.genome import ASSEMBLIES
from phenosieve.phenotype.diseases import DISEASES_TABLE, diseases_of
from phenosieve.variants.alleles import Alleles
from phenosieve.variants.consequences import effects_of
from phenosieve.variants.consequences.flags import worst
from phenosieve.variants.effects import Effects
from phenosieve.variants.evidence import ClinVarClass
from phenosieve.variants.normalise import normalise
from phenosieve.variants.sequence import ref_agreement

LABELLED_TABLE = "labelled"
_MOST_OF_A_CLASS = 100_000
_PATHOGENIC = (ClinVarClass.PATHOGENIC, ClinVarClass.LIKELY_PATHOGENIC)
_BENIGN = (ClinVarClass.BENIGN, ClinVarClass.LIKELY_BENIGN)


@array_table
class LabelledVariants(Columns):
    """One row a variant, for the gene that it harms most."""

    alleles: Alleles
    effects: Effects
    pathogenic: NDArray[np.bool_]
    diseases: Strings  # the ids that its source gives, separated by spaces
    on_assembly: NDArray[np.bool_]  # else its position and transcript mean nothing in this bundle


def labelled_variants(
    bundle: Bundle, alleles: Alleles, pathogenic: NDArray[np.bool_], diseases: Strings
) -> LabelledVariants:
    alleles = normalise(bundle, alleles)
    rows, effects = effects_of(bundle, alleles)
    has_disease = np.isin(effects.gene, diseases_of(bundle).genes.values)
    order = np.lexsort((~has_disease, worst(effects.terms), rows))
    chosen = order[np.unique(rows[order], return_index=True)[1]]
    return LabelledVariants(alleles, effects[chosen], pathogenic, diseases, np.ones(len(alleles), dtype=bool))


def read_labelled(bundle: Bundle, source: Source) -> LabelledVariants:
    """From a VCF with ClinVar's `CLNSIG` and, if known, `CLNDISDB`, on the bundle's assembly."""
    known, rng = read_clinvar(source), np.random.default_rng(0)
    of_class = (np.flatnonzero(np.isin(known.records["clinvar"], said)) for said in (_PATHOGENIC, _BENIGN))
    known = known[np.sort(np.concatenate([rng.permutation(rows)[:_MOST_OF_A_CLASS] for rows in of_class]))]
    pathogenic = np.isin(known.records["clinvar"], _PATHOGENIC)
    if not pathogenic.any():
        raise InputError(f"{source.name} has no pathogenic variant to learn from.")
    agree, disagree = ref_agreement(bundle, known.alleles)
    if disagree > agree:
        raise InputError(f"The REF alleles of {source.name} are not those of {bundle.info.assembly}.")
    return labelled_variants(bundle, known.alleles, pathogenic, known.diseases)


def import_labelled(context: Context) -> None:
    source = context.one("labelled_variants")
    with _genome_of(context, source) as genome:
        variants = read_labelled(genome, source)
    variants.on_assembly[:] = genome.info.assembly == context.writer.assembly
    context.writer.put(LABELLED_TABLE, variants)


@contextmanager
def _genome_of(context: Context, source: Source) -> Iterator[Bundle]:
    """Training needs a variant's gene and consequence, not its place, so none is ever lifted over."""
    assembly = source.spec.options.get("assembly", context.writer.assembly)
    if assembly not in ASSEMBLIES:
        raise InputError(f"The assembly of {source.name} must be one of {', '.join(ASSEMBLIES)}.")
    if assembly == context.writer.assembly:
        yield context.bundle
        return
    models = Source(context.one("labelled_refseq").spec.model_copy(update={"kind": "refseq"}))
    sequences = [s for kind in ("mane", "protein_fasta", "transcript_fasta") for s in context.all(kind)]
    with tempfile.TemporaryDirectory(dir=context.writer.root.parent) as folder:
        writer = BundleWriter(Path(folder), context.writer.resumable, "labelled", assembly)
        writer.put(GENES_TABLE, genes_of(context.bundle))
        writer.put(DISEASES_TABLE, diseases_of(context.bundle))
        for step in GENOME_STEPS:
            step.run(Context(writer, [models, *sequences]))
        yield writer.so_far()


STEPS = [
    Step(
        "labelled",
        import_labelled,
        kinds=("labelled_variants", "labelled_refseq"),
        after=("hpo", "transcripts", "regions"),
    )
]
