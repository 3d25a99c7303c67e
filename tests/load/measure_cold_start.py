"""Each handler's start, with only the layers, against importing the four large libraries.

python -m tests.load.measure_cold_start
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from infra.local_stack.emulator import aws_environment
from infra.local_stack.tools import ROOT, dependencies_layer, library_layer
from phenosieve.aws.stack import Stack

BASELINE = "import numpy, onnxruntime, cyvcf2, pydantic"
START = "import handler; from phenosieve.aws import clients; clients.dynamodb(); clients.s3()"
RUNS = 3


def cpu_seconds(code, folder):
    def once():
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([sys.executable, "-S", "-B", "-c", code], cwd=folder, check=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    return min(once() for _ in range(RUNS))


def main():
    with tempfile.TemporaryDirectory() as folder:
        layers = [str(layer / "python") for layer in (library_layer(Path(folder)), dependencies_layer())]
        settings = {field.upper(): "1" for field in Stack.model_fields} | {
            "PYTHONPATH": os.pathsep.join(layers),
            "AWS_ENDPOINT_URL": "https://127.0.0.1:9",  # never called
            "OPENBLAS_NUM_THREADS": "1",
        }
        with aws_environment(settings):
            baseline = cpu_seconds(BASELINE, folder)
            print(f"{'baseline':10} {baseline:.2f} s")
            for handler in sorted(ROOT.glob("functions/*/handler.py")):
                seconds = cpu_seconds(START, handler.parent)
                print(f"{handler.parent.name:10} {seconds:.2f} s  {seconds / baseline:.1f} x")


if __name__ == "__main__":
    main()
