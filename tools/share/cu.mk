# Rules for GNU make that turn logs into cu-tools reports, and redo only the logs that changed.
#
#     CU_LOGS = $(wildcard logs/*.log)
#     include /usr/local/share/cu-tools/cu.mk
#
#     make -j cu-check              gates all of CU_LOGS as one run; fails with the verdict
#     make cu-save                  stores that run as the baseline
#     make cu-report.cu.html        draws that run
#     make logs/swap.cu.html        draws one log: logs/swap.log, .log.gz or .json
#
# The reports are NAME.cu.txt, .cu.md, .cu.json, .cu.xml, .cu.csv, .cu.html, .cu.svg and .cu.folded.
# A report is made whatever the verdict, since a failed run is the one that people read. Only
# cu-check gates. Set the variables before the include.

CU_LOGS ?=
# The name of the run over all of CU_LOGS.
CU_REPORT ?= cu-report
# With its trailing slash, when the programs are not on PATH.
CU_BIN ?=
CU_CONFIG ?= $(firstword $(wildcard cu-profiler.yaml cu-profiler.toml))
CU_BASELINE ?= $(wildcard .cu/baseline.json)
CU_TREE_FLAGS ?=
CU_BUDGET_FLAGS ?=
CU_BASELINE_FLAGS ?=
CU_DIAGNOSE_FLAGS ?=
CU_RENDER_FLAGS ?=

cu_users_goal := $(.DEFAULT_GOAL)
cu_config = $(if $(CU_CONFIG),--config $(CU_CONFIG))
cu_baseline = $(if $(CU_BASELINE),--baseline $(CU_BASELINE))
cu_shards = $(addsuffix .cu.ndjson,$(basename $(CU_LOGS:.gz=)))
cu_merged = $(CU_REPORT).cu.ndjson
cu_budget = $(CU_BIN)cu-budget $(cu_config) $(CU_BUDGET_FLAGS)
cu_judge = $(CU_BIN)cu-baseline $(cu_baseline) $(CU_BASELINE_FLAGS) $< \
    | $(CU_BIN)cu-diagnose $(CU_DIAGNOSE_FLAGS) | $(CU_BIN)cu-render $(CU_RENDER_FLAGS)

# Each recipe writes beside its target and then renames, so a target is whole or as it was. A
# filter passes a failure down the pipe, which therefore needs no pipefail.
cu_draft = mkdir -p $(@D); draft=$@.$$$$.tmp; trap 'rm -f "$$draft"' EXIT; trap 'exit 1' HUP INT TERM

cu_measure = $(cu_draft); $(CU_BIN)cu-parse $< | $(CU_BIN)cu-tree $(cu_config) $(CU_TREE_FLAGS) \
    | $(CU_BIN)cu-scope | $(cu_budget) > "$$draft" && mv -f "$$draft" $@

# cu-render writes its file whole with any verdict, and not at all after an error.
cu_draw = $(cu_draft); $(cu_judge) --format $(1) --output "$$draft" > /dev/null; code=$$?; \
    test -f "$$draft" || exit $$((code ? code : 1)); mv -f "$$draft" $@

.PHONY: cu-check cu-save cu-clean cu-always
.PRECIOUS: %.cu.ndjson

%.cu.ndjson: %.log $(CU_CONFIG)
	@$(cu_measure)
%.cu.ndjson: %.log.gz $(CU_CONFIG)
	@$(cu_measure)
%.cu.ndjson: %.json $(CU_CONFIG)
	@$(cu_measure)

# Merged every time, since no timestamp shows that a log has left the list.
$(cu_merged): $(cu_shards) cu-always
	$(if $(cu_shards),,$(error CU_LOGS names no log: set it before including cu.mk))
	@$(cu_draft); $(cu_budget) $(cu_shards) > "$$draft" && \
	    { cmp -s "$$draft" $@ || mv -f "$$draft" $@; }

define cu_report_rule
%.cu.$(1): %.cu.ndjson $$(CU_BASELINE)
	@$$(call cu_draw,$(2))
endef
$(eval $(call cu_report_rule,txt,table))
$(eval $(call cu_report_rule,md,markdown))
$(eval $(call cu_report_rule,json,json))
$(eval $(call cu_report_rule,xml,junit))
$(eval $(call cu_report_rule,csv,csv))
$(eval $(call cu_report_rule,html,html))
$(eval $(call cu_report_rule,svg,flamegraph))
$(eval $(call cu_report_rule,folded,folded))

cu-check: $(cu_merged)
	@$(cu_judge)

cu-save: $(cu_merged)
	@$(CU_BIN)cu-baseline save $(cu_baseline) $< > /dev/null

cu-clean:
	rm -f $(foreach stem,$(CU_REPORT) $(cu_shards:.cu.ndjson=),\
	    $(addprefix $(stem).cu.,ndjson txt md json xml csv html svg folded))

.DEFAULT_GOAL := $(cu_users_goal)
