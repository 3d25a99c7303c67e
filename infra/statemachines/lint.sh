#!/bin/sh
# Checks the state machines against the States Language: cfn-lint and the emulator both accept a dangling Next.
set -eu
for definition in "$(dirname "$0")"/*.asl.yaml; do
    npx --yes asl-validator@4.0.0 --yaml-path "$definition" --no-arn-check
done
