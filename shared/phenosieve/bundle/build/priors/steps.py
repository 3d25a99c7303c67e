"""What the default model knows of genes before it sees a patient."""

from phenosieve.bundle.build.priors import gene2phenotype
from phenosieve.bundle.build.priors.profiles import compile_profiles
from phenosieve.bundle.build.step import Context, Step
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.scoring.default.profiles import PROFILES_TABLE


def build_profiles(context: Context) -> None:
    bundle, curated = context.bundle, gene2phenotype.curated_pairs(context)
    context.writer.put(PROFILES_TABLE, compile_profiles(ontology_of(bundle), diseases_of(bundle), curated))


STEPS = [Step("profiles", build_profiles, kinds=("hpo_annotations", gene2phenotype.KIND), after=("hpo",))]
