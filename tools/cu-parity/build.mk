# `make parity` runs one plan on each vault in vault/, on LiteSVM. PARITY_FLAGS go to cu-parity.
# The rules for sBPF programs are in tools/cu-lab/build.mk.
PARITY_OUT ?= $(BUILD)/parity
VAULT_SOURCE := fixtures/programs/vault
# The first is the reference.
VAULTS ?= stored search

.PHONY: parity parity-table

parity: sbf-tools
	@$(MAKE) -s --no-print-directory parity-table

# A wrong outcome is exit 3 for cu-ci, which still writes the report. cu-parity then judges it.
parity-table: $(VAULTS:%=$(BUILD)/sbf/$(VAULT_SOURCE)/%.so)
	mkdir -p $(PARITY_OUT)
	for name in $(VAULTS); do \
	    rm -f $(PARITY_OUT)/$$name.json; \
	    $(BUILD)/bin/cu-bench --fixtures $(VAULT_SOURCE)/plan.yaml \
	        --program vault=$(BUILD)/sbf/$(VAULT_SOURCE)/$$name.so > $(PARITY_OUT)/$$name.log || exit; \
	    $(BUILD)/bin/cu-ci run $(PARITY_OUT)/$$name.log --format json --quiet $(SBF_PROVENANCE) \
	        --provenance "bench_commit=$(SBF_COMMIT)" --provenance "profile=$(SBF_FLAGS)" \
	        --provenance "lockfile=cksum $$(cksum < $(EXECUTOR)/package-lock.json | cut -d ' ' -f 1)" \
	        --provenance features=none --provenance "command=make parity" \
	        > $(PARITY_OUT)/$$name.json || [ $$? = 3 ] || exit; done
	$(BUILD)/bin/cu-parity $(foreach name,$(VAULTS),$(name)=$(PARITY_OUT)/$(name).json \
	    --size $(name)=$(BUILD)/sbf/$(VAULT_SOURCE)/$(name).so) $(PARITY_FLAGS)
