"""The rows that need the Lambda layers or the local stack."""

import json
import os
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from infra.local_stack.emulator import aws_environment
from infra.local_stack.tools import ROOT, dependencies_layer, library_layer
from phenosieve.aws.client import Client
from phenosieve.aws.stack import Stack
from phenosieve.case.request import CaseRequest
from tests.benchmarks.inputs import EXOME, LIBRARIES, TERMS
from tests.benchmarks.measure import in_turn
from tests.benchmarks.table import Line, ratio
from tests.support.cloud import template
from tests.support.deployed import deployed

START = "import handler; from phenosieve.aws import clients; clients.dynamodb(); clients.s3()"
ROUNDS = 5


def cold_starts(_inputs):
    """Each handler with only the layers, up to its first request."""
    variables = template()["Globals"]["Function"]["Environment"]["Variables"]
    with TemporaryDirectory() as folder:
        layers = [layer / "python" for layer in (library_layer(Path(folder)), dependencies_layer())]

        def python(code, *paths):
            # A function's start does not include its exit, so neither side has one.
            path = os.pathsep.join(map(str, (*paths, *layers)))
            return [
                "env",
                f"PYTHONPATH={path}",
                sys.executable,
                "-S",
                "-B",
                "-c",
                f"import os; {code}; os._exit(0)",
            ]

        settings = {name: value for name, value in variables.items() if isinstance(value, str)}
        settings |= {field.upper(): "1" for field in Stack.model_fields}
        with aws_environment(settings | {"AWS_ENDPOINT_URL": "https://127.0.0.1:9"}):  # never called
            for handler in sorted(ROOT.glob("functions/*/handler.py")):
                timings = in_turn(python(START, handler.parent), python(LIBRARIES))
                yield ratio(f"Cold start of `{handler.parent.name}`, to the imports", *timings, 3)


def routes(inputs):
    """Every route of the API, through the emulator's gateway. The first call also loads what it needs."""
    seconds = defaultdict(list)

    class Stopwatch(Client):
        def send(self, method, path, *rest):
            start, reply = time.perf_counter(), super().send(method, path, *rest)
            parts = ["{job}" if len(part) == 32 else part for part in path.split("/")]
            seconds[f"{method} {'/'.join(parts)}"].append(time.perf_counter() - start)
            return reply

    with TemporaryDirectory() as folder:
        (faults := Path(folder, "faults")).mkdir()
        with deployed(inputs.opened, faults) as cloud:
            for _ in range(ROUNDS):
                _call_every_route(Stopwatch(cloud.client.url), cloud)
    described = json.loads((ROOT / "docs" / "openapi.json").read_text())["paths"]
    for route in sorted(f"{method.upper()} {path}" for path in described for method in described[path]):
        first, *later = seconds[route]
        yield Line(f"`{route}`", f"first {first:.2f} s", median(later), None, "s")


def _call_every_route(client, cloud):
    case = CaseRequest(hpo=[TERMS])
    client.terms("small jaw")
    client.diseases("marfan")
    client.rank_by_phenotype(case)
    job = cloud.ended(client.submit(case.model_copy(update={"vcf": [str(EXOME)]})).id).id
    again = cloud.ended(client.rerank(job, {"hpo": ["HP:0001250"]}).id).id
    client.job(job)
    next(client.jobs())
    client.send("GET", f"/jobs/{job}/case")
    client.result(job)
    client.downloads(job)
    client.why(job, "TTN")
    client.changes(again)
    waiting = {"case": {"hpo": [TERMS], "vcf": ["a.vcf"]}, "files": [{"name": "a.vcf", "size": 1}]}
    client.cancel(client.send("POST", "/jobs", None, json.dumps(waiting).encode()).json()["job"]["id"])
    client.delete(job)
