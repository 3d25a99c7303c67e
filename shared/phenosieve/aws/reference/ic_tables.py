"""The IC port on DynamoDB. An item holds the lineages of a block of neighbouring terms."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from phenosieve.aws.tables import Item, get_items
from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Ragged
from phenosieve.npy import pack, unpack
from phenosieve.phenotype.information import Lineage, ic_of, ic_table_names, ontology_of_table

BLOCK_TERMS = 64


@dataclass(frozen=True)
class _Block:
    ancestors: Ragged  # of each of the block's terms
    ic: NDArray[np.float32]  # beside ancestors.values

    def lineage(self, term: int) -> Lineage:
        span = self.ancestors.span(term % BLOCK_TERMS)
        return Lineage(term, self.ancestors.values[span], self.ic[span])


@dataclass(frozen=True)
class DynamoICTables:
    table_name: str
    bundle: Bundle

    def lineages(self, table: str, terms: Sequence[int]) -> list[Lineage]:
        names = [_block_name(self.bundle, table, term) for term in terms]
        items = get_items(self.table_name, [{"block": {"S": name}} for name in dict.fromkeys(names)])
        blocks = {
            item["block"]["S"]: unpack(_Block, zlib.decompress(item["lineages"]["B"])) for item in items
        }
        return [blocks[name].lineage(int(term)) for name, term in zip(names, terms, strict=True)]


def ic_items(bundle: Bundle) -> Iterator[Item]:
    for table in ic_table_names(bundle):
        ontology, ic = ontology_of_table(bundle, table), ic_of(bundle, table)
        for first in range(0, len(ontology), BLOCK_TERMS):
            ancestors = ontology.ancestors.take(np.arange(first, min(first + BLOCK_TERMS, len(ontology))))
            packed = zlib.compress(pack(_Block(ancestors, ic[ancestors.values])), 1)
            yield {"block": {"S": _block_name(bundle, table, first)}, "lineages": {"B": packed}}


def _block_name(bundle: Bundle, table: str, term: int) -> str:
    # All in the partition key, so that no table or bundle is a hot partition.
    return f"{bundle.info.version}/{table}/{term - term % BLOCK_TERMS}+{BLOCK_TERMS}"
