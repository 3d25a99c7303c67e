"""Checks what the user says of a case against the bundle and the VCF's samples."""

from typing import TYPE_CHECKING

from phenosieve.bundle.reader import Bundle
from phenosieve.case.family import choose_proband, likely_probands, pedigree_of, sample_named, sampled_family
from phenosieve.case.findings import Findings
from phenosieve.case.options import Options
from phenosieve.case.patient import Case, Family, Person, Sex
from phenosieve.case.ped import Pedigrees, read_ped
from phenosieve.case.phenotypes import resolve_phenotypes
from phenosieve.case.request import CaseRequest
from phenosieve.case.spellings import read_sex
from phenosieve.case.targets import resolve_consequences, resolve_genes, resolve_intervals

if TYPE_CHECKING:
    from phenosieve.case.phenopacket import Packet


def resolve_case(request: CaseRequest, bundle: Bundle, samples: list[str] | None) -> Case:
    """`samples` is None without a VCF, or before it has come: what needs one is then left unchecked."""
    findings = Findings()
    packet = _packet(request, samples, findings)
    patient = resolve_phenotypes(request, packet, bundle, findings)
    if not (patient.terms or findings.problems or (request.seed_genes and request.model.startswith("ova"))):
        findings.refuse("hpo", _no_phenotypes(findings))
    family, sex = _family_and_sex(request, packet, samples, findings)
    genes: dict[str, list[int]] = {}
    for field in ("genes", "seed_genes"):
        with findings.about(field):
            genes[field] = resolve_genes(getattr(request, field), field, bundle, findings)
    with findings.about("intervals"):
        intervals = resolve_intervals(request.intervals, findings)
    options = {name: getattr(request, name) for name in Options.model_fields}
    options["consequences"] = resolve_consequences(request.consequences, findings)
    findings.raise_problems()
    return Case(
        id=request.id,
        patient=patient.model_copy(update={"sex": sex}),
        family=family,
        options=Options(**options),
        panel=genes["genes"],
        seed_genes=genes["seed_genes"],
        intervals=intervals,
        warnings=list(dict.fromkeys(findings.warnings)),
    )


def _packet(request: CaseRequest, samples: list[str] | None, findings: Findings) -> "Packet | None":
    if request.phenopacket is not None:
        from phenosieve.case.phenopacket import read_phenopacket  # its models take time to define

        with findings.about("phenopacket"):
            return read_phenopacket(request.phenopacket, samples or [])
    return None


def _no_phenotypes(findings: Findings) -> str:
    advice = "The case has no observed phenotype: give HPO terms (--hpo), a phenopacket or a disease."
    return " ".join([advice, *findings.warnings[:5]])


def _family_and_sex(
    request: CaseRequest, packet: "Packet | None", samples: list[str] | None, findings: Findings
) -> tuple[Family, Sex]:
    sexes: dict[str, Sex] = {}
    with findings.about("sex"):
        sexes["stated"] = read_sex(request.sex or "")
    sexes["phenopacket's"] = packet.sex if packet else "unknown"
    with findings.about("ped"):
        pedigrees = read_ped(request.ped) if request.ped is not None else packet.pedigrees if packet else {}
        with findings.about("proband"):
            proband, people = _proband_and_people(request, packet, pedigrees, samples, findings)
            sexes["pedigree's"] = people[proband].sex if proband else "unknown"
            sex = _agreed_sex(sexes, findings)
            if not proband:
                return Family(), sex
            people[proband] = people[proband].model_copy(update={"sex": sex})
            if samples is None:
                return Family(people=list(people.values())), sex
            required = _required_samples(request, samples, findings)
            return sampled_family(proband, people, samples, required, findings.warnings), sex
    return Family(), "unknown"


def _proband_and_people(
    request: CaseRequest,
    packet: "Packet | None",
    pedigrees: Pedigrees,
    samples: list[str] | None,
    findings: Findings,
) -> tuple[str | None, dict[str, Person]]:
    subject = packet.names if packet else []
    everyone = {name for people in pedigrees.values() for name in people}
    if samples is None:
        known = [name for name in subject if name in everyone] or likely_probands(pedigrees, everyone)
        proband = request.proband or next(iter(known), None)
    else:
        proband = choose_proband(request.proband, subject, pedigrees, samples, findings.warnings)
    if not proband:
        return None, {}
    if request.ped is None and subject and subject[0] in everyone and proband not in everyone:
        pedigrees = _renamed(pedigrees, subject[0], proband)
    return proband, pedigree_of(proband, pedigrees, findings.warnings)


def _renamed(pedigrees: Pedigrees, subject: str, sample: str) -> Pedigrees:
    """A family phenopacket's pedigree, with its proband under the sample's name."""

    def renamed(person: Person) -> Person:
        fields = [field for field in ("name", "father", "mother") if getattr(person, field) == subject]
        return person.model_copy(update=dict.fromkeys(fields, sample))

    return {
        family: {p.name: p for p in map(renamed, people.values())} for family, people in pedigrees.items()
    }


def _agreed_sex(sexes: dict[str, Sex], findings: Findings) -> Sex:
    """The first source that gives one counts."""
    known = [(source, sex) for source, sex in sexes.items() if sex != "unknown"]
    if not known:
        return "unknown"
    first_source, first = known[0]
    for source, sex in known:
        if sex != first:
            findings.warnings.append(f"The {first_source} sex, {first}, was used; the {source} is {sex}.")
    return first


def _required_samples(request: CaseRequest, samples: list[str], findings: Findings) -> list[str]:
    names = []
    for name in request.genotypes:
        with findings.about("genotypes"):
            names.append(sample_named(name, samples, "A sample with a required genotype"))
    return names
