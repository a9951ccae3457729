PYTHON ?= python3
BIN := .venv/bin
# pip leaves an editable install uncompiled, which slows every command where Python may not write bytecode.
COMPILE := $(BIN)/python -m compileall -q footy flows dashboard
# One more than the cores, since some tests wait.
WORKERS ?= $(shell $(PYTHON) -c 'import os; print(min(os.cpu_count() + 1, 4))')
# glibc then keeps freed memory, where each opening of a store would ask the system for it again.
TEST_ENV := OPENBLAS_NUM_THREADS=1 MALLOC_TOP_PAD_=67108864 MALLOC_MMAP_THRESHOLD_=33554432

.PHONY: demo serve test lint bench

demo: .venv/.installed
	$(BIN)/footy serve --demo $(ARGS)

serve: .venv/.installed
	$(BIN)/footy serve $(ARGS)

test: .venv/.installed-dev
	$(TEST_ENV) $(BIN)/python -m pytest -n $(WORKERS) --dist loadfile $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

bench: .venv/.installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("footy needs Python 3.11 or later. Name one, as in: make demo PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	@echo "Installing footy into .venv. This takes a minute or two."
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@$(COMPILE)
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	@echo "Installing footy and its test tools into .venv. This takes a minute or two."
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev,dask]'
	@$(COMPILE)
	@touch $@ .venv/.installed
