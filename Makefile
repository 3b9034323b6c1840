# Each target does its own set-up: a virtual environment, the install, and an OpenGL driver.

PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint driver

demo: .venv/.installed driver
	$(BIN)/python -m glarray demo

test: .venv/.installed-test driver
	$(BIN)/python -m pytest -n auto $(PYTEST_ARGS)

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

driver: .venv/.installed
	@$(BIN)/python -c 'import glarray, sys; sys.exit(not glarray.devices())' || \
	  { echo 'No usable OpenGL driver was found.'; scripts/apt-install.sh libegl1 libegl-mesa0 libgl1-mesa-dri; }

# Debian ships Python without the part of venv that installs pip.
$(BIN)/pip:
	@$(PYTHON) -c 'import ensurepip' || scripts/apt-install.sh python3-venv
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@ .venv/.installed
