"""Where each member of the family stands among the columns of the calls."""

from typing import Self

import numpy as np
from numpy.typing import NDArray

from phenosieve.case.patient import Family, Person
from phenosieve.columns import array_table

PROBAND = 0


@array_table
class Relatives:
    """The proband's relatives that have a sample, as columns. One of unknown status is in neither group."""

    father: int | None
    mother: int | None
    affected: list[int]
    unaffected: list[int]
    maternal_line: list[int]  # those whose mitochondria come from the same woman as the proband's
    male: NDArray[np.bool_]  # [samples], the proband included

    @classmethod
    def of(cls, family: Family) -> Self:
        known = {person.name: person for person in family.people}
        people = [known.get(name) or Person(name=name) for name in family.samples]
        proband, others = people[PROBAND], list(enumerate(people))[1:]
        column = {person.name: number for number, person in others}
        foremother = _foremother(proband, known)
        return cls(
            father=column.get(proband.father or ""),
            mother=column.get(proband.mother or ""),
            affected=[number for number, person in others if person.affected],
            unaffected=[number for number, person in others if person.affected is False],
            maternal_line=[number for number, person in others if _foremother(person, known) == foremother],
            male=np.array([person.sex == "male" for person in people]),
        )


def _foremother(person: Person, known: dict[str, Person]) -> str:
    while person.mother in known:
        person = known[person.mother]
    return person.mother or person.name
