"""A line of the benchmarks' table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    work: str
    measured: str
    value: float
    most: float | None  # the target; None where the line only informs
    unit: str = "x"

    def cells(self):
        verdict = "" if self.most is None else "yes" if self.value <= self.most else "**no**"
        target = "" if self.most is None else f"{self.most:g} {self.unit}"
        return self.work, self.measured, f"{self.value:.3g} {self.unit}", target, verdict


def ratio(work, ours, theirs, most):
    measured = f"{ours.wall:.2f} s (CPU {ours.cpu:.2f}) against {theirs.wall:.2f} s (CPU {theirs.cpu:.2f})"
    return Line(work, measured, ours.wall / theirs.wall, most)
