PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv

.PHONY: install demo test lint bench lock

install: .venv/.installed

$(UV):
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv

# Only what running needs, at the lock's versions.
.venv/.runnable: requirements.lock pyproject.toml | $(UV)
	$(UV) pip install --quiet --python $(BIN)/python --compile-bytecode --constraint requirements.lock -e .
	$(BIN)/python -m compileall -q src
	$(BIN)/python -c "from gotgan.app import App; from gotgan.app.retirement import planner; planner(App()).warm_up()"
	touch $@

# With that, the servers' clients and the development tools.
.venv/.installed: .venv/.runnable
	$(UV) pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements.lock
	touch $@

demo: .venv/.runnable
	$(BIN)/gotgan advise --example

test: install
	$(BIN)/pytest -n auto --dist loadfile -q $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install
	$(BIN)/python -m benchmarks $(ARGS)

# uv.lock would record download addresses; this file holds pinned versions only.
lock: | $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.11 --all-extras --group dev --no-header --no-annotate \
		pyproject.toml -o requirements.lock
