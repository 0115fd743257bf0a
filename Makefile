BIN := .venv/bin
PACKAGES := app twin recordings core resources
PAGE := app/headset_page
INSTALL := $(BIN)/uv pip install --quiet --system-certs --python $(BIN)/python --constraint constraints.txt
# Every step but pytest keeps only one core busy.
MAKEFLAGS += --jobs=2
unexport PYTHONDONTWRITEBYTECODE

MARKERS := not slow

.PHONY: run test test-all pytest lint lint-page page setup lock

run: setup
	$(BIN)/pliant

test: lint pytest

test-all: MARKERS :=
test-all: test

pytest: .venv/training-kernels .venv/unitree
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal -m "$(MARKERS)"

lint: .venv/development lint-page
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-page: $(PAGE)/node_modules/.package-lock.json
	npm --prefix $(PAGE) --silent run lint

# The built page is committed, so that installing Pliant needs no Node.js.
page: $(PAGE)/node_modules/.package-lock.json
	npm --prefix $(PAGE) --silent run build

$(PAGE)/node_modules/.package-lock.json: $(PAGE)/package-lock.json
	npm --prefix $(PAGE) --silent ci --ignore-scripts

setup: .venv/kernels .venv/bytecode .venv/libraries

# Resolves every library to its latest release.
lock: .venv/created
	$(BIN)/uv pip compile --quiet --system-certs --python $(BIN)/python --all-extras --upgrade \
		--no-header --no-annotate pyproject.toml --output-file constraints.txt
	npm --prefix $(PAGE) update --ignore-scripts

.venv/created: .python-version
	@python=$$(scripts/find-python) && "$$python" -m venv --clear .venv
	@$(BIN)/pip install --quiet --constraint constraints.txt uv
	@touch $@

.venv/installed: pyproject.toml constraints.txt .venv/created
	$(INSTALL) --editable .
	@touch $@

.venv/development: .venv/installed
	$(INSTALL) --editable '.[train,dev]'
	@touch $@

.venv/libraries: scripts/system-libraries .venv/created
	scripts/system-libraries
	@touch $@

# It follows .venv/libraries, since only one apt-get can run at a time.
.venv/unitree: .venv/development .venv/libraries
	$(BIN)/pliant install unitree
	@touch $@

# The hot loops are compiled here, once, so that no first start waits for it and no two tests do it at once.
# $(1) is a command that needs them.
define compile
	$(BIN)/pliant --workspace $@-scratch $(1) >/dev/null 2>$@.log || { cat $@.log; exit 1; }
	@rm -rf $@-scratch $@.log
	@touch $@
endef

.venv/kernels: .venv/installed
	$(call compile,run --lockstep --duration 0.1)

.venv/reference-kernels: .venv/development
	$(call compile,robot check h1_2)

.venv/training-kernels: .venv/kernels .venv/reference-kernels
	$(call compile,train --policy resources/pliant_resources/policies/h1_2 --stage 1 --samples 1 --threads 1 --rollouts 1)

# What pip would do, but beside the other steps and without the libraries' own tests.
.venv/bytecode: .venv/installed
	-$(BIN)/python -W ignore -m compileall -qq -x '/(tests?|testing|plotly|torch|triton|sympy)/' $(PACKAGES) .venv/lib
	@touch $@
