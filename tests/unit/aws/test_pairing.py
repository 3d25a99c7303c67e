from datetime import UTC, datetime

import pytest

from phenosieve.aws.inbox.names import Name, owner_of_key, parse_name, sibling_keys, spellings
from phenosieve.aws.inbox.pairing import Use, pair_by_arrival, with_use


@pytest.mark.parametrize(
    ("cases", "vcfs", "pairs"),
    [
        ([1], [2], {0: 0}),
        ([2], [1], {0: 0}),
        ([1], [1], {0: 0}),
        ([2], [1, 3], {0: 0}),  # the later VCF waits for a new case file
        ([3], [1, 2], {0: 1}),  # the VCF was replaced while it waited
        ([1, 2], [3], {1: 0}),
        ([2, 3], [1, 4], {0: 0, 1: 1}),
        ([1, 5], [1, 5], {0: 0, 1: 1}),
        ([5], [1, 5], None),
        ([1, 1], [1, 1], None),
    ],
)
def test_files_pair_by_arrival_unless_the_order_is_hidden(cases, vcfs, pairs):
    def times(seconds):
        return [datetime.fromtimestamp(second, UTC) for second in seconds]

    assert pair_by_arrival(times(cases), times(vcfs)) == pairs


@pytest.mark.parametrize("ending", ["vcf", "vcf.gz", "VCF.GZ", "vcf.bgz", "bcf", "g.vcf.gz", "gvcf"])
def test_every_kind_of_vcf_has_the_same_stem(ending):
    assert parse_name(f"inbox/a.b.{ending}") == Name("inbox/a.b", "vcf")


def test_the_uses_of_a_labs_panel_stay_within_an_item_and_keep_it_from_deletion():
    uses, jobs = [], [f"{number:032x}" for number in range(600)]
    for job in jobs:
        uses = with_use(uses, Use(job=job, case_file=job, patient=job, proband=job))
    assert [use.job for use in uses] == [*jobs[:500], ""]
    assert sum(len(use.model_dump_json()) for use in uses) < 400_000


def test_only_the_owners_folder_names_an_owner():
    assert owner_of_key("inbox/owners/Portal/run 1/a.vcf", "lab") == "Portal"
    assert owner_of_key("inbox/JaneDoe/a.vcf", "lab") == "lab"


@pytest.mark.parametrize("name", ["../other/b.vcf", "/inbox/owners/other/b.vcf", "C:\\runs\\b.vcf"])
def test_a_case_file_reaches_only_its_own_folder(name):
    assert sibling_keys("inbox/owners/me/a.json", name) == ["inbox/owners/me/b.vcf"]


@pytest.mark.parametrize("reported", ["inbox/é a+b.vcf", "inbox/%C3%A9+a%2Bb.vcf", "inbox/%C3%A9%20a+b.vcf"])
def test_a_key_is_found_however_the_event_spells_it(reported):
    assert "inbox/é a+b.vcf" in spellings(reported)
