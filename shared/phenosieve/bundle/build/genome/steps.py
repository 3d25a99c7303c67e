"""The steps of this area, in order."""

from phenosieve.bundle.build.step import Step

STEPS = [Step("transcripts", lambda context: None, kinds=("mane",))]
