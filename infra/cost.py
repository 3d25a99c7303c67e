"""What a case costs on AWS: `python -m infra.cost` prices the use recorded in usage.json."""

from collections import Counter
from pathlib import Path

from pydantic import TypeAdapter

from phenosieve.schema import Record

USAGE_FILE = Path(__file__).with_name("usage.json")

# List prices in us-east-1, in dollars, with no free tier.
GB_SECOND = 0.0000133334  # arm64
EXTRA_DISK_GB_SECOND = 0.0000000309
INVOCATION = 0.20 / 1e6
TRANSITION = 0.025 / 1e3
LOG_LINES = 0.50 / 1e6  # 1 kB an invocation
S3_READ, S3_WRITE, S3_EVENT = 0.0004 / 1e3, 0.005 / 1e3, 1 / 1e6
TABLE_READ, TABLE_WRITE = 0.125 / 1e6, 0.625 / 1e6
# A request's price, where DynamoDB's units are rounded up for the largest items and both indexes.
REQUESTS = {
    "s3.GetObject": S3_READ,
    "s3.HeadObject": S3_READ,
    "s3.PutObject": S3_WRITE + S3_EVENT,
    "s3.ListObjectVersions": S3_WRITE,
    "s3.ListMultipartUploads": S3_WRITE,
    "s3.DeleteObjects": 50 * S3_EVENT,
    "dynamodb.GetItem": TABLE_READ,
    "dynamodb.BatchGetItem": 100 * TABLE_READ,
    "dynamodb.UpdateItem": 5 * TABLE_WRITE,
    "dynamodb.TransactWriteItems": 24 * TABLE_WRITE,
    "sfn.StartExecution": 0.0,  # in the transitions
    "sns.Publish": 0.50 / 1e6,
    "eventbridge.PutEvents": 1 / 1e6,
}

# The emulator cannot time AWS, so a call's duration is built from what it did, on these cautious terms.
SLOWER_CORE = 2
SECONDS_A_REQUEST = 0.03  # as if none ran in parallel
BYTES_A_SECOND = 50e6
ONE_CORE_MB, FREE_DISK_MB = 1769, 512


class Call(Record):
    function: str
    memory_mb: int
    disk_mb: int
    cpu_seconds: float
    peak_mb: int
    requests: dict[str, int]
    fetched_bytes: int

    @property
    def seconds(self) -> float:
        computing = self.cpu_seconds * SLOWER_CORE * max(ONE_CORE_MB / self.memory_mb, 1)
        return (
            computing + sum(self.requests.values()) * SECONDS_A_REQUEST + self.fetched_bytes / BYTES_A_SECOND
        )

    @property
    def compute_price(self) -> float:
        a_second = self.memory_mb * GB_SECOND + (self.disk_mb - FREE_DISK_MB) * EXTRA_DISK_GB_SECOND
        return self.seconds * a_second / 1024 + INVOCATION + LOG_LINES

    @property
    def request_price(self) -> float:
        return sum(REQUESTS[name] * count for name, count in self.requests.items())


class Run(Record):
    name: str
    is_cold: bool
    input_bytes: int
    transitions: int
    calls: list[Call]

    def prices(self) -> dict[str, float]:
        return {
            "Lambda": sum(call.compute_price for call in self.calls),
            "Requests": sum(call.request_price for call in self.calls),
            "Step Functions": self.transitions * TRANSITION,
        }

    def all_cold(self) -> "Run":
        """Every call as dear as its function's dearest."""
        dearest = {call.function: call for call in sorted(self.calls, key=lambda call: call.seconds)}
        return self.model_copy(update={"calls": [dearest[call.function] for call in self.calls]})


RUNS = TypeAdapter(list[Run])


def main() -> None:
    for run in RUNS.validate_json(USAGE_FILE.read_bytes()):
        prices = (run.all_cold() if run.is_cold else run).prices()
        parts = ", ".join(f"{part} ${price:.5f}" for part, price in prices.items())
        print(f"{run.name}, {run.input_bytes / 1e6:,.0f} MB: ${sum(prices.values()):.4f} ({parts})")
        for function, count in Counter(call.function for call in run.calls).items():
            calls = [call for call in run.calls if call.function == function]
            longest, peak = max(calls, key=lambda call: call.seconds), max(call.peak_mb for call in calls)
            print(
                f"  {function:10} {count:3} calls, {peak:4} MB; the longest has {longest.cpu_seconds:5.2f} s"
                f" of CPU and {sum(longest.requests.values()):3} requests: {longest.seconds:4.1f} s"
            )


if __name__ == "__main__":
    main()
