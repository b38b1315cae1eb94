# `make lab` measures the primitives of lab.c on LiteSVM. LAB_FLAGS go to cu-lab.
LAB_OUT ?= $(BUILD)/lab
LAB_SOURCE := fixtures/programs/lab

SBF_CC ?= clang
SBF_FLAGS := -target bpfel -mcpu=v2 -O2 -ffreestanding -fno-builtin -fno-jump-tables
SBF_LANGUAGE := -std=c11 -Iinclude -iquote $(LAB_SOURCE) -DCU_MARKERS=1
SBF_HEADERS := $(wildcard fixtures/programs/*/*.h) include/cu/marker.h
SBF_SOURCES := $(wildcard fixtures/programs/*/*.c fixtures/demo/*.c)
SBF_COMMIT = $$(git describe --always --dirty 2>/dev/null || echo unknown)
SBF_PROVENANCE = --provenance "commit=$(SBF_COMMIT)" \
    --provenance "toolchain=$$($(SBF_CC) --version | sed 1q), sBPF v0"

.PHONY: sbf-tools lab lab-table

# What a fresh clone lacks. The table is then made by a second make, which finds it all in place.
sbf-tools:
	@.ci/install-packages sbf >&2
	@$(MAKE) -s --no-print-directory $(EXECUTOR_PACKAGES) all >&2

lab: sbf-tools
	@$(MAKE) -s --no-print-directory lab-table

$(BUILD)/sbf/%.so: %.c $(SBF_HEADERS) tools/sbf/link.py tools/cu-lab/build.mk
	@mkdir -p $(@D)
	$(SBF_CC) $(SBF_LANGUAGE) $(SBF_FLAGS) $(WARNINGS) -c -o $(@:.so=.o) $<
	$(PYTHON) tools/sbf/link.py $(@:.so=.o) $@

lab-table: $(BUILD)/sbf/$(LAB_SOURCE)/lab.so
	mkdir -p $(LAB_OUT)
	for run in 1 2; do \
	    $(BUILD)/bin/cu-bench --fixtures $(LAB_SOURCE)/plan.yaml --program lab=$< \
	        > $(LAB_OUT)/run$$run.log || exit; done
	$(BUILD)/bin/cu-parse $(LAB_OUT)/run1.log $(LAB_OUT)/run2.log | $(BUILD)/bin/cu-tree | \
	    $(BUILD)/bin/cu-scope | $(BUILD)/bin/cu-lab --notes $(LAB_SOURCE)/notes.csv \
	    $(SBF_PROVENANCE) --provenance "command=make lab" $(LAB_FLAGS)

lint:: $(SBF_SOURCES:%=$(BUILD)/lint-sbf/%.ok)

$(BUILD)/lint-sbf/%.c.ok: %.c .clang-tidy $(SBF_HEADERS) | $(if $(filter lint,$(MAKECMDGOALS)),test-deps)
	@mkdir -p $(@D)
	clang $(SBF_LANGUAGE) $(SBF_FLAGS) $(WARNINGS) -Werror -fsyntax-only $<
	@clang-tidy --quiet --header-filter='fixtures/' $< -- $(SBF_LANGUAGE) $(SBF_FLAGS) > $@ 2>&1 || \
	    { cat $@; exit 1; }
