"""Every version ever dropped has an entry, made together with a waiting job that stands for it.

An event only says where to look: what is there is read from S3. So repeats and order do not matter.
"""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter

from phenosieve.aws.clients import dynamodb, s3
from phenosieve.aws.inbox.names import base_name, owner_of_key, parse_name
from phenosieve.aws.inbox.pairing import Use
from phenosieve.aws.jobs.records import JobRecord, JobRecords
from phenosieve.aws.jobs.workflows import start_deadline
from phenosieve.aws.objects import Pinned, delete_versions
from phenosieve.aws.stack import Stack
from phenosieve.aws.tables import Item, Write, attempts, commit, get_items
from phenosieve.service.job import InputFile, Job, job_id

_USES = TypeAdapter(list[Use])
_DAY = 86_400


@dataclass(frozen=True)
class Version:
    file: Pinned
    time: datetime
    withdrawn: bool  # its key has been deleted since


@dataclass(frozen=True)
class Entry:
    id: str
    uses: list[Use]
    revision: int


@dataclass(frozen=True)
class Arrival:
    version: Version
    entry: Entry
    record: JobRecord | None  # None once it has become part of another file's job

    @property
    def file(self) -> Pinned:
        return self.version.file

    @property
    def is_waiting(self) -> bool:
        return self.record is not None and self.record.job.status == "waiting"


@dataclass(frozen=True)
class Ledger:
    stack: Stack

    def versions(self, prefix: str, wanted: Callable[[str], bool]) -> list[Version]:
        """Oldest first."""
        pages = list(
            s3().get_paginator("list_object_versions").paginate(Bucket=self.stack.data_bucket, Prefix=prefix)
        )
        markers = [marker for page in pages for marker in page.get("DeleteMarkers", [])]
        found = [
            Version(
                Pinned(name=base_name(at["Key"]), key=at["Key"], version=at["VersionId"], size=at["Size"]),
                at["LastModified"],
                any(
                    marker["Key"] == at["Key"]
                    and (marker["IsLatest"] or marker["LastModified"] > at["LastModified"])
                    for marker in markers
                ),
            )
            for page in pages
            for at in page.get("Versions", [])
            if wanted(at["Key"])
        ]
        found.reverse()  # S3 lists the newest first, and that order must settle ties
        return sorted(found, key=lambda version: version.time)

    def is_being_replaced(self, version: Version) -> bool:
        """A large file is listed only once all its parts are there, which may be long after its case file."""
        key, listing = version.file.key, s3().get_paginator("list_multipart_uploads")
        return any(
            upload["Key"] == key and upload["Initiated"] > version.time
            for page in listing.paginate(Bucket=self.stack.data_bucket, Prefix=key)
            for upload in page.get("Uploads", [])
        )

    def admit(self, versions: list[Version]) -> list[Arrival]:
        """Enters those that are new."""
        entries = self._entries(version.file for version in versions)
        for version in versions:
            for _ in attempts():
                if _entry_id(version.file) in entries:
                    break
                self._enter(version.file)
                entries |= self._entries([version.file])
        names = [_job_id(version.file) for version in versions]
        records = {record.job.id: record for record in JobRecords(self.stack).get_all(names)}
        return [
            Arrival(version, entries[_entry_id(version.file)], records.get(name))
            for version, name in zip(versions, names, strict=True)
        ]

    def saving(self, entry: Entry, uses: list[Use], expires: int | None = None) -> Write:
        item: Item = {
            "id": {"S": entry.id},
            "uses": {"S": _USES.dump_json(uses).decode()},
            "revision": {"N": str(entry.revision + 1)},
        } | ({"expires": {"N": str(expires)}} if expires else {})
        return {
            "Put": {
                "TableName": self.stack.jobs_table,
                "Item": item,
                "ConditionExpression": "attribute_not_exists(id) OR revision = :read",
                "ExpressionAttributeValues": {":read": {"N": str(entry.revision)}},
            }
        }

    def release(self, record: JobRecord) -> None:
        """Delete the versions that a job used, but for those that another still does."""
        for file in record.inputs:
            for _ in attempts():
                entry = self._entries([file]).get(_entry_id(file), Entry(_entry_id(file), [], 0))
                others = [use for use in entry.uses if use.job != record.job.id]
                if not others:
                    delete_versions(self.stack.data_bucket, [(file.key, file.version)])
                # The entry outlives any event that is still on its way.
                if commit(self.saving(entry, others, None if others else int(time.time()) + 2 * _DAY)):
                    break

    def want(self, key: str, job: Job) -> None:
        """Call before looking for the key: then either the look or the key's own event finds the other."""
        dynamodb().update_item(
            TableName=self.stack.jobs_table,
            Key=_wanted_key(key),
            UpdateExpression="ADD jobs :job SET expires = :expires",
            ExpressionAttributeValues={
                ":job": {"SS": [job.id]},
                ":expires": {"N": str(int(time.time()) + self.stack.wait_minutes * 60 + _DAY)},
            },
        )

    def stop_wanting(self, key: str, job: Job) -> None:
        dynamodb().update_item(
            TableName=self.stack.jobs_table,
            Key=_wanted_key(key),
            UpdateExpression="DELETE jobs :job",
            ExpressionAttributeValues={":job": {"SS": [job.id]}},
        )

    def wanting(self, key: str) -> list[JobRecord]:
        items = get_items(self.stack.jobs_table, [_wanted_key(key)])
        names = [name for item in items if "jobs" in item for name in item["jobs"]["SS"]]
        return JobRecords(self.stack).get_all(names)

    def _entries(self, files: Iterable[Pinned]) -> dict[str, Entry]:
        items = get_items(self.stack.jobs_table, [{"id": {"S": _entry_id(file)}} for file in files])
        entries = (
            Entry(item["id"]["S"], _USES.validate_json(item["uses"]["S"]), int(item["revision"]["N"]))
            for item in items
        )
        return {entry.id: entry for entry in entries}

    def _enter(self, file: Pinned) -> None:
        name = parse_name(file.key)
        stem = base_name(name.stem)
        job = Job(
            id=_job_id(file),
            origin=_job_id(file),
            owner=owner_of_key(file.key, self.stack.inbox_owner),
            source="inbox",
            case_id=stem,
            files=[as_input(file)],
            waiting_for={"vcf": f"{stem}.json or {stem}.yaml", "case": "its VCF"}.get(
                name.kind, "a case file that names it"
            ),
        )
        start_deadline(self.stack, job)
        commit(
            self.saving(Entry(_entry_id(file), [], 0), []),
            JobRecords(self.stack).saving(JobRecord(job=job, inputs=[file])),
        )


def as_input(file: Pinned) -> InputFile:
    return InputFile(name=file.name, size=file.size)


def _job_id(file: Pinned) -> str:
    return job_id("inbox", file.key, file.version)


def _entry_id(file: Pinned) -> str:
    return f"file/{_job_id(file)}"


def _wanted_key(key: str) -> Item:
    return {"id": {"S": f"wanted/{job_id(key)}"}}
