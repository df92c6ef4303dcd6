# `make run` opens the demo and `make test` runs every check. Each first sets up all that it needs.

PYTHON ?= $(shell for name in python3 python3.11 python3.12 python3.13 python3.14; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
BIN = .venv/bin
PIP = -m pip install --disable-pip-version-check
SYSTEM = PYTHON="$(PYTHON)" sh packaging/system-packages.sh

.PHONY: run test lint bundle environment run-packages test-packages

run: .venv/installed
	$(BIN)/ect-gui --demo

test: test-packages lint .venv-readers/installed
	ECT_READERS_PYTHON="$(CURDIR)/.venv-readers/bin/python" $(BIN)/pytest

lint: .venv/installed-for-tests
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# A folder that runs without Python: dist/ect-labeller.
bundle: .venv/installed
	$(BIN)/python $(PIP) -e ".[bundle]"
	$(BIN)/pyinstaller --noconfirm packaging/ect-labeller.spec

run-packages:
	@$(SYSTEM) run

test-packages:
	@$(SYSTEM) test

# An empty environment, for whoever wants to put their own build of torch in first.
environment: $(BIN)/pip

$(BIN)/pip .venv-readers/bin/pip: | run-packages
	$(or $(PYTHON),$(error Python 3.11 or later is needed: install it, or name it with make PYTHON=PATH)) \
		-m venv $(@:/bin/pip=)

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/python $(PIP) -e .
	touch $@

.venv/installed-for-tests: pyproject.toml | $(BIN)/pip
	$(BIN)/python $(PIP) -e ".[test]"
	touch $@ .venv/installed

# Other tools' readers check our exports. One brings an OpenCV of its own, so they live apart.
.venv-readers/installed: tests/formats/readers-requirements.txt | .venv-readers/bin/pip
	.venv-readers/bin/python $(PIP) -r $<
	touch $@
