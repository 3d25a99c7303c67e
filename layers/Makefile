# `sam build` calls the build- targets from a copy of this folder, but with this file where it is.
HERE := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))
PYTHON ?= python3

.PHONY: build-Dependencies build-Library pins
build-Dependencies:
	$(PYTHON) "$(HERE)build.py" dependencies "$(ARTIFACTS_DIR)"

build-Library:
	$(PYTHON) "$(HERE)build.py" library "$(ARTIFACTS_DIR)"

# For the oldest Python supported, so that the local stack can use the same pins on any host.
pins:
	../.venv/bin/uv pip compile requirements.in --python-version 3.11 --universal --generate-hashes \
		--no-header --no-annotate --quiet -o requirements.txt
