PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test lint generated

run: .venv/.run
	$(BIN)/digitlens $(ARGS)

test: .venv/.test
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/.test node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npx biome ci --error-on-warnings .
	npx tsc
	node tools/browser-floor.js

generated: .venv/.test
	$(BIN)/python -m tools.generate

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.test: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/.run

node_modules: package.json
	npm install --no-audit --no-fund
	touch $@
