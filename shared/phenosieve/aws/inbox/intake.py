"""Decides what an arrival makes ready to run."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from phenosieve.aws.inbox.folder import Inbox, StaleError
from phenosieve.aws.inbox.ledger import Arrival, Version
from phenosieve.aws.inbox.names import base_name, parse_name, sibling_keys
from phenosieve.aws.inbox.pairing import Holds, Use, may_use_again, pair_by_arrival
from phenosieve.aws.inbox.reading import attempted, case_in_metadata, holds_phenotypes, read_small, use_by
from phenosieve.aws.stack import Stack
from phenosieve.aws.tables import attempts
from phenosieve.case.files import read_case_file, read_document
from phenosieve.case.request import CaseRequest
from phenosieve.errors import InputError
from phenosieve.service.job import Failure, Job

_MOST_FILES = 40  # each takes two of a transaction's hundred writes
_UNORDERED = (
    "Files of this name were replaced within a second, so which VCF goes with which case file "
    "cannot be told. Send them again, under a name for each patient."
)


class _AwaitedError(Exception):
    """Its text names a file that has yet to arrive."""


def take_in(stack: Stack, key: str) -> None:
    inbox, name = Inbox(stack), parse_name(key)
    if name.kind == "unneeded":
        return
    if name.kind != "case":
        _until_settled(lambda: _unclaimed(inbox, inbox.listing_of([key])))
    stems = [parse_name(record.inputs[0].key).stem for record in inbox.ledger.wanting(key)]
    for stem in dict.fromkeys(stems if name.kind == "other" else [name.stem, *stems]):
        _until_settled(partial(_settle, inbox, stem))


def _until_settled(work: Callable[[], object]) -> None:
    for _ in attempts():
        with suppress(StaleError):
            work()
            return


def _unclaimed(inbox: Inbox, versions: list[Version]) -> list[Arrival]:
    """A VCF with terms in its metadata is a case by itself, and runs here."""
    arrivals = inbox.arrivals(versions)
    for arrival in arrivals:
        if arrival.record is None or parse_name(arrival.file.key).kind != "vcf":
            continue
        if not arrival.is_waiting:
            inbox.follow_up(arrival.record)
        elif case := case_in_metadata(inbox.stack.data_bucket, arrival.file):
            inbox.launch(arrival, {}, case, use_by(arrival.record.job.id, arrival.file, {}))
            raise StaleError
    return arrivals


def _settle(inbox: Inbox, stem: str) -> None:
    listing = inbox.listing(stem, "case")
    cases = inbox.arrivals(listing)
    for case in cases:
        if case.record and not case.is_waiting:
            inbox.follow_up(case.record)
    waiting = [case for case in cases if case.is_waiting]
    for case in waiting:
        assert case.record is not None
        gathering = _Gathering(inbox, stem, case, case.record.job, waiting)
        try:
            request = gathering.complete_case()
        except _AwaitedError as awaited:
            gathering.note(str(awaited))
            continue
        if inbox.listing(stem, "case") != listing:  # the VCF that was found may be a newer case file's
            raise StaleError
        inbox.launch(case, gathering.files, request, gathering.use)
        for key in gathering.wanted:
            inbox.ledger.stop_wanting(key, gathering.job)
        for arrivals, chosen in [(waiting, case), *gathering.choices]:
            inbox.end_replaced(arrivals, chosen)
        if case is not waiting[-1]:
            raise StaleError


@dataclass
class _Gathering:
    """One case file's search for its other files."""

    inbox: Inbox
    stem: str
    case: Arrival
    job: Job
    rivals: list[Arrival]  # the waiting case files of this name, itself among them
    use: Use = field(init=False)
    fault: InputError | None = None
    files: dict[str, Arrival] = field(default_factory=dict)
    wanted: list[str] = field(default_factory=list)  # the keys of the files that it names
    choices: list[tuple[list[Arrival], Arrival]] = field(default_factory=list)

    def complete_case(self) -> CaseRequest | InputError:
        """A faulty case file claims its VCF too, which would otherwise be left for the next patient's."""
        self.use = use_by(self.job.id, self.case.file, {})
        request = attempted(self._read)
        if isinstance(request, InputError):
            self.fault = request
            self._own_vcf()
        return request

    def note(self, awaited: str) -> None:
        error = self.fault and Failure.of(self.fault)
        self.inbox.amend(self.case, lambda record: record.with_job(waiting_for=awaited, error=error))

    def _read(self) -> CaseRequest:
        bucket, file = self.inbox.stack.data_bucket, self.case.file
        text = read_small(bucket, file)
        document = read_document(text, file.name)
        self.use = use_by(self.job.id, file, document)

        def read_named(name: str) -> bytes:
            known_as = self._sibling(name, "phenotypes" if holds_phenotypes(name, document) else "common")
            return read_small(bucket, self.files[known_as].file)

        request = read_case_file(text, file.name, read_named)
        vcfs = [self._sibling(name, "variants") for name in request.vcf] or [self._own_vcf()]
        table = request.frequency_table and self._sibling(request.frequency_table, "common")
        return request.model_copy(update={"vcf": vcfs, "frequency_table": table})

    def _own_vcf(self) -> str:
        return self._claim(self.inbox.listing(self.stem, "vcf"), f"{base_name(self.stem)}.vcf.gz", "variants")

    def _sibling(self, name: str, holds: Holds) -> str:
        if len(self.files) >= _MOST_FILES:
            raise InputError(f"A dropped case may name {_MOST_FILES} files at most.")
        keys = sibling_keys(self.case.file.key, name)
        for key in keys:
            self.inbox.ledger.want(key, self.job)
        self.wanted += keys
        return self._claim(self.inbox.listing_of(keys), base_name(keys[0]), holds)

    def _claim(self, versions: list[Version], wanted: str, holds: Holds) -> str:
        """Returns the name that the job knows the file by."""
        arrivals = _unclaimed(self.inbox, versions)
        waiting = [arrival for arrival in arrivals if arrival.is_waiting]
        chosen = self._partner(waiting) if waiting else None
        if arrivals and not waiting:
            if not may_use_again(arrivals[-1].entry.uses, self.use, holds):
                raise _AwaitedError(f"a new {wanted}, as the one there came with an earlier case")
            chosen = arrivals[-1]
        if chosen is None:
            raise _AwaitedError(wanted)
        # A case file that is newer than a VCF may be the first of a fresh pair to land.
        is_older = chosen.version.time < self.case.version.time
        if holds == "variants" and is_older and self.inbox.ledger.is_being_replaced(chosen.version):
            raise _AwaitedError(f"the upload of {wanted} to end")
        self.files[chosen.file.name] = chosen
        self.choices.append((arrivals, chosen))
        return chosen.file.name

    def _partner(self, waiting: list[Arrival]) -> Arrival | None:
        pairs = pair_by_arrival(
            *([arrival.version.time for arrival in kind] for kind in (self.rivals, waiting))
        )
        if pairs is None:
            self.inbox.end([*self.rivals, *waiting], "failed", _UNORDERED)
            raise StaleError
        position = self.rivals.index(self.case)
        return waiting[pairs[position]] if position in pairs else None
