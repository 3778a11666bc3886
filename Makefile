PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/base
	$(BIN)/safelaunch console $(ARGS)

test: .venv/all
	$(BIN)/pytest $(ARGS)

lint: .venv/all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -e .
	touch $@

.venv/all: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -e ".[train,assist,dev]"
	touch $@ .venv/base
