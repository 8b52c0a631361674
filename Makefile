PYTHON ?= python3
VENV ?= .venv

PREPARE = "$(PYTHON)" deploy/prepare.py "$(VENV)"
IN_VENV = "$(VENV)/bin/python" -m
PIN = $(IN_VENV) uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--no-header --no-annotate

.PHONY: help run demo test quick soak bench lint pins types
.NOTPARALLEL:

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-6s %s\n", $$1, $$2 }' Makefile
	@echo 'PYTHON= and VENV= choose the interpreter and its environment; ARGS= adds arguments.'

run: ## Serve the ledger on port 8000
	@$(PREPARE) run
	@exec "$(VENV)/bin/chan-ledger" serve $(ARGS)

demo: ## Serve a ledger of its own, with simulated tables playing into it
	@$(PREPARE) run
	@exec "$(VENV)/bin/chan-ledger" demo $(ARGS)

# Many tests wait for a timeout or a process, so a third worker helps even on two cores. They start
# hundreds of processes, which PYTHONDONTWRITEBYTECODE would make compile the source each time.
test: ## Run the tests
	@$(PREPARE) test
	@$(IN_VENV) compileall -q domain service
	$(IN_VENV) pytest -n 3 --dist worksteal $(ARGS)

quick: ## Run the tests that need no database or browser
	@$(PREPARE) test
	SIMULATION_REQUESTS=10000 $(IN_VENV) pytest --quick -n 2 --dist worksteal $(ARGS)

soak: ## Run the fault tests for 1,000 faults, and simulate ten million requests
	@$(PREPARE) test
	SOAK_FAULTS=1000 $(IN_VENV) pytest tests/faults tests/backup $(ARGS)
	SIMULATION_REQUESTS=10000000 $(IN_VENV) pytest -n auto tests/simulation/test_seeds.py

bench: ## Measure throughput and latency, beside the alternatives
	@$(PREPARE) bench
	$(IN_VENV) tests.bench $(ARGS)

lint: ## Check style, types and the direction of imports
	@$(PREPARE) lint
	$(IN_VENV) ruff check .
	$(IN_VENV) ruff format --check .
	$(IN_VENV) mypy --strict
	$(IN_VENV) mypy --strict deploy/prepare.py service/client/generate.py
	"$(VENV)/bin/lint-imports"

types: ## Write the Python client's types again, from the OpenAPI document
	@$(PREPARE) lint
	"$(VENV)/bin/python" service/client/generate.py

pins: ## Pin what pyproject.toml asks for (ARGS=--upgrade moves every pin to the newest)
	@$(PREPARE) pins
	$(PIN) $(ARGS) --extra test --extra lint -o deploy/requirements-dev.txt
	$(PIN) $(ARGS) -c deploy/requirements-dev.txt --extra bench -o deploy/requirements-bench.txt
	$(PIN) $(ARGS) -c deploy/requirements-dev.txt -o deploy/requirements.txt
