from tests.support.toy_genome import FORWARD, GENOME
from tests.support.vcfs import read38, record

EXON_END = FORWARD.exons[0][1]
POS = EXON_END + 40
# An exon's last 5 bases and the next 40, duplicated, and written at their right end.
DUPLICATION = [record(("chr21", POS, GENOME[POS], GENOME[POS] + GENOME[EXON_END - 4 : POS + 1]))]


def test_an_indel_written_in_an_intron_is_kept_if_it_shifts_into_an_exon(with_dna):
    (pos,) = read38(DUPLICATION, bundle=with_dna, hpo=["HP:0000118"]).candidates.alleles.pos
    assert EXON_END - 10 < pos <= EXON_END - 5


def test_without_dna_it_stays_outside_the_regions(with_proteins):
    assert read38(DUPLICATION, bundle=with_proteins, hpo=["HP:0000118"]).removed == {"outside_regions": 1}
