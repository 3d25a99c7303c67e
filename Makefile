PYTHON ?= python3
BIN := .venv/bin
PINNED := --quiet --constraint requirements/pins.txt
PIP := $(BIN)/python -m pip install --disable-pip-version-check $(PINNED)
# An editable install has no bytecode, and Python may be set not to write any.
COMPILE := $(BIN)/python -m compileall -q shared

ASSEMBLY ?= GRCh38
HPO ?= 2026-06-06
OUT ?= build/bundles/$(ASSEMBLY)

.PHONY: demo demo-cloud test test-browser test-load test-pheval test-wheel lint bundle bench schema starter pins

demo: .venv/.runtime
	$(BIN)/phenosieve demo --out out/demo

demo-cloud: .venv/.dev
	$(BIN)/python -m infra.demo_cloud

test: .venv/.dev
	$(BIN)/pytest

test-browser: .venv/.dev
	$(BIN)/pytest tests/browser

test-load: .venv/.dev
	$(BIN)/pytest tests/load

# PhEval's own pins would change ours, so it gets an environment to itself.
test-pheval:
	$(PYTHON) -m venv .venv-pheval
	.venv-pheval/bin/pip install --quiet --editable '.[pheval]' pytest
	.venv-pheval/bin/pytest tests/pheval

test-wheel: .venv/.dev
	$(BIN)/pytest tests/install

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/cfn-lint template.yaml

bundle: .venv/.build
	$(BIN)/phenosieve bundle build infra/manifests/shared-data.toml \
		--assembly $(ASSEMBLY) --set hpo=$(HPO) --out "$(OUT)"
	$(BIN)/phenosieve train --bundle "$(OUT)"

bench: .venv/.dev
	$(COMPILE)
	$(BIN)/python -m tests.benchmarks

schema: .venv/.runtime
	$(BIN)/python -c 'import json, phenosieve; print(json.dumps(phenosieve.Result.model_json_schema(), indent=1))' \
		> docs/result.schema.json

starter: .venv/.runtime
	$(BIN)/python infra/manifests/cut_starter.py

pins: .venv/.dev
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--extra build pyproject.toml requirements/dev.in --output-file requirements/pins.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml requirements/pins.txt | $(BIN)/python
	$(PIP) --editable .
	$(COMPILE)
	@touch $@

.venv/.build: pyproject.toml requirements/pins.txt | $(BIN)/python
	$(PIP) --editable '.[build]'
	$(COMPILE)
	@touch .venv/.runtime $@

.venv/.dev: pyproject.toml requirements/pins.txt requirements/dev.in | $(BIN)/python
	$(PIP) uv
	$(BIN)/uv pip install --python .venv --compile-bytecode $(PINNED) --editable '.[build]' --requirement requirements/dev.in
	$(COMPILE)
	@touch .venv/.runtime .venv/.build $@
