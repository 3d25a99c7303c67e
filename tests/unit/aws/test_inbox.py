import itertools
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from phenosieve.aws.clients import s3, workflows
from phenosieve.aws.inbox import folder
from phenosieve.aws.inbox.intake import take_in
from phenosieve.aws.inbox.ledger import Ledger
from phenosieve.aws.jobs.backend import AwsBackend
from phenosieve.aws.jobs.conclusion import meet_deadline
from phenosieve.aws.jobs.files import job_workspace, load_case
from phenosieve.aws.jobs.records import JobRecords
from phenosieve.aws.jobs.workflows import Ticket
from phenosieve.service.jobs import Jobs
from tests.support.cloud import drop, versions_under

SEIZURE, ATAXIA = {"hpo": ["HP:0001250"]}, {"hpo": ["HP:0001251"]}
PED = b"f\tchild\t0\t0\t1\t2\n"


def arrive(stack, key, content, **metadata):
    drop(stack, key, content, **metadata)
    take_in(stack, f"inbox/{key}")


def records(stack, status=None):
    found = sorted(JobRecords(stack).everyones(), key=lambda record: record.job.position)
    return [record for record in found if status in (None, record.job.status)]


def runs(stack):
    """The terms and the VCFs' content of each running job."""
    started = workflows().list_executions(stateMachineArn=stack.ranking_workflow)["executions"]
    running = records(stack, "running")
    assert sorted(run["name"][:32] for run in started) == sorted(record.job.id for record in running)
    cases = [(load_case(stack, record), job_workspace(stack, record).inputs) for record in running]
    return [(*case.hpo, *map(inputs.read, case.vcf)) for case, inputs in cases]


def pass_deadlines(stack):
    for run in workflows().list_executions(stateMachineArn=stack.deadline_workflow)["executions"]:
        ticket = Ticket.model_validate_json(
            workflows().describe_execution(executionArn=run["executionArn"])["input"]
        )
        assert ticket.seconds == 3600
        meet_deadline(stack, ticket)


@pytest.mark.parametrize("order", list(itertools.permutations(range(4)))[::4])
def test_a_case_and_the_files_that_it_names_make_one_job_in_any_order(stack, order):
    case = b"hpo: [HP:0001250]\nped: family.ped\nvcf: [a.vcf.gz, a.sv.vcf]\n"
    files = [("a.yaml", case), ("a.vcf.gz", b"small"), ("a.sv.vcf", b"large"), ("family.ped", PED)]
    for position in order:
        assert not records(stack, "running")
        arrive(stack, *files[position])
    assert runs(stack) == [("HP:0001250", b"small", b"large")]
    [record] = records(stack)
    assert load_case(stack, record).ped == PED.decode()


def test_simultaneous_and_repeated_events_make_one_job(stack):
    drop(stack, "Zoë + co/a b+c.vcf.gz", b"one")
    drop(stack, "Zoë + co/a b+c.json", SEIZURE)
    keys = [f"inbox/Zoë + co/a b+c.{ending}" for ending in ("json", "vcf.gz")] * 3
    with ThreadPoolExecutor(len(keys)) as pool:
        list(pool.map(lambda key: take_in(stack, key), keys))
    take_in(stack, keys[1])
    assert runs(stack) == [("HP:0001250", b"one")]
    assert [record.job.case_id for record in records(stack)] == ["a b+c"]


@pytest.mark.parametrize("case_first", [True, False])
def test_a_name_used_again_never_mixes_two_patients(stack, case_first):
    arrive(stack, "a.vcf", b"first")
    arrive(stack, "a.json", SEIZURE)
    second = [("a.json", ATAXIA), ("a.vcf", b"second")][:: 1 if case_first else -1]
    arrive(stack, *second[0])
    assert runs(stack) == [("HP:0001250", b"first")]
    assert len(records(stack, "waiting")) == 1
    arrive(stack, *second[1])
    assert runs(stack) == [("HP:0001250", b"first"), ("HP:0001251", b"second")]


