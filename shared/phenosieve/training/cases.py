"""Solved cases: a patient, the causal gene and, where they are known, its alleles."""

import csv
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from xopen import xopen

from phenosieve.bundle.reader import Bundle
from phenosieve.case.patient import Patient, Term
from phenosieve.case.request import CaseRequest
from phenosieve.case.resolve import resolve_case
from phenosieve.columns import strings
from phenosieve.errors import InputError
from phenosieve.genes import genes_of
from phenosieve.genome import contig_index
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.phenotype.ontology import PHENOTYPIC_ABNORMALITY, ontology_of, term_names_of
from phenosieve.variants.alleles import Alleles

FOLDS = 4
HELD_OUT_FOLD = 0  # no choice of features or settings was made on its genes
_ASSEMBLIES = {"hg38": "GRCh38", "grch38": "GRCh38", "hg19": "GRCh37", "grch37": "GRCh37"}
_ZYGOSITIES = {"GENO:0000135": "het", "GENO:0000136": "hom", "GENO:0000134": "hemi"}


@dataclass(frozen=True)
class CausalAllele:
    chrom: str
    pos: int
    ref: str
    alt: str
    zygosity: str = "het"  # or hom or hemi


@dataclass(frozen=True)
class SolvedCase:
    id: str
    paper: str
    group: str  # such as `uncited`: HPO's annotations know the gene, but not this paper
    gene: int
    fold: int
    patient: Patient
    alleles: tuple[CausalAllele, ...] = ()  # empty unless all are spelled out on the bundle's assembly
    disease: str = ""


def alleles_of(causal: Sequence[CausalAllele]) -> Alleles:
    """As they are spelled."""
    pos = np.array([allele.pos for allele in causal], dtype=np.int32)
    return Alleles(
        contig=np.array([contig_index(allele.chrom) for allele in causal], dtype=np.uint8),
        pos=pos,
        end=pos + np.array([len(allele.ref) - 1 for allele in causal], dtype=np.int32),
        ref=strings(allele.ref for allele in causal),
        alt=strings(allele.alt for allele in causal),
        kind=np.zeros(len(pos), dtype=np.uint8),
    )


def fold_of(bundle: Bundle, gene: int) -> int:
    """By HGNC id, so that it is the same in every bundle."""
    return hashlib.sha256(str(genes_of(bundle).hgnc[gene]).encode()).digest()[0] % FOLDS


def fold_folder(models: Path, fold: int) -> Path:
    """Where training puts the model that has not seen a fold."""
    return models / f"without-fold-{fold}"


def read_solved_cases(path: Path, bundle: Bundle, index: Path | None = None) -> list[SolvedCase]:
    """Phenopackets, as JSON lines or a folder of JSON files. `index` is a table of `id` and `group`.

    Cases with no gene or no term that the bundle knows are left out.
    """
    groups = {row.get("id", ""): row.get("group", "") for row in _table(index)} if index else {}
    try:
        cases = [case for packet in _phenopackets(path) if (case := _solved(packet, bundle, groups))]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} does not hold phenopackets in JSON ({error!r}).") from error
    if not cases:
        raise InputError(f"{path} holds no phenopacket with both phenotypes and a causal gene.")
    return cases


def read_gene_cases(path: Path, bundle: Bundle) -> list[SolvedCase]:
    """CADA's table of ClinVar submissions, which names the gene but not the alleles; repeats count once."""
    cases: dict[tuple[int, str], SolvedCase] = {}
    for row in _table(path):
        if not {"patient_id", "gene_id", "features"} <= row.keys():
            raise InputError(f"{path} needs the columns patient_id, gene_id and features.")
        gene = genes_of(bundle).by_entrez.get(int(row["gene_id"].rpartition(":")[2]))
        terms = known_terms(bundle, row["features"].split(","))
        if gene is not None and terms:
            name, patient = row["patient_id"], Patient(terms=terms)
            cases[gene, row["features"]] = SolvedCase(
                name, name, "clinical", gene, fold_of(bundle, gene), patient
            )
    return list(cases.values())


