"""Ranks the cases of a sample sheet: past a bad case, not again what is done, and a joint VCF only once."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, as_completed
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from phenosieve import __version__
from phenosieve.bundle.locate import find_bundle
from phenosieve.case.request import CaseRequest
from phenosieve.case.sheet import SheetRow
from phenosieve.errors import InputError
from phenosieve.pipeline.annotate import annotate_together
from phenosieve.pipeline.folder import staged_workspace, with_local_files
from phenosieve.pipeline.local import run_case, run_plan
from phenosieve.pipeline.plan import Plan, load_plan
from phenosieve.pipeline.split import is_unchanged, split
from phenosieve.pipeline.workspace import Workspace
from phenosieve.results.files import RESULT_FILE
from phenosieve.results.model import Result
from phenosieve.results.tsv import as_text, tsv
from phenosieve.store import FolderStore
from phenosieve.workers import WORKER_KILLED, core_count, worker_pool

SUMMARY_FILE = "summary.tsv"
_READ_TOGETHER = 250  # each case holds up to a megabyte of records meanwhile
_GENES_IN_SUMMARY = 5
Status = Literal["ranked", "unchanged", "failed"]


@dataclass(frozen=True)
class Outcome:
    id: str
    status: Status
    genes: tuple[str, ...] = ()
    score: float | None = None
    strong: bool | None = None
    message: str = ""

    @classmethod
    def of(cls, result: Result, status: Status = "ranked") -> "Outcome":
        top = result.genes[:_GENES_IN_SUMMARY]
        genes, score = tuple(gene.gene for gene in top), top[0].score if top else None
        return cls(result.case_id, status, genes, score, result.strong_candidate, " ".join(result.warnings))

    @classmethod
    def failed(cls, case_id: str, error: Exception) -> "Outcome":
        if isinstance(error, BrokenExecutor):
            return cls(
                case_id, "failed", message=f"{WORKER_KILLED} Run the batch again with fewer --threads."
            )
        message = str(error) if isinstance(error, InputError | OSError) else f"Internal error: {error!r}"
        return cls(case_id, "failed", message=message.replace("\n", " "))


@dataclass(frozen=True)
class Batch:
    out: Path
    bundle: Path | None = None
    threads: int | None = None

    def run(self, rows: Sequence[SheetRow], defaults: Mapping[str, Any]) -> Iterator[Outcome]:
        """Each case's outcome as it ends."""
        self.out.mkdir(parents=True, exist_ok=True)
        by_vcf: dict[tuple[str, ...], list[CaseRequest]] = defaultdict(list)
        for row in rows:
            try:
                if row.id.casefold() == SUMMARY_FILE:
                    raise InputError(f"The id {row.id} is the name of the batch's summary.")
                if done := self._done_before(request := row.request(defaults)):
                    yield done
                else:
                    by_vcf[tuple(request.vcf)].append(request)
            except InputError as error:
                yield Outcome.failed(row.id, error)
        with ExitStack() as stack:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=".joint-", dir=self.out)))
            pool = stack.enter_context(worker_pool(self.threads or core_count()))
            running: dict[Future[Outcome], str] = {}
            for vcfs, requests in by_vcf.items():
                if vcfs and len(requests) > 1:
                    for start in range(0, len(requests), _READ_TOGETHER):
                        yield from self._start_together(
                            requests[start : start + _READ_TOGETHER], scratch, pool, running
                        )
                else:
                    running |= {pool.submit(self._alone, request): request.id for request in requests}
            for future in as_completed(running):
                yield _settled(running[future], future.result)

    def write_summary(self, outcomes: Sequence[Outcome]) -> None:
        columns: dict[str, list[str]] = {
            "id": [as_text(outcome.id) for outcome in outcomes],
            "status": [outcome.status for outcome in outcomes],
            "top_genes": [" ".join(outcome.genes) for outcome in outcomes],
            "top_score": ["" if outcome.score is None else f"{outcome.score:.4g}" for outcome in outcomes],
            "strong_candidate": ["" if o.strong is None else str(o.strong).lower() for o in outcomes],
            "message": [as_text(outcome.message) for outcome in outcomes],
        }
        FolderStore(self.out).write(SUMMARY_FILE, tsv(columns))

    def _space(self, work: Path) -> Workspace:
        return Workspace(
            FolderStore(Path.cwd()), FolderStore(work), FolderStore(work), partial(find_bundle, self.bundle)
        )

    def _done_before(self, request: CaseRequest) -> Outcome | None:
        """The result stands if the request, its files, the bundle and the program are all the same."""
        space, file = self._space(self.out / request.id), self.out / request.id / RESULT_FILE
        with suppress(OSError, ValueError, InputError):
            result, plan = Result.model_validate_json(file.read_bytes()), load_plan(space.results)
            inputs = [Path(name) for name in (*request.vcf, request.frequency_table) if name]
            if (
                plan.request.model_dump() == request.model_dump()
                and result.program_version == __version__
                and plan.bundle_version == space.open_bundle(plan.bundle_assembly).info.version
                and all(is_unchanged(space, vcf) for vcf in plan.vcfs)
                and all(path.stat().st_mtime <= file.stat().st_mtime for path in inputs)
            ):
                return Outcome.of(result, "unchanged")
        return None

    def _alone(self, request: CaseRequest) -> Outcome:
        return Outcome.of(run_case(request, self.out / request.id, self.bundle, threads=1))

    def _start_together(
        self,
        requests: Sequence[CaseRequest],
        scratch: Path,
        pool: Executor,
        running: dict[Future[Outcome], str],
    ) -> Iterator[Outcome]:
        """Reads the cases' common VCFs, and adds the rest of their work to `running`. Yields the failures."""
        groups: dict[str, list[tuple[Workspace, Plan]]] = defaultdict(list)
        for request, planned in [(r, pool.submit(self._split, r, scratch)) for r in requests]:
            try:
                plan = planned.result()
                groups[plan.model_dump_json(include={"chunks", "bundle_root"})].append(
                    (self._space(scratch / request.id), plan)
                )
            except Exception as error:
                yield Outcome.failed(request.id, error)
        for cases in groups.values():
            try:
                list(pool.map(partial(annotate_together, cases), range(len(cases[0][1].chunks))))
                running |= {pool.submit(self._finish, space, plan): plan.case.id for space, plan in cases}
            except Exception as error:
                yield from (Outcome.failed(plan.case.id, error) for _, plan in cases)

    def _split(self, request: CaseRequest, scratch: Path) -> Plan:
        with with_local_files(request, self.out) as local_request:
            return split(self._space(scratch / request.id), local_request)

    def _finish(self, annotated: Workspace, plan: Plan) -> Outcome:
        with staged_workspace(self.out / plan.case.id, self.bundle) as staged:
            return Outcome.of(run_plan(replace(staged, work=annotated.work), plan, threads=1, annotated=True))


def _settled(case_id: str, outcome: Callable[[], Outcome]) -> Outcome:
    try:
        return outcome()
    except Exception as error:  # whatever stops one case must not stop the rest
        return Outcome.failed(case_id, error)
