"""The result's codes and numbers in a geneticist's words."""

from collections import Counter

from phenosieve.case.options import Options
from phenosieve.case.patient import Family
from phenosieve.results.model import SampleCall, VariantResult

_WORDS = {
    "AD": "heterozygous",
    "AR_HOM": "homozygous",
    "AR_COMP_HET": "compound heterozygous",
    "AR_SINGLE": "one recessive allele",
    "XD": "X-linked dominant",
    "XR": "X-linked recessive",
    "MT": "mitochondrial",
    "dominant": "autosomal dominant",
    "recessive": "autosomal recessive",
    "x_dominant": "X-linked dominant",
    "x_recessive": "X-linked recessive",
    "y_linked": "Y-linked",
    "same_codon": "both in one codon",
    "opposite_deletion": "opposite a deletion",
    "unaffected_carrier": "also in an unaffected relative",
    "shared_by_affected": "shared by affected relatives",
    "skewed_balance": "skewed allele balance",
    "failed_filter": "failed the caller's filter",
    "rescued_from_consequence": "kept despite its consequence",
    "rescued_from_frequency": "kept despite its frequency",
    "mane_select": "MANE Select",
    "mane_plus_clinical": "MANE Plus Clinical",
    "fallback": "no MANE transcript",
    "other": "not the MANE transcript",
    "coding_sequence_variant": "coding change",
    "cadd": "CADD",
    "dann": "DANN",
    "gwava": "GWAVA",
    "revel": "REVEL",
    "alphamissense": "AlphaMissense",
    "spliceai": "SpliceAI",
    "pli": "pLI",
    "loeuf": "LOEUF",
    "missense_z": "missense Z",
    "5_prime_UTR_variant": "5\N{PRIME} UTR",
    "3_prime_UTR_variant": "3\N{PRIME} UTR",
}
_NOT_IN_PEDIGREE = "not in the pedigree"
_LONGEST_CHANGE = 32
_SHOWN_ELSEWHERE = {"model", "assembly", "top"}


def words(code: str) -> str:
    return _WORDS.get(code) or plain(code)


def plain(code: str) -> str:
    return code.removesuffix("_variant").replace("_", " ")


def sentence(code: str) -> str:
    text = plain(code)
    return text[:1].upper() + text[1:]


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def score(value: float) -> str:
    return "<0.001" if 0 < value < 0.0005 else f"{value:.3f}"


def signed(value: float) -> str:
    return f"{round(value, 2) + 0:+.2f}".replace("-", "\N{MINUS SIGN}")


def percent(share: float) -> str:
    """Two significant digits, never in exponent form."""
    return f"{float(f'{share * 100:.2g}'):.7f}".rstrip("0").rstrip(".") + "%"


def onset(years: float) -> str:
    if years <= 0:
        return "at birth" if years == 0 else "before birth"
    if years < 1 / 12:
        return "at " + count(round(years * 365), "day")
    return "at " + (count(round(years * 12), "month") if years < 2 else count(int(years), "year"))


def position(variant: VariantResult) -> str:
    if variant.alt.startswith("<"):
        return f"{variant.chrom}:{variant.pos}-{variant.end} {variant.alt}"
    return f"{variant.chrom}:{variant.pos} {_shortened(variant.ref)}>{_shortened(variant.alt)}"


def change(hgvs: str) -> str:
    """An HGVS name without its reference sequence."""
    return _shortened(hgvs.rpartition(":")[2])


def short_name(variant: VariantResult) -> str:
    """The protein change where it says something, else the DNA change."""
    known_protein = variant.hgvs_p and not variant.hgvs_p.rstrip(")").endswith(("?", "="))
    hgvs = variant.hgvs_p if known_protein else variant.hgvs_c
    return change(hgvs) if hgvs else position(variant)


def effect(variant: VariantResult) -> str:
    """The most severe consequence, or those that it may be."""
    return " or ".join(map(words, variant.open_consequences or variant.consequence[:1]))


def support(call: SampleCall) -> str:
    """Such as `12/30 reads (40%), GQ 99`, as far as the VCF says."""
    reads = "" if call.depth is None else f"depth {call.depth}"
    if call.depth is not None and call.alt_depth is not None:
        reads = f"{call.alt_depth}/{call.depth} reads"
    if call.fraction:
        reads = f"{reads} ({percent(call.fraction)})".strip()
    return ", ".join(
        filter(None, [reads, "" if call.quality is None else f"GQ\N{NO-BREAK SPACE}{call.quality}"])
    )


def relation(sample: str, family: Family) -> str:
    """What a sample is to the proband."""
    people = {person.name: person for person in family.people}
    proband, person = people.get(family.samples[0]), people.get(sample)
    if sample == family.samples[0]:
        return "proband"
    if not proband or not person:
        return _NOT_IN_PEDIGREE
    if sample in (proband.father, proband.mother):
        name = "father" if sample == proband.father else "mother"
    elif proband.name in (person.father, person.mother):
        name = "child"
    elif (
        proband.mother
        and proband.father
        and (person.mother, person.father) == (proband.mother, proband.father)
    ):
        name = {"female": "sister", "male": "brother"}.get(person.sex, "sibling")
    else:
        name = "relative"
    return f"affected {name}" if person.affected else name


def sample_labels(family: Family) -> dict[str, str]:
    """Genotypes read best by role; a name is kept where the role would not say who it is."""
    roles = {sample: relation(sample, family) for sample in family.samples}
    holders = Counter(roles.values())
    return {
        sample: role if holders[role] == 1 and role != _NOT_IN_PEDIGREE else sample
        for sample, role in roles.items()
    }


def settings(options: Options) -> dict[str, str]:
    """Every option that has a value, by name."""
    values = options.model_dump(exclude=_SHOWN_ELSEWHERE)
    return {sentence(name): text for name, value in values.items() if (text := _setting(value))}


def _setting(value: object) -> str:
    match value:
        case None | False:
            return ""
        case True:
            return "yes"
        case dict():
            return ", ".join(f"{key}: {item}" for key, item in value.items())
        case list():
            return (
                ", ".join(value) if len(value) <= 40 else f"{', '.join(value[:40])} … ({len(value):,} in all)"
            )
    return str(value)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_CHANGE else text[: _LONGEST_CHANGE - 1] + "…"
