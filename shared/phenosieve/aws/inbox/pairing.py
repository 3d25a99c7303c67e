"""Which VCF goes with which case file, when a name is used more than once."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from phenosieve.schema import Record

Pairs = dict[int, int]  # from a case file's position to its VCF's
Holds = Literal["variants", "phenotypes", "common"]  # common: a panel, or a family's pedigree
_MOST_USES = 500  # an entry must fit its table


def pair_by_arrival(cases: Sequence[datetime], vcfs: Sequence[datetime]) -> Pairs | None:
    """Each file takes the last of the other kind that waited when it came; oldest first in both lists.

    S3 times arrivals to the second. None when the answer depends on an order that this hides.
    """
    one_way, other_way = (_pair(cases, vcfs, case_first) for case_first in (True, False))
    return one_way if one_way == other_way else None


def _pair(cases: Sequence[datetime], vcfs: Sequence[datetime], case_first: bool) -> Pairs:
    arrivals = [(time, not case_first, index, True) for index, time in enumerate(cases)]
    arrivals += [(time, case_first, index, False) for index, time in enumerate(vcfs)]
    pairs: Pairs = {}
    waiting: dict[bool, int] = {}
    for *_, index, is_case in sorted(arrivals):
        waiting[is_case] = index
        if len(waiting) == 2:
            pairs[waiting[True]] = waiting[False]
            waiting = {}
    return pairs


class Use(Record):
    """A job's use of one version of a file. Names are kept as digests."""

    job: str
    case_file: str
    patient: str | None = None  # when the case file gives the patient an id
    proband: str | None = None  # when it names the patient's sample, which the VCF must then have


def with_use(earlier: Sequence[Use], use: Use) -> list[Use]:
    """Uses past the limit become one that is no job's, so deleting jobs never takes the file from them."""
    if len(earlier) >= _MOST_USES:
        use = Use(job="", case_file="", proband="")
    return [*earlier] if use in earlier else [*earlier, use]


def may_use_again(earlier: Sequence[Use], use: Use, holds: Holds) -> bool:
    """For a version that is no longer waiting. A new case file of an old name is a new patient's, unless it
    says otherwise; it must then wait for new files, even though the old ones are still there."""
    if same_name := [old for old in earlier if old.case_file == use.case_file]:
        return use.patient is not None and all(old.patient == use.patient for old in same_name)
    if holds != "variants":
        return holds == "common"
    # Another affected member of a family's VCF.
    probands = [old.proband for old in earlier]
    return bool(earlier) and None not in (*probands, use.proband) and use.proband not in probands
