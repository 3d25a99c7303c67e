#!/bin/sh
# Checks the state machines against the States Language: cfn-lint and the emulator both accept a dangling Next.
set -eu
for definition in "$(dirname "$0")"/*.asl.json; do
    npx --yes asl-validator@4.0.0 --json-path "$definition" --no-arn-check
done
