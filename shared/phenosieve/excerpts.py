"""A column of long strings that is cheap to choose rows of, to store and to load."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Rows, Texts, array_table, offsets_of


@array_table
class Excerpts:
    """Stretches of one text, which choosing rows leaves where it is. They are stored as `Texts`."""

    utf8: bytes
    start: NDArray[np.int64]
    stop: NDArray[np.int64]

    @classmethod
    def of(cls, texts: Texts) -> Self:
        return cls(texts.utf8.tobytes(), texts.offsets[:-1], texts.offsets[1:])

    @classmethod
    def concat(cls, parts: Sequence[Self]) -> Self:
        offsets = offsets_of(np.concatenate([part.lengths() for part in parts]))
        return cls(b"".join(part._joined() for part in parts), offsets[:-1], offsets[1:])

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: Rows) -> Self:
        return type(self)(self.utf8, self.start[rows], self.stop[rows])

    def lengths(self) -> NDArray[np.int64]:
        return self.stop - self.start

    def at(self, row: int | np.integer) -> bytes:
        return self.utf8[self.start[row] : self.stop[row]]

    def tolist(self) -> list[bytes]:
        utf8 = self.utf8
        return [utf8[a:b] for a, b in zip(self.start.tolist(), self.stop.tolist(), strict=True)]

    def alone(self) -> Self:
        """Without the rest of the text, which can then be freed."""
        return self.concat([self])

    def texts(self) -> Texts:
        return Texts(offsets_of(self.lengths()), np.frombuffer(self._joined(), np.uint8))

    def _joined(self) -> bytes:
        """Neighbours in the text are copied in one piece."""
        apart = np.flatnonzero(self.start[1:] != self.stop[:-1])
        runs = np.append(self.start[:1], self.start[apart + 1]), np.append(self.stop[apart], self.stop[-1:])
        return b"".join(Excerpts(self.utf8, *runs).tolist())
