BIN := .venv/bin
CONDA := $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool) 2>/dev/null)))
READY := .venv/.ready
OUT ?= results

.PHONY: report test lint lab env bench figures

report: env
	$(BIN)/implicata causal --out $(OUT)/causal
	$(BIN)/implicata schema --out $(OUT)/schema
	@echo "Open $(OUT)/causal/report.html and $(OUT)/schema/report.html"

test: env
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: env
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lab: env
	$(BIN)/jupyter lab notebooks

# make bench REPORTS=folder INSTRUCTIONS=folder times your own corpora instead of the samples.
bench: CORPORA = --reports "$(REPORTS)" --instructions "$(INSTRUCTIONS)"
bench: env
	$(BIN)/python benchmarks/speed.py $(CORPORA)
	$(BIN)/python benchmarks/scale.py $(CORPORA)
	$(BIN)/python benchmarks/interfaces.py $(CORPORA)
	$(BIN)/python benchmarks/causal_speed.py "$(INSTRUCTIONS)"

figures: env
	$(BIN)/python figures/rebuild.py

env: $(READY)

$(READY): .python-version environment.yml pyproject.toml
ifneq ($(CONDA),)
	if [ -d .venv/conda-meta ]; then "$(CONDA)" env update --quiet $(if $(findstring mamba,$(notdir $(CONDA))),--yes) --prefix ./.venv --file environment.yml; \
	else "$(CONDA)" env create --quiet --yes --prefix ./.venv --file environment.yml; fi
else
	python$(shell cat .python-version) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[stanza,ask,dask,test]"
endif
	touch $@
