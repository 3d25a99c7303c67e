"""Ages, in years."""

import re

from phenosieve.case.findings import quoted
from phenosieve.case.spellings import plain
from phenosieve.errors import InputError

OLDEST = 125
# HPO's onset terms, each with an age in the middle of its range. Onset before birth is 0.
ONSET_TERMS = {
    "HP:0030674": ("antenatal", 0.0),
    "HP:0011460": ("embryonal", 0.0),
    "HP:0011461": ("fetal", 0.0),
    "HP:0034199": ("late first trimester", 0.0),
    "HP:0034198": ("second trimester", 0.0),
    "HP:0034197": ("third trimester", 0.0),
    "HP:0003577": ("congenital", 0.0),
    "HP:0003623": ("neonatal", 0.04),
    "HP:0003593": ("infantile", 0.5),
    "HP:0011463": ("childhood", 3.0),
    "HP:0410280": ("pediatric", 4.0),
    "HP:0003621": ("juvenile", 10.0),
    "HP:0025708": ("early young adult", 17.5),
    "HP:0025709": ("intermediate young adult", 22.0),
    "HP:0011462": ("young adult", 28.0),
    "HP:4000040": ("puerperal", 30.0),
    "HP:0025710": ("late young adult", 32.5),
    "HP:0003581": ("adult", 35.0),
    "HP:6000314": ("perimenopausal", 48.0),
    "HP:0003596": ("middle age", 50.0),
    "HP:6000315": ("postmenopausal", 60.0),
    "HP:0003584": ("late", 70.0),
}
_WORDS = {"birth": 0.0, "atbirth": 0.0, "prenatal": 0.0, "infancy": 0.5, "paediatric": 4.0, "adulthood": 35.0}
_YEARS_IN = {"": 1, "y": 1, "m": 1 / 12, "w": 7 / 365.25, "d": 1 / 365.25}
_AMOUNT = r"(\d+(?:[.,]\d+)?)\s*(?:(y)(?:ears?|rs?)?|(m)(?:onths?|o)?|(w)(?:eeks?|k)?|(d)(?:ays?)?|$)\s*"


def years_of(text: str) -> float | None:
    """Reads an HPO onset term, by id or label, an ISO 8601 duration, or an age such as `18 months`."""
    word = plain(text).removesuffix("onset")
    for term_id, (label, years) in ONSET_TERMS.items():
        if word in (plain(term_id), plain(label)):
            return years
    return _WORDS[word] if word in _WORDS else _duration(text.strip().lower())


def _duration(text: str) -> float | None:
    if len(text) > 40:
        return None
    if text.startswith("pt"):  # hours or less
        return 0.0
    amounts = text[1:].partition("t")[0] if text.startswith("p") else text
    if not re.fullmatch(f"(?:{_AMOUNT})+", amounts):
        return None
    parts = re.findall(_AMOUNT, amounts)
    years = sum(float(number.replace(",", ".")) * _YEARS_IN["".join(unit)] for number, *unit in parts)
    return years if years <= OLDEST else None


def read_onset(text: str) -> float:
    if (years := years_of(text)) is None:
        raise InputError(
            f"The onset {quoted(text)} is not understood: give an HPO onset term, such as Infantile onset, "
            "or an age, such as P2Y6M or 18 months."
        )
    return years
