NODE_HOOK := tools/cu-record/node

# cu-record looks for ../share/cu-tools/node, in the build folder as in an installation.
$(BUILD)/bin/cu-record: | $(BUILD)/share/cu-tools/node

$(BUILD)/share/cu-tools/node:
	$(call step,LN) ln -sfn "$(CURDIR)/$(NODE_HOOK)" $@

.PHONY: install-node-hook
install:: install-node-hook

install-node-hook:
	install -d "$(SHARE)/cu-tools/node"
	install -m 644 $(NODE_HOOK)/*.cjs "$(SHARE)/cu-tools/node"
