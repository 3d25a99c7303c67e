"""Builds a Lambda layer with only the standard library and pip, whatever Python runs it."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

LAMBDA_PYTHON = "3.13"
PINS = Path(__file__).with_name("requirements.txt")
LIBRARY = Path(__file__).parents[1] / "shared" / "phenosieve"

# Amazon Linux 2023 has glibc 2.34; pip does not infer the older tags from a newer one.
_PLATFORMS = ["manylinux2014_aarch64", *(f"manylinux_2_{minor}_aarch64" for minor in range(17, 35))]
_SERVICES = {"dynamodb", "events", "s3", "sns", "sqs", "stepfunctions", "sts"}
_UNUSED = (
    "bin", "numpy/**/tests", "numpy/f2py", "numpy/_core/include", "**/*.pyi", "cyvcf2/**/*.c", "cyvcf2/tests",
    "onnxruntime/transformers", "onnxruntime/tools", "onnxruntime/quantization", "onnxruntime/datasets",
    "onnxruntime/capi/libonnxruntime.*",  # the C API; the Python module has its own copy
    "google", "protobuf-*",  # needed only by the tools above
)  # fmt: skip
# Functions read published bundles; they neither build one nor serve pages.
_NOT_IN_LIBRARY = ("cli", "web", "training", "example", "bundle/build", "bundle/starter", "bundle/manifests")


def build_dependencies(layer: Path, for_host: bool) -> None:
    target = layer / "python"
    lambda_only = [f"--python-version={LAMBDA_PYTHON}", *(f"--platform={name}" for name in _PLATFORMS)]
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--no-compile",
        "--only-binary=:all:",
    ]
    subprocess.run([*pip, *([] if for_host else lambda_only), f"--target={target}", "-r", PINS], check=True)
    models = (path for path in (target / "botocore" / "data").iterdir() if path.is_dir())
    _remove([path for path in models if path.name not in _SERVICES])
    for pattern in _UNUSED:
        _remove(list(target.glob(pattern)))
    _compile(target, for_host)


def build_library(layer: Path, for_host: bool) -> None:
    def left_out(folder: str, names: list[str]) -> list[str]:
        inside = Path(folder).relative_to(LIBRARY)
        return [
            name for name in names if name == "__pycache__" or (inside / name).as_posix() in _NOT_IN_LIBRARY
        ]

    shutil.copytree(LIBRARY, layer / "python" / LIBRARY.name, ignore=left_out)
    _compile(layer / "python", for_host)


def _remove(paths: list[Path]) -> None:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _compile(target: Path, for_host: bool) -> None:
    """A layer is read-only, so without bytecode every cold start compiles it again."""
    python = sys.executable if for_host else shutil.which(f"python{LAMBDA_PYTHON}")
    # Zips do not keep the times that bytecode is usually checked by.
    arguments = [
        "-m",
        "compileall",
        "-q",
        "--invalidation-mode=unchecked-hash",
        "-s",
        str(target),
        str(target),
    ]
    if python is None or subprocess.run([python, "-V"], capture_output=True).returncode:
        print(
            f"No python{LAMBDA_PYTHON} on PATH: the layer has no bytecode, so it starts slower.",
            file=sys.stderr,
        )
    else:
        subprocess.run([python, *arguments], check=True)


BUILDERS = {"dependencies": build_dependencies, "library": build_library}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("layer", choices=BUILDERS)
    parser.add_argument("out", type=Path)
    asked = parser.parse_args()
    BUILDERS[asked.layer](asked.out, for_host=False)
