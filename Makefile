PYTHON ?= python3
BIN := .venv/bin
# Two tests at a time, each on one thread: thread pools that share cores only wait for each other.
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 OPENCV_FOR_THREADS_NUM=1
PYTEST := $(ONE_THREAD) $(BIN)/pytest -n 2 --dist worksteal
QUICK := -m "not slow" --ignore tests/e2e --ignore tests/models/export --ignore tests/models/training

.PHONY: run quick test lowest lint

run: .venv/base
	$(BIN)/safelaunch console $(ARGS)

quick: .venv/all
	$(PYTEST) $(QUICK) $(ARGS)

test: .venv/all
	$(PYTEST) $(ARGS)

# The quick tests, on the oldest release of each package that pyproject.toml allows.
lowest: .venv/all
	$(BIN)/uv venv -q --allow-existing .venv/lowest
	$(BIN)/uv pip install -q -p .venv/lowest --resolution lowest-direct --only-binary :all: --no-binary sdnotify -r pyproject.toml
	$(BIN)/uv pip install -q -p .venv/lowest --no-deps -e .
	$(BIN)/uv pip install -q -p .venv/lowest hypothesis pytest pytest-xdist
	$(ONE_THREAD) .venv/lowest/bin/pytest -n 2 $(QUICK)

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
