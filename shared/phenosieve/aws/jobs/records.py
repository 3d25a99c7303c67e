"""Job records in DynamoDB. Every change is conditional on the revision that was read."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Self

from pydantic import Field

from phenosieve.aws.clients import dynamodb
from phenosieve.aws.objects import Pinned
from phenosieve.aws.reference.catalogue import Versions
from phenosieve.aws.stack import Stack
from phenosieve.aws.tables import BusyError, Item, Write, attempts, commit, get_items
from phenosieve.schema import Record
from phenosieve.service.job import Job, Progress, Status

_PAGE = 101
_FIXED_STEPS = ("split", "similarity", "score", "merge")


class JobRecord(Record):
    job: Job
    case_file: str | None = None
    inputs: list[Pinned] = []
    bundles: Versions = {}
    upload_ids: list[str] = []
    chunks: int | None = None
    announced: bool = False
    # Attributes of their own, which stages in parallel add to without contending.
    steps: frozenset[str] = Field(frozenset(), exclude=True)
    reranks: frozenset[str] = Field(frozenset(), exclude=True)
    revision: int = Field(0, exclude=True)

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def with_job(self, **changes: Any) -> Self:
        return self.but(job=self.job.model_copy(update=changes))

    def shown(self) -> Job:
        if self.job.status != "running":
            return self.job
        annotating = ["annotate"] * ((self.chunks or 0) - len(self.steps.difference(_FIXED_STEPS)))
        left = [step for step in _FIXED_STEPS if step not in self.steps]
        stage = [*annotating, *left, "merge"][0]
        total = len(_FIXED_STEPS) + (self.chunks or 0)
        return self.with_job(progress=Progress(stage=stage, done=len(self.steps), total=total)).job


@dataclass(frozen=True)
class JobRecords:
    stack: Stack

    def get(self, job_id: str) -> JobRecord | None:
        item = dynamodb().get_item(**self._address(job_id), ConsistentRead=True).get("Item")
        return None if item is None else _record(item)

    def get_all(self, job_ids: Sequence[str]) -> list[JobRecord]:
        """Those that exist, in the order asked."""
        found = map(_record, get_items(self.stack.jobs_table, [_key(job_id) for job_id in job_ids]))
        by_id = {record.job.id: record for record in found}
        return [by_id[job_id] for job_id in job_ids if job_id in by_id]

    def of_owner(self, owner: str, status: Status | None, before: str | None) -> Iterator[JobRecord]:
        index, value = ("owner_status", f"{owner}/{status}") if status else ("owner", owner)
        pages = (
            dynamodb()
            .get_paginator("query")
            .paginate(
                TableName=self.stack.jobs_table,
                IndexName=f"by_{index}",
                KeyConditionExpression="#index = :value AND #position < :before",
                ExpressionAttributeNames={"#index": index, "#position": "position"},
                ExpressionAttributeValues={":value": {"S": value}, ":before": {"S": before or "~"}},
                ScanIndexForward=False,
                PaginationConfig={"PageSize": _PAGE},
            )
        )
        for page in pages:
            # An index lags, so it only names the records; they are then read as they stand.
            records = self.get_all([item["id"]["S"] for item in page["Items"]])
            yield from (record for record in records if status in (None, record.job.status))

    def everyones(self) -> Iterator[JobRecord]:
        pages = (
            dynamodb()
            .get_paginator("scan")
            .paginate(
                TableName=self.stack.jobs_table,
                FilterExpression="attribute_exists(owner_status)",
                ConsistentRead=True,
            )
        )
        return (_record(item) for page in pages for item in page["Items"])

    def change(self, job_id: str, change: Callable[[JobRecord], JobRecord]) -> JobRecord | None:
        """Returns the record as it then stands."""
        for _ in attempts():
            record = self.get(job_id)
            if record is None or (changed := change(record)) == record:
                return record
            if commit(self.saving(changed)):
                return changed.but(revision=changed.revision + 1)
        raise BusyError

    def saving(self, record: JobRecord) -> Write:
        job = record.job
        values: Item = {
            "record": {"S": record.model_dump_json()},
            "revision": {"N": str(record.revision + 1)},
            "owner": {"S": job.owner},
            "owner_status": {"S": f"{job.owner}/{job.status}"},
            "position": {"S": job.position},
        }
        if days := self.stack.retention_days:
            # Later than S3 removes the files, so that none outlasts the record that can delete it.
            values["expires"] = {"N": str(int((job.created + timedelta(days + 10)).timestamp()))}
        return {
            "Update": {
                **self._address(job.id),
                "UpdateExpression": "SET " + ", ".join(f"#{name} = :{name}" for name in values),
                "ConditionExpression": "#revision = :read" if record.revision else "attribute_not_exists(id)",
                "ExpressionAttributeNames": {f"#{name}": name for name in values},
                "ExpressionAttributeValues": {f":{name}": value for name, value in values.items()}
                | ({":read": {"N": str(record.revision)}} if record.revision else {}),
            }
        }

    def removing(self, record: JobRecord) -> Write:
        return {
            "Delete": {
                **self._address(record.job.id),
                "ConditionExpression": "revision = :read",
                "ExpressionAttributeValues": {":read": {"N": str(record.revision)}},
            }
        }

    def adding(self, job_id: str, attribute: str, member: str) -> Write:
        """Add to `steps` or `reranks`, if the job still exists."""
        return {
            "Update": {
                **self._address(job_id),
                "UpdateExpression": "ADD #set :member",
                "ConditionExpression": "attribute_exists(id)",
                "ExpressionAttributeNames": {"#set": attribute},
                "ExpressionAttributeValues": {":member": {"SS": [member]}},
            }
        }

    def add_step(self, job_id: str, step: str) -> None:
        for _ in attempts():
            if commit(self.adding(job_id, "steps", step)) or self.get(job_id) is None:
                return

    def remove(self, job_id: str) -> None:
        dynamodb().delete_item(**self._address(job_id))

    def _address(self, job_id: str) -> dict[str, Any]:
        return {"TableName": self.stack.jobs_table, "Key": _key(job_id)}


def _key(job_id: str) -> Item:
    return {"id": {"S": job_id}}


def _record(item: Item) -> JobRecord:
    sets = {name: frozenset(item.get(name, {}).get("SS", [])) for name in ("steps", "reranks")}
    return JobRecord.model_validate_json(item["record"]["S"]).but(revision=int(item["revision"]["N"]), **sets)
