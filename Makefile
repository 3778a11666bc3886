PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
# Two tests at a time, each on one thread: thread pools that share cores only wait for each other.
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 OPENCV_FOR_THREADS_NUM=1
PYTEST := $(ONE_THREAD) $(BIN)/pytest -n 2 --dist worksteal
QUICK := -m "not slow" --ignore tests/e2e --ignore tests/models/export --ignore tests/models/training

.PHONY: run quick test lint

run: .venv/base
	$(BIN)/safelaunch console $(ARGS)

quick: .venv/all
	$(PYTEST) $(QUICK) $(ARGS)

test: .venv/all
	$(PYTEST) $(ARGS)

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
