"""Runs in each of the emulator's handler processes, before the handler, which knows nothing of it.

It hides this machine's packages, so that only the layers can be imported; records what each invocation
uses; and injects faults. Each file in $FAULTS is one, used up at a function's next S3 call of a kind.
"""

import importlib
import json
import os
import re
import signal
import sys
import time
from collections import Counter
from pathlib import Path

_import_module = importlib.import_module
_requests = []


def _function():
    return os.environ["AWS_LAMBDA_FUNCTION_NAME"].split("-")[1]


def _strike(model, params, **_):
    for path in sorted(Path(os.environ["FAULTS"]).glob("*.armed")):
        struck = path.with_suffix(".struck")
        try:
            fault = json.loads(path.read_text())
            if (fault["function"], fault["call"]) != (_function(), model.name) or fault["key"] not in params[
                "Key"
            ]:
                continue
            path.rename(struck)
        except FileNotFoundError:  # another worker took it
            continue
        if fault["action"] == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        if fault["action"] == "raise":
            raise RuntimeError(fault["message"])
        while struck.exists():
            time.sleep(0.1)
        return


def _note_request(event_name, parsed, http_response, **_):
    is_input = "versionId=" in http_response.url  # opened to its end, but read only in part
    name = event_name.partition(".")[2]
    _requests.append((name, parsed.get("ContentLength", 0) if name == "s3.GetObject" and not is_input else 0))


def _peak_mb():
    status = Path("/proc/self/status")  # getrusage would report the emulator's peak, from before the exec
    return int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) // 1024 if status.exists() else 0


def _measured(handle):
    spent = [0.0]

    def measured(event, context):
        reply = None
        try:
            return (reply := handle(event, context))
        finally:
            spent.append(time.process_time())
            usage = {
                "function": _function(),
                "is_cold": len(spent) == 2,
                "cpu_seconds": round(spent[-1] - spent[-2], 3),
                "peak_mb": _peak_mb(),
                "payload_bytes": max(len(json.dumps(event)), len(json.dumps(reply))),
                "requests": Counter(name for name, _ in _requests),
                "fetched_bytes": sum(size for _, size in _requests),
            }
            _requests.clear()
            with Path(os.environ["USAGE"]).open("a") as log:
                log.write(json.dumps(usage) + "\n")

    return measured


def _import_handler(name, package=None):
    module = _import_module(name, package)
    if name == "handler":
        hooks = _import_module("phenosieve.aws.clients").session()
        hooks.register("before-parameter-build.s3", _strike)
        hooks.register("after-call", _note_request)
        module.handle = _measured(module.handle)
    return module


if "AWS_LAMBDA_FUNCTION_NAME" in os.environ:
    sys.path[:] = [path for path in sys.path if path.startswith(sys.base_prefix) and "-packages" not in path]
    importlib.import_module = _import_handler
