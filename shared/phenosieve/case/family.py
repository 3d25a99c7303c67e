"""Picks the proband, and ties the pedigree to the VCF's samples."""

from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter

from phenosieve.case.findings import did_you_mean, listed, near_names, quoted, refusal
from phenosieve.case.limits import MAX_FAMILY_SAMPLES, check_size
from phenosieve.case.patient import Family, Person, Sex
from phenosieve.case.ped import Pedigrees
from phenosieve.errors import InputError


def choose_proband(
    named: str | None, subject: Sequence[str], pedigrees: Pedigrees, samples: list[str], warnings: list[str]
) -> str:
    """`subject` holds the names that a phenopacket gives its patient, which need not be a sample's."""
    if not samples:
        raise InputError("The VCF has no genotypes: it needs a column for the patient.", field="vcf")
    if named:
        return sample_named(named, samples, "The proband")
    if known := [name for name in subject if name in samples]:
        return known[0]
    if len(samples) == 1:
        return _only_sample(samples[0], subject, pedigrees, warnings)
    if subject and any(subject[0] in people for people in pedigrees.values()):
        return sample_named(subject[0], samples, "The phenopacket's proband")
    if likely := likely_probands(pedigrees, set(samples)):
        if len(likely) > 1:
            warnings.append(f"{listed(likely)} are all affected; {likely[0]} was taken as the proband.")
        return likely[0]
    raise InputError(
        f"The VCF has {len(samples):,} samples ({listed(samples)}): say which is the proband (--proband)."
    )


def sample_named(name: str, samples: Sequence[str], role: str) -> str:
    if name not in samples:
        hint = did_you_mean(near_names(name, samples)[:1])
        raise InputError(f"{role}, {quoted(name)}, is not in the VCF, which has {listed(samples)}.{hint}")
    return name


def _only_sample(sample: str, subject: Sequence[str], pedigrees: Pedigrees, warnings: list[str]) -> str:
    if not subject:
        return sample
    if any(sample in people and subject[0] in people for people in pedigrees.values()):
        raise InputError(f"The VCF holds only {sample}, who is a relative of the proband, {subject[0]}.")
    warnings.append(
        f"The phenopacket is of {quoted(subject[0])} and the VCF's only sample is {quoted(sample)}; "
        "they were taken to be one person."
    )
    return sample


def likely_probands(pedigrees: Pedigrees, sampled: set[str]) -> list[str]:
    """The youngest affected members of the one family that has any; failing that, the only child."""
    families = [[p for p in people.values() if p.name in sampled] for people in pedigrees.values()]
    affected = [ill for people in families if (ill := [person for person in people if person.affected])]
    if len(affected) == 1:
        parents = {name for person in affected[0] for name in _parents(person)}
        return [person.name for person in affected[0] if person.name not in parents]
    children = [p.name for people in families for p in people if sampled.intersection(_parents(p))]
    return children if len(children) == 1 and not affected else []


def pedigree_of(proband: str, pedigrees: Pedigrees, warnings: list[str]) -> dict[str, Person]:
    """The proband's family, with a row for each parent that is only named."""
    if not pedigrees:
        return {proband: Person(name=proband, affected=True)}
    holding = [family for family, people in pedigrees.items() if proband in people]
    if len(holding) > 1:
        raise InputError(f"{quoted(proband)} is in several families of the pedigree: {listed(holding)}.")
    if not holding:
        names = [name for people in pedigrees.values() for name in people]
        raise InputError(
            f"The proband, {quoted(proband)}, is not in the pedigree, which has {listed(names)}."
        )
    people = dict(pedigrees[holding[0]])
    for absent in sorted({name for person in people.values() for name in _parents(person)} - set(people)):
        elsewhere = [others[absent] for others in pedigrees.values() if absent in others]
        if len(elsewhere) == 1:
            warnings.append(
                f"The pedigree lists the parent {absent} under another family; that row was used."
            )
            people[absent] = elsewhere[0]
    if problems := list(_contradictions(people)):
        raise refusal(problems)
    if people[proband].affected is False:
        warnings.append(f"The pedigree has the proband, {proband}, as unaffected (1); 2 stands for affected.")
    people[proband] = people[proband].model_copy(update={"affected": True})
    for person in list(people.values()):
        for name, sex in _parents(person).items():
            parent = people.get(name) or Person(name=name)
            people[name] = parent.model_copy(update={"sex": sex})
    return people


def _parents(person: Person) -> dict[str, Sex]:
    roles: tuple[tuple[str | None, Sex], ...] = ((person.father, "male"), (person.mother, "female"))
    return {name: sex for name, sex in roles if name}


def _contradictions(people: dict[str, Person]) -> Iterator[str]:
    for child in people.values():
        if child.father and child.father == child.mother:
            yield f"The pedigree has {child.father} as both father and mother of {child.name}."
        for name, sex in _parents(child).items():
            if name in people and people[name].sex not in (sex, "unknown"):
                role = "father" if sex == "male" else "mother"
                yield f"The pedigree has {name} as {people[name].sex}, but as the {role} of {child.name}."
    try:
        TopologicalSorter({name: _parents(person) for name, person in people.items()}).prepare()
    except CycleError as cycle:
        yield f"The pedigree makes {cycle.args[1][0]} their own ancestor."


def sampled_family(
    proband: str, people: dict[str, Person], samples: list[str], others: list[str], warnings: list[str]
) -> Family:
    """`others` are samples that an option names, relatives or not."""
    in_vcf = set(samples)
    relatives = sorted(name for name in people if name in in_vcf)
    kept = list(dict.fromkeys([proband, *relatives, *others]))
    check_size(kept, MAX_FAMILY_SAMPLES, "samples in the family")
    unused = [name for name in samples if name not in kept]
    if unused and len(people) == 1:
        warnings.append(
            f"No pedigree relates {listed(unused, 5)} to {proband}, so only the proband was used."
        )
    elif unused and (absent := [name for name in people if name not in in_vcf]):
        warnings.append(
            f"The VCF has no sample for {listed(absent, 5)} of the pedigree; "
            f"its samples {listed(unused, 5)} were not used."
        )
    strangers = [Person(name=name) for name in kept if name not in people]
    return Family(people=[*people.values(), *strangers], samples=kept)