def some_of_each_paper(cases: Sequence[SolvedCase], most: int = 1) -> list[SolvedCase]:
    """The patients of one paper are alike. The choice is by a hash of their ids."""
    papers: dict[tuple[str, int], list[SolvedCase]] = defaultdict(list)
    for case in sorted(cases, key=lambda case: hashlib.sha256(case.id.encode()).digest()):
        papers[case.paper, case.gene].append(case)
    return [case for patients in papers.values() for case in patients[:most]]


def known_terms(bundle: Bundle, ids: Sequence[str]) -> list[Term]:
    """Those that are phenotypes in the bundle's HPO, under their current ids."""
    ontology, rows = ontology_of(bundle), bundle.remember("phenotype rows", lambda: _phenotype_rows(bundle))
    return [Term(id=ontology.id_of(rows[i]), label=ontology.label[rows[i]]) for i in ids if i in rows]


def _phenotype_rows(bundle: Bundle) -> dict[str, int]:
    ontology, names = ontology_of(bundle), term_names_of(bundle)
    abnormal = set(ontology.descendants.take(ontology.rows([PHENOTYPIC_ABNORMALITY])).values.tolist())
    retired = zip(names.retired_id.tolist(), names.replacement.tolist(), strict=True)
    return {i.decode(): row for i, row in retired if row in abnormal} | {
        ontology.id_of(r): r for r in abnormal
    }


def _table(path: Path) -> Iterator[dict[str, str]]:
    with xopen(path, "rt", encoding="utf-8-sig", threads=0) as lines:
        yield from csv.DictReader(lines, delimiter="\t", restval="")


def _phenopackets(path: Path) -> Iterator[dict[str, Any]]:
    if path.is_dir() or path.suffix == ".json":
        files = sorted(path.rglob("*.json")) if path.is_dir() else [path]
        yield from (json.loads(file.read_bytes()) for file in files)
    else:
        with xopen(path, "rb", threads=0) as lines:
            yield from (json.loads(line) for line in lines if line.strip())


def _solved(packet: dict[str, Any], bundle: Bundle, groups: Mapping[str, str]) -> SolvedCase | None:
    findings = [
        finding
        for interpretation in packet.get("interpretations", [])
        for finding in interpretation.get("diagnosis", {}).get("genomicInterpretations", [])
        if finding.get("interpretationStatus") != "REJECTED"
    ]
    variants = [f.get("variantInterpretation", {}).get("variationDescriptor", {}) for f in findings]
    named = [v.get("geneContext") or f.get("gene", {}) for v, f in zip(variants, findings, strict=True)]
    gene = genes_of(bundle).find(named[0].get("symbol", "")) if named else None
    features = [f for f in packet.get("phenotypicFeatures", []) if known_terms(bundle, [f["type"]["id"]])]
    if gene is None or all(feature.get("excluded") for feature in features):
        return None
    shown = {"id": packet["id"], "subject": packet.get("subject", {}), "phenotypicFeatures": features}
    try:
        patient = resolve_case(CaseRequest(phenopacket=shown), bundle, None).patient
    except InputError:
        return None
    references = packet.get("metaData", {}).get("externalReferences", [])
    group = groups.get(packet["id"]) or ("known" if gene in diseases_of(bundle).genes.values else "novel")
    paper = references[0]["id"] if references else packet["id"]
    disease = packet["interpretations"][0].get("diagnosis", {}).get("disease", {}).get("id", "")
    return SolvedCase(
        packet["id"], paper, group, gene, fold_of(bundle, gene), patient, _alleles(variants, bundle), disease
    )


def _alleles(variants: Sequence[dict[str, Any]], bundle: Bundle) -> tuple[CausalAllele, ...]:
    alleles = []
    for variant in variants:
        record = variant.get("vcfRecord", {})
        if _ASSEMBLIES.get(record.get("genomeAssembly", "").lower()) != bundle.info.assembly:
            return ()
        if contig_index(record["chrom"]) is None or not record["alt"].isalpha():
            return ()
        zygosity = _ZYGOSITIES.get(variant.get("allelicState", {}).get("id"), "het")
        alleles.append(
            CausalAllele(record["chrom"], int(record["pos"]), record["ref"], record["alt"], zygosity)
        )
    return tuple(alleles)
