import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from infra.local_stack.deployment import function_name
from infra.local_stack.emulator import eventually
from phenosieve.aws.clients import session
from phenosieve.aws.transfer import ApiError
from phenosieve.case.request import CaseRequest
from phenosieve.example import EXAMPLE_TERMS
from tests.support.cloud import small_vcf
from tests.support.deployed import deployed

JOBS = 50


def submit(cloud, case):
    """As a portal would: throttled for longer than the client waits, it tries again with the same key."""
    try:
        return cloud.client.submit(case, key=case.id)
    except ApiError as error:
        assert error.status == 429
        return None


def deliver(intake, key):
    """Lambda queues a throttled event and retries a failed one; the emulator does neither."""
    functions, event = session().create_client("lambda"), json.dumps({"detail": {"object": {"key": key}}})
    with suppress(functions.exceptions.TooManyRequestsException):
        return "FunctionError" not in functions.invoke(FunctionName=intake, Payload=event)
    return False


def test_fifty_jobs_at_once_each_get_their_own_result(starter37, tmp_path):
    """Half are dropped and half submitted, and most calls are throttled at first."""
    (tmp_path / "faults").mkdir()
    with deployed(starter37, tmp_path / "faults", SFN_WAIT_SCALE="0.25") as cloud:
        intake = function_name("Intake")
        session().create_client("lambda").put_function_concurrency(
            FunctionName=intake, ReservedConcurrentExecutions=4
        )

        def send(number):
            vcf = tmp_path / f"p{number}.vcf.gz"
            vcf.write_bytes(small_vcf(f"p{number}", number))
            case = CaseRequest(id=f"p{number}", hpo=EXAMPLE_TERMS[number % 3 :], vcf=[str(vcf)])
            if number % 2:
                cloud.drop(case.id, vcf.read_bytes(), hpo=case.hpo)
            else:
                eventually(lambda: submit(cloud, case), 1500)
            return case

        with ThreadPoolExecutor(JOBS) as pool:
            cases = {case.id: case for case in pool.map(send, range(JOBS))}
        for name in list(cases)[1::2]:
            eventually(partial(deliver, intake, f"inbox/{name}.json"))
            eventually(partial(deliver, intake, f"inbox/{name}.vcf.gz"))
        eventually(lambda: len({sent["job"] for sent in cloud.notifications.all()}) >= JOBS, 1500)
        jobs = list(cloud.client.jobs())
        assert sorted(job.case_id for job in jobs) == sorted(cases)
        results = [cloud.assert_ranked_as_locally(job.id, cases[job.case_id]) for job in jobs]
        assert len({tuple(gene.gene for gene in result.genes) for result in results}) == JOBS
        assert cloud.dead_letters.all() == []