def test_late_events_pair_files_in_the_order_that_they_were_written(stack):
    for vcf, case in ((b"first", SEIZURE), (b"second", ATAXIA)):
        drop(stack, "a.vcf", vcf)
        drop(stack, "a.json", case)
        time.sleep(1.05)
    take_in(stack, "inbox/a.json")
    assert runs(stack) == [("HP:0001250", b"first"), ("HP:0001251", b"second")]


def test_a_term_list_of_an_old_name_is_not_used_for_the_next_patient(stack):
    for key, content in [
        ("terms.txt", b"HP:0001250"),
        *[("a.vcf", b"vcf"), ("a.json", {"hpo": "terms.txt"})] * 2,
    ]:
        arrive(stack, key, content)
    assert runs(stack) == [("HP:0001250", b"vcf")]
    arrive(stack, "terms.txt", b"HP:0001251")
    assert runs(stack)[1:] == [("HP:0001251", b"vcf")]


@pytest.mark.parametrize("named", [{"hpo": "terms.txt"}, {"Phenotypes": ["terms.txt"]}])
def test_another_case_file_waits_for_its_own_terms_but_shares_a_panel(stack, named):
    arrive(stack, "panel.txt", b"SCN1A")
    for name, terms in [("a", b"HP:0001250"), ("b", b"HP:0001251")]:
        arrive(stack, f"{name}.vcf", name.encode())
        arrive(stack, f"{name}.json", {"genes": "panel.txt", **named})
        arrive(stack, "terms.txt", terms)
    assert runs(stack) == [("HP:0001250", b"a"), ("HP:0001251", b"b")]
    assert Ledger(stack).wanting("inbox/panel.txt") == []


@pytest.mark.parametrize(
    ("first", "second"),
    [({}, {"proband": "SAMPLE"}), ({"proband": "SAMPLE"}, {"phenopacket": {"subject": {"id": "P2"}}})],
)
def test_only_stated_probands_make_siblings(stack, first, second):
    arrive(stack, "sample.vcf", b"first")
    arrive(stack, "one.json", {"vcf": "sample.vcf", **SEIZURE, **first})
    arrive(stack, "two.json", {"vcf": "sample.vcf", **ATAXIA, **second})
    arrive(stack, "sample.vcf", b"second")
    assert runs(stack) == [("HP:0001250", b"first"), ("HP:0001251", b"second")]


def test_a_case_file_waits_for_the_vcf_that_is_being_sent_again(stack):
    arrive(stack, "a.vcf", b"old")
    arrive(stack, "a.json", {"id": "P1", **SEIZURE})
    time.sleep(1.05)
    vcf = {"Bucket": stack.data_bucket, "Key": "inbox/a.vcf"}
    vcf["UploadId"] = s3().create_multipart_upload(**vcf)["UploadId"]
    arrive(stack, "a.json", {"id": "P1", **ATAXIA})
    assert "the upload of a.vcf" in records(stack, "waiting")[-1].job.waiting_for
    part = {"PartNumber": 1, "ETag": s3().upload_part(**vcf, PartNumber=1, Body=b"new")["ETag"]}
    s3().complete_multipart_upload(**vcf, MultipartUpload={"Parts": [part]})
    take_in(stack, vcf["Key"])
    assert runs(stack)[1:] == [("HP:0001251", b"new")]


def test_a_corrected_case_file_with_the_same_id_needs_no_new_vcf(stack):
    arrive(stack, "a.vcf", b"one")
    arrive(stack, "a.json", {"id": "P1", **SEIZURE})
    arrive(stack, "a.json", {"id": "P1", **ATAXIA})
    arrive(stack, "a.json", {"id": "P2", **SEIZURE})
    assert runs(stack) == [("HP:0001250", b"one"), ("HP:0001251", b"one")]
    assert "a new a.vcf" in records(stack, "waiting")[0].job.waiting_for


