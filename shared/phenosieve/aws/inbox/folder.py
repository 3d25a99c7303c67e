"""The inbox as it stands, and the two things that can become of a waiting file: a run, or an end."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from phenosieve.aws.inbox.ledger import Arrival, Ledger, Version, as_input
from phenosieve.aws.inbox.names import Kind, Name, parse_name
from phenosieve.aws.inbox.pairing import Use, with_use
from phenosieve.aws.jobs.files import current_bundles, save_case
from phenosieve.aws.jobs.notifications import announce
from phenosieve.aws.jobs.records import JobRecord, JobRecords
from phenosieve.aws.jobs.workflows import start_ranking
from phenosieve.aws.stack import Stack
from phenosieve.aws.tables import commit
from phenosieve.case.request import CaseRequest
from phenosieve.errors import InputError
from phenosieve.service.checks import MAX_CASE_ID
from phenosieve.service.job import Failure, Status

_REPLACED = "A later file of the same name arrived while this one waited, and was used instead."
_WITHDRAWN = "The file was deleted while it waited."


class StaleError(Exception):
    """Another event changed something that this one had read: look again."""


@dataclass(frozen=True)
class Inbox:
    stack: Stack

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.stack)

    def listing(self, stem: str, kind: Kind) -> list[Version]:
        """The versions of NAME.json and NAME.yaml, or of NAME.vcf.gz, NAME.bcf and the like."""
        return self.ledger.versions(f"{stem}.", lambda key: parse_name(key) == Name(stem, kind))

    def listing_of(self, keys: Sequence[str]) -> list[Version]:
        found = (version for key in keys for version in self.ledger.versions(key, key.__eq__))
        return sorted(found, key=lambda version: version.time)

    def arrivals(self, versions: list[Version]) -> list[Arrival]:
        """Without those that the user has deleted, whose jobs end here if they still wait."""
        admitted = self.ledger.admit(versions)
        self.end([arrival for arrival in admitted if arrival.version.withdrawn], "cancelled", _WITHDRAWN)
        return [arrival for arrival in admitted if not arrival.version.withdrawn]

    def launch(
        self, lead: Arrival, others: dict[str, Arrival], case: CaseRequest | InputError, use: Use
    ) -> None:
        """The lead file's job takes in the others', under the names that the case has for them."""
        assert lead.record is not None
        records = JobRecords(self.stack)
        inputs = [
            lead.file,
            *(other.file.model_copy(update={"name": name}) for name, other in others.items()),
        ]
        record = lead.record.but(inputs=inputs).with_job(files=[*map(as_input, inputs)], waiting_for=None)
        if isinstance(case, InputError):
            record = record.but(job=record.job.ending("failed", Failure.of(case)))
        else:
            record = save_case(self.stack, record, case).but(bundles=current_bundles(self.stack))
            record = record.with_job(status="running", case_id=case.id[:MAX_CASE_ID], error=None)
        writes = [records.saving(record)]
        for arrival in {arrival.entry.id: arrival for arrival in (lead, *others.values())}.values():
            writes.append(self.ledger.saving(arrival.entry, with_use(arrival.entry.uses, use)))
            if arrival.entry != lead.entry and arrival.record and arrival.is_waiting:
                writes.append(records.removing(arrival.record))
        if not commit(*writes):
            raise StaleError
        self.follow_up(record)

    def follow_up(self, record: JobRecord) -> None:
        """What comes after a commit; a retried event does it again, in case a crash came between."""
        if record.job.status == "running":
            start_ranking(self.stack, record.job)
        elif not record.steps:  # otherwise the workflow announces it
            announce(self.stack, record)

    def end_replaced(self, arrivals: Sequence[Arrival], chosen: Arrival) -> None:
        self.end(arrivals[: arrivals.index(chosen)], "cancelled", _REPLACED)

    def end(self, arrivals: Sequence[Arrival], status: Status, message: str) -> None:
        failure = Failure(kind="input", message=message)
        for arrival in arrivals:
            if record := self.amend(
                arrival, lambda waiting: waiting.but(job=waiting.job.ending(status, failure))
            ):
                self.follow_up(record)

    def amend(self, arrival: Arrival, change: Callable[[JobRecord], JobRecord]) -> JobRecord | None:
        """Only while its job waits."""
        if not (arrival.record and arrival.is_waiting):
            return None
        return JobRecords(self.stack).change(
            arrival.record.job.id, lambda record: change(record) if record.job.status == "waiting" else record
        )
