"""The steps of this area, in order."""

from phenosieve.bundle.build.genome.regions import mark_regions
from phenosieve.bundle.build.genome.transcripts import import_transcripts
from phenosieve.bundle.build.step import Step

_KINDS = ("refseq", "mane", "protein_fasta", "transcript_fasta", "genome_fasta")

STEPS = [
    Step("transcripts", import_transcripts, kinds=_KINDS),
    Step("regions", mark_regions, kinds=_KINDS, after=("transcripts", "hpo")),
]
