PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-lowest lint benchmark requirements

run: .venv/.app
	$(BIN)/streamlit run app.py

test: .venv/.dev
	$(BIN)/pytest -n auto --dist loadfile

test-lowest: .venv/.dev
	$(BIN)/uv venv -q --clear .venv/lowest
	$(BIN)/uv pip compile -q --resolution lowest-direct pyproject.toml -o .venv/lowest/pins.txt
	$(BIN)/uv pip install -q -p .venv/lowest/bin/python -c .venv/lowest/pins.txt -e ".[dev]"
	$(BIN)/uv pip install -q -p .venv/lowest/bin/python --no-deps -r requirements-references.txt
	.venv/lowest/bin/pytest -n auto --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/.dev
	$(BIN)/python -m benchmarks $(ONLY)

requirements: .venv/.dev
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml -o requirements.txt
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --extra dev -c requirements.txt -o requirements-dev.txt

.venv/.app: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -r requirements.txt
	$(BIN)/python -m pip install -q --no-deps -e .
	touch $@

.venv/.dev: .venv/.app requirements-dev.txt requirements-references.txt
	$(BIN)/python -m pip install -q -r requirements-dev.txt
	$(BIN)/python -m pip install -q --no-deps -r requirements-references.txt
	touch $@
