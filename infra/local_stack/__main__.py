"""Keeps a local stack running, for trying the commands against it: `python -m infra.local_stack`."""

import os
import shlex
import signal
from contextlib import suppress

from infra.local_stack.deployment import local_stack

with suppress(KeyboardInterrupt), local_stack({"InboxOwner": "root:"}) as local:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print("unset AWS_PROFILE AWS_SESSION_TOKEN")
    for name in (name for name in os.environ if name.startswith("AWS_")):
        print(f"export {name}={shlex.quote(os.environ[name])}")
    print("# Paste the above in another shell, then run: phenosieve bundle publish")
    print(f"# The inbox is s3://{local.stack.data_bucket}/inbox/. Ctrl-C stops it.", flush=True)
    signal.pause()
