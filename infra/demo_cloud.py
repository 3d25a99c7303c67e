"""`make demo-cloud`: drops the example exome in the local stack's inbox, and shows what comes back."""

import json

from infra.local_stack.deployment import STACK_NAME, local_stack, subscribed_queue, take_messages
from infra.local_stack.emulator import eventually
from infra.local_stack.tools import ROOT
from phenosieve.aws.client import Client
from phenosieve.aws.clients import s3
from phenosieve.aws.reference.publishing import publish_bundle
from phenosieve.bundle.locate import find_bundle
from phenosieve.cli.table import show_result
from phenosieve.example import EXAMPLE_TERMS, EXAMPLE_VCF

OUT = ROOT / "out" / "demo-cloud"


def main() -> None:
    print("Deploying template.yaml on a local emulator; the first run also builds the layers.", flush=True)
    bundle = find_bundle(None, "GRCh37")
    with local_stack({"InboxOwner": "root:"}) as local:
        bucket, queue = local.stack.data_bucket, subscribed_queue(local.stack.topic_arn, "demo")
        publish_bundle(local.stack, bundle)
        print(
            f"Published bundle {bundle.info.version}. Dropping the exome in s3://{bucket}/inbox/", flush=True
        )
        s3().put_object(Bucket=bucket, Key="inbox/example.vcf.gz", Body=EXAMPLE_VCF.read_bytes())
        s3().put_object(
            Bucket=bucket, Key="inbox/example.json", Body=json.dumps({"hpo": EXAMPLE_TERMS}).encode()
        )
        notification = eventually(lambda: take_messages(queue))[0]
        print(f"\nNotification:\n{json.dumps(notification, indent=2)}\n", flush=True)
        client = Client.of_stack(STACK_NAME)
        if error := client.job(notification["job"]).error:
            raise SystemExit(error.message)
        show_result(client.fetch(notification["job"], OUT), OUT, False)


if __name__ == "__main__":
    main()
