import copy

import numpy as np
import pytest

from phenosieve.aws import tables
from phenosieve.aws.clients import dynamodb, s3
from phenosieve.aws.jobs import uploads
from phenosieve.aws.jobs.backend import AwsBackend
from phenosieve.aws.objects import Pinned, PinnedStore, S3Store, purge
from phenosieve.aws.reference.catalogue import Catalogue
from phenosieve.aws.reference.ic_tables import DynamoICTables, ic_items
from phenosieve.aws.transfer import upload_part
from phenosieve.case.request import CaseRequest
from phenosieve.errors import InputError
from phenosieve.phenotype.information import BundleICTables, ic_of, ic_table_names
from phenosieve.service.errors import ConflictError
from phenosieve.service.job import InputFile, Job
from phenosieve.service.jobs import Jobs
from phenosieve.store import FolderStore
from tests.support.cloud import versions_under


def new_job(stack, number, size=None):
    name, files = f"{number:032x}", [InputFile(name="a.vcf", size=size)] if size else []
    return AwsBackend(stack).add(
        Job(id=name, origin=name, owner="lab", case_id="c", files=files), CaseRequest()
    )


def halve(monkeypatch, operation, left_over, entries_of):
    """As DynamoDB does under load: serve part of each batch, and hand back the rest."""
    whole = getattr(dynamodb(), operation)

    def partial(RequestItems):
        served, rest = copy.deepcopy(RequestItems), copy.deepcopy(RequestItems)
        [first], [second] = map(entries_of, served.values()), map(entries_of, rest.values())
        middle = (len(first) + 1) // 2
        del first[middle:], second[:middle]
        return whole(RequestItems=served) | {left_over: rest if second else {}}

    monkeypatch.setattr(dynamodb(), operation, partial)
    monkeypatch.setattr(tables.time, "sleep", lambda _: None)


def test_ic_tables_equal_the_bundles_though_every_batch_is_served_in_part(stack, starter37, monkeypatch):
    halve(monkeypatch, "batch_write_item", "UnprocessedItems", lambda puts: puts)
    halve(monkeypatch, "batch_get_item", "UnprocessedKeys", lambda wanted: wanted["Keys"])
    items = list(ic_items(starter37))
    assert max(len(item["lineages"]["B"]) for item in items) < 100_000
    tables.put_items(stack.ic_table, items)
    for table in ic_table_names(starter37):
        size = len(ic_of(starter37, table))
        terms = [size - 1, 0, 0, *range(1, size, 131)]
        served = DynamoICTables(stack.ic_table, starter37).lineages(table, terms)
        for got, expected in zip(served, BundleICTables(starter37).lineages(table, terms), strict=True):
            assert got.term == expected.term
            assert np.array_equal(got.ancestors, expected.ancestors) and np.array_equal(got.ic, expected.ic)


def test_s3_reads_as_a_folder_does(stack, tmp_path):
    stores = S3Store(stack.data_bucket, "work/"), FolderStore(tmp_path)
    for store in stores:
        store.write("a", b"0123456789")
        store.write("empty", b"")
        assert (store.exists("a"), store.exists("b"), store.size("a"), store.read("empty")) == (
            True,
            False,
            10,
            b"",
        )
        with pytest.raises(FileNotFoundError):
            store.read("b")
        with store.open("a", 7) as stream:
            assert (stream.read(2), stream.read()) == (b"78", b"9")
    version = s3().head_object(Bucket=stack.data_bucket, Key="work/a")["VersionId"]
    pinned = PinnedStore(stack.data_bucket, [Pinned(name="a", key="work/a", version=version, size=10)])
    for span in [(0, 1), (3, None), (4, 4), (5, 2), (8, 99), (10, None), (12, 20)]:
        assert stores[0].read("a", *span) == stores[1].read("a", *span) == pinned.read("a", *span)


def test_paged_replies_are_read_to_the_end(stack):
    def small_pages(params, **_):
        params["Limit" if "TableName" in params else "MaxKeys"] = 2

    jobs = [new_job(stack, number) for number in range(7)]
    hooks = [(dynamodb(), "Query"), (s3(), "ListObjectVersions")]
    for client, operation in hooks:
        client.meta.events.register(f"before-parameter-build.*.{operation}", small_pages)
    try:
        first = Jobs(AwsBackend(stack), "lab").page(None, None, 5)
        second = Jobs(AwsBackend(stack), "lab").page("waiting", first.next, 5)
        purge(stack.data_bucket, "submitted/")
    finally:
        for client, operation in hooks:
            client.meta.events.unregister(f"before-parameter-build.*.{operation}", small_pages)
    assert ([*first.jobs, *second.jobs], second.next) == (jobs[::-1], None)
    assert versions_under(stack) == []


def test_a_file_over_5_gb_goes_in_parts():
    assert uploads.part_spans(5 * 10**9) == [(0, 5 * 10**9)]
    assert uploads.part_spans(5 * 10**9 + 1)[-2:] == [(4 * 10**9, 10**9), (5 * 10**9, 1)]


def test_a_job_starts_only_when_all_its_parts_have_arrived(stack, tmp_path, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_SINGLE_PART", 5 * 2**20)
    monkeypatch.setattr(uploads, "PART_BYTES", 5 * 2**20)
    content, backend, sent = np.random.default_rng(0).bytes(5 * 2**20 + 10), AwsBackend(stack), []
    (tmp_path / "a.vcf").write_bytes(content)
    job = new_job(stack, 1, len(content))
    for part in backend.uploads(job)[0].parts[::-1]:
        assert "content-length" in part.url  # signed, so that S3 refuses any other size
        with pytest.raises(ConflictError, match="not uploaded"):
            backend.start(job)
        upload_part(part, tmp_path / "a.vcf", sent.append)
    assert backend.start(job).status == backend.start(job).status == "running"
    assert backend.workspace(job).inputs.read("a.vcf") == content
    assert sum(sent) == len(content)
    with pytest.raises(InputError, match="refused"):
        upload_part(part, tmp_path / "a.vcf", None)


def test_a_rollback_undoes_one_publication():
    catalogue = (
        Catalogue().with_current("GRCh37", "a").with_current("GRCh37", "b").with_current("GRCh37", "b")
    )
    assert catalogue.rolled_back("GRCh37").current == {"GRCh37": "a"}
    with pytest.raises(InputError, match="no earlier"):
        catalogue.rolled_back("GRCh37").rolled_back("GRCh37")
