PYTHON ?= python3
BIN := .venv/bin
# Two tests at a time, each on one thread: thread pools that share cores only wait for each other.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 OPENCV_FOR_THREADS_NUM=1 \
	$(BIN)/pytest -n 2 --dist worksteal

.PHONY: run quick test lint

run: .venv/base
	$(BIN)/safelaunch console $(ARGS)

quick: .venv/all
	$(PYTEST) -m "not slow" --ignore tests/e2e $(ARGS)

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
