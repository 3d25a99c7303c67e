"""What the emulator does not enforce."""

import json

import pytest

from infra.local_stack.tools import ROOT
from phenosieve.aws.stack import Stack
from phenosieve.pipeline.chunking import MOST_CHUNKS
from tests.support.cloud import template

RESOURCES = template()["Resources"]


def of_type(ending):
    return {name: resource for name, resource in RESOURCES.items() if resource["Type"].endswith(ending)}


def nested(value, key):
    """Every mapping that has this key, at any depth."""
    if isinstance(value, dict) and key in value:
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from nested(inner, key)


def tasks(machine):
    definition = json.loads((ROOT / RESOURCES[machine]["Properties"]["DefinitionUri"]).read_text())
    return list(nested(definition, "Resource"))


@pytest.mark.parametrize("machine", of_type("StateMachine"))
def test_a_workflow_may_invoke_exactly_its_own_functions_and_outwaits_them(machine):
    properties = RESOURCES[machine]["Properties"]
    [statement] = nested(properties["Policies"], "Action")
    called = set()
    for task in tasks(machine):
        name = properties["DefinitionSubstitutions"][task["Resource"][2:-1]]["Fn::GetAtt"][0]
        assert task["TimeoutSeconds"] > RESOURCES[name]["Properties"]["Timeout"]
        called.add(name)
    assert statement["Action"] == "lambda:InvokeFunction"
    assert {resource["Fn::GetAtt"][0] for resource in statement["Resource"]} == called


def test_every_stage_retries_alike_with_jitter_and_within_the_history_limit():
    first, *others = (task["Retry"] for task in tasks("Ranking"))
    assert all(retry == first for retry in others)
    assert all(retrier["JitterStrategy"] == "FULL" for retrier in first)
    events_a_chunk = 4 + 3 * (1 + sum(retrier["MaxAttempts"] for retrier in first))
    assert (MOST_CHUNKS + len(others) + 1) * events_a_chunk < 25_000


def test_nothing_is_allowed_by_wildcard():
    allowed = [statement for statement in nested(RESOURCES, "Effect") if statement["Effect"] == "Allow"]
    assert len(allowed) > 20
    assert not [
        statement for statement in allowed if "*" in str(statement["Action"]) or statement["Resource"] == "*"
    ]


@pytest.mark.parametrize("bucket", of_type("S3::Bucket"))
def test_buckets_are_private_versioned_encrypted_and_outlive_the_stack(bucket):
    properties = RESOURCES[bucket]["Properties"]
    assert RESOURCES[bucket]["DeletionPolicy"] == "Retain"
    assert properties["VersioningConfiguration"] == {"Status": "Enabled"}
    assert list(properties["PublicAccessBlockConfiguration"].values()) == [True] * 4
    assert list(nested(properties["BucketEncryption"], "SSEAlgorithm"))
    [denial] = nested(RESOURCES[f"{bucket}Policy"], "Effect")
    assert (denial["Effect"], denial["Condition"]) == ("Deny", {"Bool": {"aws:SecureTransport": "false"}})


def test_only_work_files_expire_unless_a_retention_is_set():
    rules = RESOURCES["Data"]["Properties"]["LifecycleConfiguration"]["Rules"]
    assert [rule["Prefix"] for rule in rules if "ExpirationInDays" in rule] == ["work/"]
    assert template()["Parameters"]["RetentionDays"]["Default"] == 0
    assert RESOURCES["Jobs"]["DeletionPolicy"] == "Retain"
    for table in of_type("DynamoDB::Table").values():
        assert table["Properties"]["PointInTimeRecoverySpecification"]["PointInTimeRecoveryEnabled"]


def test_a_replaced_drop_is_kept_for_the_whole_retention():
    rules = RESOURCES["Data"]["Properties"]["LifecycleConfiguration"]["Rules"]
    optional = {rule["Fn::If"][1]["Prefix"]: rule["Fn::If"][1] for rule in rules if "Fn::If" in rule}
    assert set(optional) == {"inbox/", "submitted/", "results/"}
    assert optional["inbox/"]["NoncurrentVersionExpiration"] == {"NoncurrentDays": {"Ref": "RetentionDays"}}


def test_nothing_runs_or_is_reserved_while_idle():
    assert not [
        key
        for key in ("Schedule", "ProvisionedConcurrencyConfig", "ProvisionedThroughput")
        if any(nested(RESOURCES, key))
    ]


def test_functions_and_outputs_have_every_setting():
    variables = template()["Globals"]["Function"]["Environment"]["Variables"]
    assert variables["ORT_DISABLE_TELEMETRY"] == "1"
    for field in Stack.model_fields:
        assert field.upper() in variables and field.title().replace("_", "") in template()["Outputs"]
