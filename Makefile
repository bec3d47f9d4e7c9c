PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-windows test-lowest lint tree wheel benchmark

demo: .venv/installed
	$(BIN)/kanrengo analyze examples/news.txt
	$(BIN)/python examples/demo.py

# Tests that need Java, Maven or Chromium say so and are skipped where those are missing. In CI they fail.
test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadfile

test-windows: .venv/installed-dev
	.ci/test-windows.sh $(BIN) $(ARGS)

# The oldest release of each dependency that pyproject.toml allows.
test-lowest: | $(BIN)/uv
	$(BIN)/uv venv -q --clear -p $(BIN)/python build/lowest
	$(BIN)/uv pip install -q -p build/lowest/bin/python --resolution lowest-direct -e ".[dev]"
	.ci/spacy-model.sh build/lowest/bin/python
	build/lowest/bin/pytest $(or $(ARGS),-n 2 --dist loadfile)

lint: .venv/installed-dev tree
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p kanrengo
	PYTHONPATH=build/tree $(BIN)/lint-imports

wheel: .venv/installed
	.ci/check-wheel.sh $(BIN)

benchmark: .venv/installed-dev build/peer/bin/wikipedia2vec
	$(BIN)/uv pip install -q -p $(BIN)/python yake-rust
	$(BIN)/python -m compileall -q api cli compose cypher engine loaders
	$(BIN)/python benchmarks/run.py $(DATA) $(ARGS) --wikipedia2vec build/peer/bin/wikipedia2vec

build/peer/bin/wikipedia2vec: | $(BIN)/uv
	$(BIN)/uv venv -q --clear -p $(BIN)/python build/peer
	$(BIN)/uv pip install -q -p build/peer/bin/python wikipedia2vec==2.0.0

# mypy and import-linter read the package as it is installed, so the folders are linked into that shape.
tree:
	@mkdir -p build/tree/kanrengo
	@find build/tree/kanrengo -maxdepth 1 -type l ! -exec test -e {} \; -delete
	@for path in api/* cli compose cypher engine loaders; do ln -sfn ../../../$$path build/tree/kanrengo/; done

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q --disable-pip-version-check uv

.venv/installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install -q -p $(BIN)/python -e .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install -q -p $(BIN)/python -e ".[dev]"
	.ci/spacy-model.sh $(BIN)/python
	@touch $@ .venv/installed
