# Any Python from 3.14 on. It is looked for outside the project, where `.python-version` cannot
# make a version manager ask for one that is not installed.
PYTHON ?= $(shell cd / && for name in python3 python3.15 python3.14 python; do \
	$$name -c 'import sys; assert sys.version_info >= (3, 14); print(sys.executable)' \
	2>/dev/null && break; done)
VENV ?= .venv
BIN = $(VENV)/bin
CMD ?= git log -10
export CMD

.PHONY: run test lint bench fuzz python

run: $(VENV)/.installed
	@$(BIN)/lean-ctx -c "$$CMD"

# Tests start thousands of Pythons, and none should have to compile our source.
test: $(VENV)/.test
	$(BIN)/python -m compileall -q lean_ctx
	$(BIN)/python -m pytest -n 4 --dist worksteal $(TESTS)

lint: $(VENV)/.lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	for system in linux darwin win32; do $(BIN)/mypy --strict --platform $$system || exit 1; done

# From an installed wheel, as users run it: a checkout starts more slowly.
bench: $(VENV)/.test
	"$(BIN)/python" -m venv --clear .venv-bench
	.venv-bench/bin/python -m pip install --quiet . --group test
	.venv-bench/bin/python -I tests/bench $(BENCH)

# atheris has no build for Python 3.15 yet.
fuzz:
	python3.14 -m venv .venv-fuzz
	.venv-fuzz/bin/python -m pip install --quiet --editable . --group test atheris
	.venv-fuzz/bin/python -m tests.fuzz $(FUZZ)

python:
	@test -n "$(PYTHON)" || { echo "lean-ctx needs Python 3.14 or later on PATH" >&2; exit 1; }

$(VENV)/.installed: pyproject.toml | python
	test -x $(BIN)/python || "$(PYTHON)" -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable ".$(EXTRAS)"
	@touch $@

$(VENV)/.test $(VENV)/.lint: $(VENV)/.%: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --group $*
	@touch $@
