"""The steps of this area, in order."""

from phenosieve.bundle.build.step import Step

STEPS: list[Step] = []
