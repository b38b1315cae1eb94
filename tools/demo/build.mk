# `make demo` shows the gate catching a rise in fixtures/demo, on LiteSVM.
DEMO ?= $(BUILD)/demo

.PHONY: demo
demo: sbf-tools
	@PATH="$(abspath $(BIN)):$$PATH" PACKAGES="$(CURDIR)/$(EXECUTOR)/node_modules" \
	    SBF_COMPILE="$(SBF_CC) $(SBF_FLAGS)" SBF_LINK="$(PYTHON) $(CURDIR)/tools/sbf/link.py" \
	    tools/demo/demo.sh $(DEMO)
