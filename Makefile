# Every target sets up what it needs in .venv. Only Python 3.11 or later is assumed, and Node for `lint`.
PYTHON ?= python3
BIN := .venv/bin
CRAWL := tests/webui/test_every_control.py

.PHONY: demo test crawl lint clean

demo: .venv/product
	$(BIN)/kings-corner demo $(ARGS)

# More workers than a small machine has cores, since the browser tests mostly wait.
test: .venv/tools
	$(BIN)/python -m pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder --ignore $(CRAWL) $(ARGS)

crawl: .venv/tools
	$(BIN)/python -m pytest $(CRAWL) $(ARGS)

lint: .venv/tools node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx tsc --checkJs
	npx oxlint --deny-warnings webui/static

clean:
	rm -rf .venv node_modules build dist

node_modules: package.json
	npm install --silent --no-package-lock --no-audit
	touch $@

.venv/product: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

# The camera tests run the real picamera2 over a stand-in for libcamera, so its dependencies are left out.
.venv/tools: .venv/product
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	$(BIN)/python -m pip install --quiet --no-deps picamera2
	touch $@
