PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run site test test-integration check bench docs

run: .venv/.run
	$(BIN)/statwright serve

# Needs npm. With GAME=my-game.toml, the site opens on that game's builder.
# TEMPLATES=yes publishes its NPC templates too.
site: .venv/.run
	$(BIN)/python site/build.py $(if $(GAME),--game "$(GAME)") $(if $(filter yes,$(TEMPLATES)),--with-templates)

# Many tests start a process, which is slow without bytecode.
test: .venv/.dev
	$(BIN)/python tests/chromium.py
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest -n auto --maxprocesses 8 --dist worksteal

# Needs npm, Caddy and Firefox on the path.
test-integration: .venv/.dev
	$(BIN)/python tests/chromium.py
	$(BIN)/pytest tests/integration

check: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev
	$(BIN)/python -m benchmarks

docs: .venv/.dev
	$(BIN)/python tests/generated.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[dev]'
	touch $@ .venv/.run
