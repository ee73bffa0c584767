# Every target makes its own environment in .venv, from the versions in constraints.txt.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
# Some pinned versions have no wheels for the newest Python or for Intel Macs. There, pip chooses others.
WITH_WHEELS = python_version < "3.15" and (sys_platform != "darwin" or platform_machine == "arm64")

.PHONY: workbench report test slow referee lint findings figure installs lowest fuzz release-files constraints clean

report: $(VENV)/.has-run
	$(BIN)/sim7c report --out out/report.html --export out/report

# It reads and writes your own curses in the folder my-curses.
workbench: $(VENV)/.has-run
	@mkdir -p my-curses
	@$(BIN)/sim7c workbench --folder my-curses $(OPTIONS)

test: $(VENV)/.has-test
	PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest -q -rfEs -n auto --maxprocesses 4 --dist worksteal -m "not slow"

slow: $(VENV)/.has-test
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 -m slow

# 100,000 games with bounds checking on; see CONTRIBUTING.md.
referee: $(VENV)/.has-test
	$(BIN)/python -m tests.support.referee

lint: $(VENV)/.has-test $(VENV)/.has-lint
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy

# Install the last commit as a wheel, from git and with uv, and use it outside the checkout. It needs Chromium.
installs: $(VENV)/.has-test
	$(BIN)/python -m tests.project.installs

# Run the main commands with the lowest versions that pyproject.toml allows.
lowest:
	$(PYTHON) -m tests.project.lowest

# A minute for each reader and parser.
fuzz: $(VENV)/.has-fuzz
	for target in phrase played_phrase override scenario values position cards route workbook ods; do \
		$(BIN)/python -m tests.project.fuzzing $$target || exit; \
	done

# Renew the tables of docs/findings.md.
findings: $(VENV)/.has-run
	$(BIN)/python -m experiments --write modes players house-rules curses orders card-prices tuning

# Renew the README's figure. With as many games as `sim7c run` plays, it shows the same win rates as that command.
figure: $(VENV)/.has-run
	$(BIN)/sim7c report --games 10000 --out out/report.html --export out/report
	cp out/report/survival.png docs/survival.png

# Before a release, add a file of every stored format, and the newly documented names, to tests/released.
release-files: $(VENV)/.has-test
	$(BIN)/python -m tests.project.release_files

# Pin the newest versions that pyproject.toml allows.
constraints:
	$(PYTHON) -m venv --clear build/pins
	build/pins/bin/python -m pip install -q -e ".[test,lint,bench]"
	build/pins/bin/python -m pip freeze --all --exclude pip --exclude-editable \
		| sed -E '/^(contourpy|llvmlite|numba|numpy|scipy)==/s/$$/; $(WITH_WHEELS)/' > constraints.txt

clean:
	rm -rf $(VENV) build out

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "sim7c needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-run: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/python -m pip install -q --disable-pip-version-check -c constraints.txt -e .
	@touch $@

$(VENV)/.has-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/python -m pip install -q --disable-pip-version-check -c constraints.txt -e ".[$*]"
	@touch $@
