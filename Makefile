PYTHON ?= python3
VERSION := $(shell cat .python-version)
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)

.PHONY: book preview test test-site test-pages test-lite test-code test-install lint lock clean

# Sphinx warns about a page only as it reads it, so after a failed build it must read them all again.
book: .venv/.ready node_modules/.ready
	@if [ -e _build/.passed ]; then rm _build/.passed; else rm -rf _build/.doctrees; fi
	$(BIN)/jupyter-book build --warningiserror --keep-going .
	@touch _build/.passed

preview: book
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory _build/html 8000

# The site's build and the browser leave a core idle at times, so the other tests run beside them.
test: .venv/.ready node_modules/.ready
	$(BIN)/python -m compileall -q src
	$(MAKE) --jobs 3 test-site test-code

test-site: test-pages test-lite

# One process each: a second would spend more on starting its own browser than it saved.
test-pages: book
	$(BIN)/pytest --quiet tests/site

test-lite: book
	$(BIN)/pytest --quiet tests/lite

# In the order given: the long chapters first and the short solutions last, so no core waits.
# They give way to the site's build, for which the site's tests are waiting.
test-code: .venv/.ready node_modules/.ready
	$(BIN)/python -m tests.course.prepare_nbval _build/nbval
	nice -n 4 $(BIN)/pytest --quiet --numprocesses auto --dist loadfile --no-loadscope-reorder \
		--nbval-lax --nbval-current-env --ignore tests/site --ignore tests/lite \
		_build/nbval tests solutions

# Slow, and needs the package index: each line installs into an empty environment.
OLDEST_PYTHON ?= 3.11
NEWEST_PYTHON ?= $(VERSION)
INSTALLED := $(BIN)/pytest tests/install/test_installed.py
test-install: .venv/.ready
	INSTALL_PYTHON=$(OLDEST_PYTHON) INSTALL_FROM=wheel INSTALL_VERSIONS=lowest $(INSTALLED)
	INSTALL_PYTHON=$(OLDEST_PYTHON) INSTALL_FROM=clone INSTALL_VERSIONS=newest $(INSTALLED)
	INSTALL_PYTHON=$(NEWEST_PYTHON) INSTALL_FROM=git INSTALL_VERSIONS=newest $(INSTALLED)

lint: .venv/.ready
	ruff check .
	ruff format --check .
	mypy

# Without rfc3987-syntax, which nothing here needs, every import of nbformat takes a second less.
lock: .venv/.ready
	uv pip compile --quiet --universal --python-version $(VERSION) --all-extras --group dev \
		--no-emit-package rfc3987-syntax --no-header --no-annotate \
		pyproject.toml --output-file requirements.lock
	uv pip compile --quiet --python-version 3.14 --python-platform wasm32-pyemscripten_2026_0 \
		--only-binary :all: --generate-hashes --no-header --no-annotate \
		web/lite/requirements.in --output-file web/lite/requirements.lock

clean:
	rm -rf _build dist

.venv/bin/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock uv

.venv/.ready: requirements.lock pyproject.toml .python-version | .venv/bin/uv
	@$(BIN)/python -c 'import sys; sys.exit(sys.version_info < tuple(map(int, "$(VERSION)".split("."))))' || { \
		echo "This needs Python $(VERSION). Delete .venv, then add PYTHON=python$(VERSION)."; exit 1; }
	$(BIN)/uv pip install --quiet --python $(BIN)/python --no-deps --compile-bytecode -r requirements.lock
	$(BIN)/uv pip install --quiet --python $(BIN)/python --no-deps --no-build-isolation --editable .
	touch $@

node_modules/.ready: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