def test_siblings_share_a_vcf_until_both_are_deleted(stack):
    arrive(stack, "family.vcf", b"both")
    arrive(stack, "one.json", {"vcf": ["family.vcf"], "proband": "one", **SEIZURE})
    arrive(stack, "two.json", {"vcf": ["family.vcf"], "proband": "two", **ATAXIA})
    assert runs(stack) == [("HP:0001250", b"both"), ("HP:0001251", b"both")]
    jobs, (one, two) = Jobs(AwsBackend(stack), "lab"), records(stack)
    jobs.delete(one.job.id)
    assert versions_under(stack, "inbox/") == ["inbox/family.vcf", "inbox/two.json"]
    jobs.delete(two.job.id)
    take_in(stack, "inbox/two.json")
    assert versions_under(stack) == records(stack) == []


def test_a_broken_case_file_fails_and_takes_its_vcf_with_it(stack, mailbox):
    arrive(stack, "a.json", b'{"hpo": ["HP:0001250"')
    arrive(stack, "a.vcf", b"first")
    arrive(stack, "a.json", ATAXIA)
    assert [record.job.status for record in records(stack)] == ["failed", "waiting"]
    assert "a.json" in records(stack)[0].job.error.message
    assert [(sent["status"], sent["failure"]) for sent in mailbox.all()] == [("failed", "input")]


def test_accents_in_metadata_are_decoded(stack):
    arrive(stack, "a.vcf", b"one", hpo="HP:0001250", proband="=?UTF-8?B?Wm/Dqw==?=")
    [record] = records(stack, "running")
    assert load_case(stack, record).proband == "Zo\u00eb"


def test_terms_in_metadata_need_no_case_file(stack):
    arrive(
        stack,
        "owners/Portal/a.vcf",
        b"one",
        hpo="HP:0001250,HP:0001251",
        mtime="1",
        **{"blind-clinvar": "true"},
    )
    [record] = records(stack, "running")
    case = load_case(stack, record)
    assert (record.job.owner, case.id, case.blind_clinvar) == ("Portal", "a", True)
    assert "HP:0001251" in ",".join(case.hpo)


def test_a_waiting_file_that_is_replaced_or_deleted_is_reported_and_not_used(stack, mailbox):
    arrive(stack, "a.vcf", b"replaced")
    arrive(stack, "a.vcf", b"right")
    arrive(stack, "b.vcf", b"withdrawn")
    s3().delete_object(Bucket=stack.data_bucket, Key="inbox/b.vcf")
    time.sleep(1.05)
    arrive(stack, "a.json", SEIZURE)
    arrive(stack, "b.json", ATAXIA)
    assert runs(stack) == [("HP:0001250", b"right")]
    assert [sent["status"] for sent in mailbox.all()] == ["cancelled"] * 2


def test_files_that_nothing_claims_wait_and_are_then_reported(stack, mailbox):
    for key in ("a.vcf.gz", "a.vcf.gz.tbi", "notes.docx"):
        arrive(stack, key, b"content")
    waiting = Jobs(AwsBackend(stack), "lab").page("waiting", None, 10).jobs
    assert [job.waiting_for for job in waiting] == ["a case file that names it", "a.json or a.yaml"]
    pass_deadlines(stack)
    pass_deadlines(stack)
    assert [sent["status"] for sent in mailbox.all()] == ["timed_out"] * 2
    arrive(stack, "a.json", SEIZURE)
    assert runs(stack) == []


@pytest.mark.parametrize("recover", [pass_deadlines, lambda stack: take_in(stack, "inbox/a.json")])
def test_a_crash_before_the_workflow_starts_loses_no_job(stack, monkeypatch, recover):
    arrive(stack, "a.vcf", b"one")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(folder, "start_ranking", lambda *_: 1 / 0)
        arrive(stack, "a.json", SEIZURE)
    recover(stack)
    assert runs(stack) == [("HP:0001250", b"one")]
