PYTHON ?= python3
UV ?= $(or $(shell command -v uv),.uv/bin/uv)
BIN := .venv/bin
INSTALL := $(UV) pip install --quiet --python $(BIN)/python --constraint constraints.txt

.PHONY: demo test lint

demo: .venv/has-semplex
	$(BIN)/semplex demo $(ARGS)

test: .venv/has-test
	$(BIN)/pytest $(ARGS)

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Any Python can install uv. It is started outside this folder, where pyenv would insist on .python-version.
.uv/bin/uv:
	cd / && $(PYTHON) -m venv "$(CURDIR)/.uv"
	.uv/bin/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt uv

# uv finds the Python that .python-version names, or downloads it.
.venv/has-python: .python-version | $(filter .uv/bin/uv,$(UV))
	$(UV) venv --quiet --clear .venv
	@touch $@

.venv/has-semplex: pyproject.toml constraints.txt .venv/has-python
	$(INSTALL) --editable .
	@touch $@

# The extras of pyproject.toml
.venv/has-%: pyproject.toml constraints.txt .venv/has-python
	$(INSTALL) --editable '.[$*]'
	@touch $@
