"""Pools a patient's phenotypes from all that state them, and settles contradictions."""

import re
from typing import TYPE_CHECKING

from phenosieve.bundle.reader import Bundle
from phenosieve.case.findings import Findings, did_you_mean, listed, quoted
from phenosieve.case.limits import MAX_DISEASES, check_size
from phenosieve.case.onset import ONSET_TERMS, read_onset
from phenosieve.case.patient import Patient, Term
from phenosieve.case.request import CaseRequest
from phenosieve.case.terms import TermReader
from phenosieve.errors import InputError
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.phenotype.ontology import PHENOTYPIC_ABNORMALITY, Ontology, ontology_of
from phenosieve.phenotype.search import DISEASE_ID, disease_id, diseases_named, search_diseases

if TYPE_CHECKING:
    from phenosieve.case.phenopacket import Packet

BROAD_TERM = 400  # descendants; Seizure has about 350


def resolve_phenotypes(
    request: CaseRequest, packet: "Packet | None", bundle: Bundle, findings: Findings
) -> Patient:
    reader = TermReader(bundle, findings)
    observed, excluded = reader.typed(request.hpo, "hpo"), reader.typed(request.excluded, "excluded")
    for term in sorted(set(observed) & set(excluded)):
        findings.refuse("excluded", f"{reader.describe(term)} is given as both observed and excluded.")
    if packet:
        observed += [term for term in reader.from_phenopacket(packet.observed) if term not in excluded]
        excluded += reader.from_phenopacket(packet.excluded)
    onset = _onset(request, packet, [reader.ontology.id_of(term) for term in observed], findings)
    diseases = _diseases(request.disease, bundle, findings)
    observed = _phenotypes_only(observed, reader) + _typical_terms(diseases, excluded, bundle)
    observed = list(dict.fromkeys(observed))
    excluded = _consistent(_phenotypes_only(excluded, reader), observed, reader)
    if observed and all(len(reader.ontology.descendants[term]) > BROAD_TERM for term in observed):
        findings.warnings.append("The phenotypes are all very broad; more specific ones would rank better.")
    return Patient(
        terms=_labelled(observed, reader.ontology),
        excluded=_labelled(excluded, reader.ontology),
        diseases=[Term(id=diseases_of(bundle).id_of(d), label=diseases_of(bundle).name[d]) for d in diseases],
        onset_years=onset,
    )


def _onset(
    request: CaseRequest, packet: "Packet | None", term_ids: list[str], findings: Findings
) -> float | None:
    if request.onset:
        with findings.about("onset"):
            return read_onset(request.onset)
    stated = [ONSET_TERMS[term_id][1] for term_id in term_ids if term_id in ONSET_TERMS]
    return min(stated, default=packet.onset_years if packet else None)


def _phenotypes_only(terms: list[int], reader: TermReader) -> list[int]:
    root = reader.ontology.find(PHENOTYPIC_ABNORMALITY)
    is_phenotype = {term: root in reader.ontology.ancestors[term] for term in terms}
    if others := [reader.describe(term) for term, keep in is_phenotype.items() if not keep]:
        reader.findings.warnings.append(f"Not phenotypic abnormalities, so not matched: {listed(others)}.")
    return [term for term, keep in is_phenotype.items() if keep]


def _consistent(excluded: list[int], observed: list[int], reader: TermReader) -> list[int]:
    """An observation outweighs the exclusion of the same term, or of a broader one."""
    implied = {ancestor for term in observed for ancestor in reader.ontology.ancestors[term].tolist()}
    if overruled := [reader.describe(term) for term in excluded if term in implied]:
        reader.findings.warnings.append(
            f"Excluded, yet observed itself or in a narrower form, so taken as observed: {listed(overruled)}."
        )
    return [term for term in excluded if term not in implied]


def _labelled(terms: list[int], ontology: Ontology) -> list[Term]:
    return [Term(id=ontology.id_of(term), label=ontology.label[term]) for term in terms]


def _typical_terms(diseases: list[int], excluded: list[int], bundle: Bundle) -> list[int]:
    """The diseases' phenotypes, but for those that this patient is said to lack."""
    ancestors, lacking = ontology_of(bundle).ancestors, set(excluded)
    terms = (term for disease in diseases for term in diseases_of(bundle).terms[disease].tolist())
    return [term for term in terms if lacking.isdisjoint(ancestors[term].tolist())]


def _diseases(entries: list[str], bundle: Bundle, findings: Findings) -> list[int]:
    rows: list[int] = []
    with findings.about("disease"):
        lines = [line.strip() for entry in entries for line in entry.splitlines() if line.strip()]
        names = [name for line in lines for name in _ids_or_name(line)]
        check_size(names, MAX_DISEASES, "diseases")
        for name in names:
            with findings.about("disease"):
                rows.append(_disease(name, bundle))
    return list(dict.fromkeys(rows))


def _ids_or_name(line: str) -> list[str]:
    """Names hold commas, so only a line of ids is split."""
    ids = [disease_id(match) for match in DISEASE_ID.finditer(line)]
    return ids if ids and not re.search(r"\w", DISEASE_ID.sub("", line)) else [line]


def _disease(name: str, bundle: Bundle) -> int:
    diseases = diseases_of(bundle)
    by_id = diseases.find(name)
    rows = diseases_named(bundle, name) if by_id is None else [by_id]
    if len(rows) > 1:
        raise InputError(f"{quoted(name)} may be {' or '.join(map(diseases.id_of, rows))}: give the id.")
    if not rows:
        hint = did_you_mean(f"{hit.id} ({hit.label})" for hit in search_diseases(bundle, name, 3))
        raise InputError(f"{quoted(name)} is not an OMIM or ORPHA disease that HPO annotates.{hint}")
    if not len(diseases.terms[rows[0]]):
        raise InputError(f"HPO lists no phenotypes for {name}: give the patient's own.")
    return rows[0]
