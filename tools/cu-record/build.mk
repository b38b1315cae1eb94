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

# The suites that the tests record. Old versions are for `make test-all`.
test-deps: fixtures/suites/node/node_modules/.package-lock.json
test-all-deps: fixtures/suites/node-old/node_modules/.package-lock.json newer-node

# A Node later than Debian's, and the glibc that Anchor's own program needs.
NEWER_NODE := $(CACHE)/node-tools

.PHONY: newer-node
newer-node:
	@test -x "$(NEWER_NODE)/bin/node" || micromamba create -q -y -p "$(NEWER_NODE)" \
	    -c conda-forge --override-channels nodejs=24 sysroot_linux-64=2.39

fixtures/suites/node/node_modules/.package-lock.json: fixtures/suites/node/package-lock.json | build-packages
	cd $(<D) && $(NPM_CI)

# Its lock file lacks old LiteSVM builds for other systems, for which `npm ci` would refuse it.
fixtures/suites/node-old/node_modules/.package-lock.json: fixtures/suites/node-old/package-lock.json | build-packages
	cd $(<D) && npm install --no-save --ignore-scripts --no-audit --no-fund --loglevel=error

.PHONY: bench-record
bench-record: core | test-deps
	$(PYTHON) tests/speed/record.py $(BUILD)
