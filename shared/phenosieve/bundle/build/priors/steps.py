"""What the default model knows of genes before it sees a patient."""

from phenosieve.bundle.build.priors import gene2phenotype
from phenosieve.bundle.build.priors.dosage import import_dosage
from phenosieve.bundle.build.priors.pathogenic import place_pathogenic_alleles
from phenosieve.bundle.build.priors.profiles import write_profiles
from phenosieve.bundle.build.step import Context, Step
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.phenotype.ontology import ontology_of


def build_profiles(context: Context) -> None:
    bundle, curated = context.bundle, gene2phenotype.curated_pairs(context)
    write_profiles(context.writer, ontology_of(bundle), diseases_of(bundle), curated)


STEPS = [
    Step("profiles", build_profiles, kinds=("hpo_annotations", gene2phenotype.KIND), after=("hpo",)),
    Step("pathogenic", place_pathogenic_alleles, kinds=("clinvar",), after=("hpo", "transcripts", "clinvar")),
    Step("dosage", import_dosage, kinds=("dosage",)),
]
