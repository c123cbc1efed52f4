# Every target sets up what it needs in a local virtual environment.
PYTHON ?= python3
BIN := .venv/bin
PIP = -m pip install --quiet --disable-pip-version-check
# The default editable install adds an import hook, which doubles the time that Python takes to start.
EDITABLE = --config-settings editable_mode=compat --editable

.PHONY: verify test lint mutants bench clean

verify: .venv/base
	$(BIN)/puzzleproof verify
	$(BIN)/puzzleproof certify -o certificates
	$(BIN)/puzzleproof check certificates --installed --quiet

# Some tests only wait, so there is one worker more than there are cores.
test: .venv/dev
	$(BIN)/pytest --dist worksteal --numprocesses $$(($$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN) + 1))

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

mutants: .venv/base
	$(BIN)/puzzleproof verify --mutants

# A plain install, as users have.
bench:
	rm -rf build/lib
	$(PYTHON) -m venv build/bench-venv
	build/bench-venv/bin/python $(PIP) '.[bench]'
	build/bench-venv/bin/python -m benchmarks $(SECTIONS)

clean:
	rm -rf .venv build certificates *.egg-info

.venv/base: pyproject.toml Makefile
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=...")'
	$(PYTHON) -m venv .venv
	$(BIN)/python $(PIP) $(EDITABLE) .
	@touch $@

.venv/dev: .venv/base
	$(BIN)/python $(PIP) $(EDITABLE) '.[dev,cvc5]'
	@touch $@
