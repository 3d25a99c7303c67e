"""Looks over everything that the other tests made the stack do; pytest runs this file after theirs."""

import ast
import json
import re
import sys

import pytest

from infra.local_stack.tools import dependencies_layer
from phenosieve.aws.clients import workflows
from phenosieve.example import EXAMPLE_TERMS
from tests.support.cloud import everything, log_lines, small_vcf, template
from tests.support.deployed import PATIENT

ENGINE = ("case", "inheritance", "phenotype", "pipeline", "results", "scoring", "service", "variants", "vcf")
PATIENT_DATA = re.compile(
    "|".join([PATIENT, "DHODH", "Micrognathia", r"\b720[45]\d{4}\b", *EXAMPLE_TERMS]), re.IGNORECASE
)


@pytest.fixture(scope="module")
def used(deployment):
    """A success, a crash and input that htslib complains of, should this file be run alone."""
    deployment.arm("Score", "raise")
    odd = (
        small_vcf(PATIENT)
        .replace(b"\tGT:", f"\t{PATIENT}:".encode(), 40)
        .replace(b"\tPASS\t", f"\t{PATIENT}\t".encode())
    )
    for content in (None, odd):
        deployment.ended(deployment.submit(content=content)[1])
    return deployment


def test_no_patient_data_is_in_logs_metrics_workflow_state_or_notifications(used):
    machines = (used.stack.ranking_workflow, used.stack.deadline_workflow)
    runs = [
        run
        for arn in machines
        for run in everything(workflows(), "list_executions", "executions", stateMachineArn=arn)
    ]
    places = {
        "logs": log_lines(),
        "state": [
            everything(workflows(), "get_execution_history", "events", executionArn=run["executionArn"])
            for run in runs
        ],
        "messages": [box.all() for box in (used.notifications, used.events, used.dead_letters)],
    }
    texts = {place: json.dumps(content, default=str) for place, content in places.items()}
    # Metrics are log lines, and the crash had the patient's name as its message.
    assert (
        "CloudWatchMetrics" in texts["logs"]
        and "RuntimeError" in texts["logs"]
        and "RuntimeError" in texts["state"]
    )
    assert {place: PATIENT_DATA.findall(text) for place, text in texts.items()} == {
        place: [] for place in texts
    }


def test_memory_and_payloads_are_well_within_lambdas_limits(used):
    for call in used.usage():
        properties = (
            template()["Globals"]["Function"] | template()["Resources"][call["function"]]["Properties"]
        )
        assert call["peak_mb"] < properties["MemorySize"] / 2, call
        assert call["payload_bytes"] < (6 * 2**20 if call["function"] == "Api" else 4096), call


def test_the_layers_fit_a_function_and_hold_no_reference_data(used):
    files = [
        path
        for layer in (dependencies_layer(), used.folder / "library")
        for path in (layer / "python").rglob("*")
    ]
    assert sum(path.stat().st_size for path in files) < 250 * 2**20 * 0.9
    assert not [path for path in files if path.name.endswith((".xz", ".vcf.gz"))]


def test_the_layers_hold_whatever_the_engine_imports_however_late(used):
    layers = [layer / "python" for layer in (used.folder / "library", dependencies_layer())]
    engine = [path for part in ENGINE for path in (layers[0] / "phenosieve" / part).rglob("*.py")]
    imported = {
        name
        for path in engine
        for node in ast.walk(ast.parse(path.read_text()))
        for name in _names(node)
        if name.partition(".")[0] not in sys.stdlib_module_names
    }

    def is_there(name):
        return any(any(layer.glob(name.replace(".", "/") + "*")) for layer in layers)

    assert "onnxruntime" in imported
    assert sorted(name for name in imported if not is_there(name)) == []


def _names(node):
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    return [node.module] if isinstance(node, ast.ImportFrom) else []
