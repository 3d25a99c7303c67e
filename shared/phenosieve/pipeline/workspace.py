"""The ports that a job's stages work through."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from phenosieve.bundle.reader import Bundle
from phenosieve.genome import Assembly
from phenosieve.phenotype.information import BundleICTables, ICTables
from phenosieve.store import Store


@dataclass(frozen=True)
class Workspace:
    inputs: Store  # the VCFs
    work: Store  # what the stages pass on; of no use once the job ends
    results: Store
    open_bundle: Callable[[Assembly | None], Bundle]  # None when any assembly will do
    open_ic_tables: Callable[[Bundle], ICTables] = BundleICTables
    memory_bytes: float = math.inf  # where a stage is given only so much
    cores: int | None = None  # where all the chunks share one machine
