"""Records what cases use on the local stack, for infra/cost.py.

python -m tests.load.measure_usage BUNDLE NAME=VCF [NAME=VCF ...]

A case named `all` is ranked with `--regions all`.
"""

import sys
import tempfile
from pathlib import Path

from infra.cost import RUNS, USAGE_FILE, Call, Run
from infra.local_stack.emulator import eventually
from phenosieve.aws.clients import workflows
from phenosieve.bundle.reader import Bundle
from tests.support.cloud import template
from tests.support.deployed import deployed

# Start, wait, check and end, for each of the two files; the check itself is one read of the table.
DEADLINE_TRANSITIONS = 2 * 4


def as_call(usage, chunk_bytes):
    properties = template()["Globals"]["Function"] | template()["Resources"][usage["function"]]["Properties"]
    disk = properties.get("EphemeralStorage", {"Size": 512})["Size"]
    measured = {name: usage[name] for name in Call.model_fields if name in usage}
    measured["fetched_bytes"] += chunk_bytes if usage["function"] == "Annotate" else 0
    return Call(memory_mb=properties["MemorySize"], disk_mb=disk, **measured)


def measure(cloud, name, vcf, is_cold):
    calls_before, ended_before = len(cloud.usage()), len(cloud.notifications.all())
    cloud.drop(f"{name}-{is_cold}", vcf.read_bytes(), regions="all" if name == "all" else "coding")
    [ended] = eventually(lambda: cloud.notifications.all()[ended_before:], 1800)
    assert ended["status"] == "succeeded", cloud.client.job(ended["job"]).error
    listed = workflows().list_executions
    eventually(
        lambda: not listed(stateMachineArn=cloud.stack.ranking_workflow, statusFilter="RUNNING")["executions"]
    )
    chunks = sum(usage["function"] == "Annotate" for usage in cloud.usage()[calls_before:])
    calls = [as_call(usage, vcf.stat().st_size // chunks) for usage in cloud.usage()[calls_before:]]
    stages = sum(call.function != "Intake" for call in calls)
    transitions = stages + 4 + DEADLINE_TRANSITIONS  # with Parallel, Map, start and end
    label = f"{name}, {'cold' if is_cold else 'warm'}"
    return Run(
        name=label, is_cold=is_cold, input_bytes=vcf.stat().st_size, transitions=transitions, calls=calls
    )


def main(bundle, *cases):
    runs = []
    for name, _, vcf in (case.partition("=") for case in cases):
        with tempfile.TemporaryDirectory() as folder:
            (faults := Path(folder, "faults")).mkdir()
            with deployed(Bundle.open(Path(bundle)), faults) as cloud:
                runs += [measure(cloud, name, Path(vcf), is_cold) for is_cold in (True, False)]
    USAGE_FILE.write_bytes(RUNS.dump_json(runs) + b"\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
