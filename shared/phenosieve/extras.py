"""The libraries that only building and training need."""

from importlib.util import find_spec

from phenosieve.errors import InputError

_BUILD_EXTRA = ("matplotlib", "pyhornedowl", "pywhelk", "scipy", "skl2onnx", "sklearn")


def require_build_extra(work: str) -> None:
    if not all(map(find_spec, _BUILD_EXTRA)):
        raise InputError(
            f'{work} needs the build extra. In a checkout of phenosieve, run: pip install ".[build]"'
        )
