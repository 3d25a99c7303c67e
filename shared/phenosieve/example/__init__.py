"""The example case: a healthy exome with two DHODH alleles of Miller syndrome planted in it."""

from pathlib import Path

EXAMPLE_VCF = Path(__file__).with_name("miller.vcf.gz")
EXAMPLE_TERMS = ("HP:0000347", "HP:0000272", "HP:0000175", "HP:0000625", "HP:0000378", "HP:0003022")
