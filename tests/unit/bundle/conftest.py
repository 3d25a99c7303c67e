import gzip

import pytest

from phenosieve.bundle.build.builder import build_bundle
from phenosieve.bundle.build.manifest import read_manifest

# Small files in the providers' own layouts.
FILES = {
    "hgnc": (
        "hgnc_complete_set.txt",
        "hgnc_id\tsymbol\tname\tlocus_type\tstatus\talias_symbol\tprev_symbol\tentrez_id\tensembl_gene_id"
        "\tuniprot_ids\tmgd_id\n"
        'HGNC:2867\tDHODH\tdihydroorotate dehydrogenase\tgene with protein product\tApproved\t"URA1|BOTH"'
        "\t\t1723\tENSG00000102967\tQ02127\tMGI:1928378\n"
        "HGNC:4878\tHEXA\thexosaminidase subunit alpha\tgene with protein product\tApproved\tBOTH\tOLDHEX"
        "\t3073\tENSG00000213614\tP06865\tMGI:96073\n",
    ),
    "hpo_ontology": (
        "hp.obo",
        "format-version: 1.2\n\n[Term]\nid: HP:0000001\nname: All\n\n"
        "[Term]\nid: HP:0000007\nname: Autosomal recessive inheritance\nis_a: HP:0000001 ! All\n\n"
        "[Term]\nid: HP:0000118\nname: Phenotypic abnormality\nis_a: HP:0000001 ! All\n\n"
        '[Term]\nid: HP:0000347\nname: Micrognathia\nalt_id: HP:0000210\nsynonym: "Small jaw" EXACT []\n'
        "is_a: HP:0000118\n\n[Term]\nid: HP:0001250\nname: Seizure\nis_a: HP:0000118\n",
    ),
    "hpo_annotations": (
        "phenotype.hpoa",
        "#version: 1\n"
        "database_id\tdisease_name\tqualifier\thpo_id\treference\tevidence\tonset\tfrequency\tsex\n"
        "OMIM:263750\tMiller syndrome\t\tHP:0000210\tPMID:1\tPCS\t\t1/2\t\n"
        "OMIM:263750\tMiller syndrome\t\tHP:0000347\tPMID:2\tPCS\t\t5/6\t\n"
        "OMIM:263750\tMiller syndrome\t\tHP:0001250\tPMID:2\tPCS\t\t0/6\t\n"
        "OMIM:263750\tMiller syndrome\t\tHP:0000007\tPMID:2\tPCS\t\t\t\n"
        "OMIM:272800\tTay-Sachs disease\t\tHP:0001250\tPMID:3\tPCS\t\t\t\n",
    ),
    "hpo_genes": (
        "genes_to_disease.txt",
        "ncbi_gene_id\tgene_symbol\tassociation_type\tdisease_id\tsource\n"
        "NCBIGene:1723\tDHODH\tMENDELIAN\tOMIM:263750\tx\nNCBIGene:3073\tHEXA\tMENDELIAN\tOMIM:272800\tx\n",
    ),
}


class Sources:
    """A manifest under construction, which starts with the least that a bundle needs."""

    def __init__(self, folder):
        self.folder, self.manifest, self.out = folder, folder / "manifest.toml", folder / "bundle"
        self.manifest.write_text('name = "test"\nassembly = "GRCh37"\n')
        for kind, (name, text) in FILES.items():
            self.add(kind, name, text)

    def add(self, kind, name, content=None, extra="", release="2020-01-01"):
        if content is not None:
            data = content.encode() if isinstance(content, str) else content
            (self.folder / name).write_bytes(gzip.compress(data, mtime=0) if name.endswith(".gz") else data)
        location = "url" if str(name).startswith("http") else "path"
        with self.manifest.open("a") as manifest:
            manifest.write(f'[[source]]\nkind = "{kind}"\n{location} = "{name}"\n')
            manifest.write(f'release = "{release}"\nlicence = "CC0"\n{extra}\n')
        return self

    def build(self, out=None, **options):
        return build_bundle(read_manifest(self.manifest, None, {}), out or self.out, **options)


@pytest.fixture
def sources(tmp_path):
    return Sources(tmp_path)
