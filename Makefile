PYTHON ?= python3
HOST ?= 127.0.0.1
PORT ?= 8000
BIN := .venv/bin
PYTEST := $(BIN)/pytest -q -n 2
# Tests start many servers, and each would otherwise compile the project again.
unexport PYTHONDONTWRITEBYTECODE
DIST ?= dist
# Some pinned versions have no wheel for Intel Macs or an older macOS, so a Mac gets the newest that need no compiler.
# http-ece has no wheel at all, and is plain Python.
ifeq ($(shell uname),Darwin)
VERSIONS := --only-binary=:all: --no-binary=http-ece
else
VERSIONS := -c constraints.txt
endif
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
NODE_BIN := $(CURDIR)/tests/node/node_modules/.bin

.PHONY: run test test-all bench lint lint-js messages sdk

run: .venv/installed
	$(BIN)/shutthebox serve --demo --host $(HOST) --port $(PORT)

test: .venv/installed-dev
	env -u DATABASE_URL $(PYTEST) -m "not services and not slow"

test-all: test tests/node/node_modules
	env -u DATABASE_URL $(PYTEST) -m "slow and not services"
	$(BIN)/python -m tests.support.postgres $(PYTEST)

bench: .venv/installed-dev benchmarks/node/node_modules
	$(BIN)/pip install -q $(VERSIONS) -e '.[bench]'
	$(BIN)/python -m benchmarks $(PARTS)

lint: .venv/installed-dev lint-js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

# The web client is checked against types that are made from the OpenAPI document.
lint-js: .venv/installed tests/node/node_modules
	$(NODE_BIN)/biome check --error-on-warnings
	$(BIN)/python manage.py spectacular --urlconf config.api_urls | $(NODE_BIN)/openapi-typescript > games/static/sdk/schema.d.ts
	$(NODE_BIN)/tsc -p jsconfig.json

messages: .venv/installed
	$(BIN)/python manage.py extract_messages
	for po in config/locale/*/LC_MESSAGES/django.po; do msgfmt --check-format -o $${po%.po}.mo $$po || exit 1; done

# The types are made in a copy, from the OpenAPI document, and the library is checked against them.
sdk: COPY = $(DIST)/sdk-build
sdk: .venv/installed tests/node/node_modules
	rm -rf "$(COPY)" && mkdir -p "$(DIST)" && cp -R games/static/sdk "$(COPY)"
	STB_DATA_DIR="$(COPY)/.data" $(BIN)/python manage.py spectacular --urlconf config.api_urls --file "$(COPY)/openapi.yaml"
	cd "$(COPY)" && "$(NODE_BIN)/openapi-typescript" openapi.yaml -o schema.d.ts
	cd "$(COPY)" && "$(NODE_BIN)/tsc" --allowJs --checkJs --strict --module nodenext --target es2020 --typeRoots . \
		--declaration --emitDeclarationOnly index.js
	cd "$(COPY)" && npm pack --loglevel error --pack-destination ..
	rm -rf "$(COPY)"

# The python3 that comes with a Mac is too old, and an environment that it made is of no use.
.venv/installed: pyproject.toml constraints.txt
	@test -x $(BIN)/pip && $(BIN)/python $(NEW_ENOUGH) || { \
		$(PYTHON) $(NEW_ENOUGH) || { echo "This needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.13"; exit 1; }; \
		$(PYTHON) -m venv --clear .venv; }
	$(BIN)/pip install -q $(VERSIONS) -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q $(VERSIONS) -e '.[dev]'
	touch $@

%/node_modules: %/package.json
	@command -v npm >/dev/null || { echo "This needs Node.js and the program npm, which is not installed."; exit 1; }
	cd $* && npm install
	touch $@
