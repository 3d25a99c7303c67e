"""A worker that takes over a share of the writing from the score and merge stages."""

import threading
from concurrent.futures import Executor

from phenosieve.pipeline.gather import Gathered, gather, save_gathered
from phenosieve.pipeline.outputs import keep_analysis, write_share
from phenosieve.pipeline.plan import Plan
from phenosieve.pipeline.ranking import load_ranking
from phenosieve.pipeline.score import gathered_once
from phenosieve.pipeline.workspace import Workspace

MOST_CANDIDATES = 200_000

_held = threading.local()  # by the worker, and so no longer than its pool


class Scribe:
    """From the start it gathers and saves the candidates, which is quicker than being sent them."""

    def __init__(self, pool: Executor, space: Workspace, plan: Plan) -> None:
        self._pool, self._space, self._plan = pool, space, plan
        self._task = pool.submit(_gather, space, plan)

    def begin_share(self) -> None:
        """It is the pool's last task, so that the workers end while the caller is still busy."""
        self.finish()
        self._task = self._pool.submit(_write_share, self._space, self._plan)
        self._pool.shutdown(wait=False)

    def finish(self) -> None:
        self._task.result()


def gather_beside(pool: Executor, space: Workspace, plan: Plan) -> tuple[Gathered, Scribe | None]:
    """The candidates, saved or being saved. There is no scribe where they are too many to hold twice."""
    gathered = gather(space, plan)
    if len(gathered.candidates) <= MOST_CANDIDATES:
        return gathered, Scribe(pool, space, plan)
    pool.shutdown()  # frees what the workers still hold
    save_gathered(space.work, gathered)
    return gathered, None


def _gather(space: Workspace, plan: Plan) -> None:
    _held.gathered = gathered_once(space, plan)
    keep_analysis(space, plan)


def _write_share(space: Workspace, plan: Plan) -> None:
    """Another of the pool's workers may have gathered; then this one reads what that one saved."""
    write_share(space, plan, load_ranking(space, plan, getattr(_held, "gathered", None)))
