EXECUTOR := tools/cu-bench/executor
EXECUTOR_PACKAGES := $(EXECUTOR)/node_modules/.package-lock.json
# Debian 12's npm 9 wants optional peers in the lock file, which later ones leave out.
NPM_CI := npm ci --legacy-peer-deps --ignore-scripts --no-audit --no-fund --loglevel=error

# cu-bench looks for ../share/cu-tools/executor, in the build folder as in an installation.
all: $(BUILD)/share/cu-tools/executor

$(BUILD)/share/cu-tools/executor:
	@mkdir -p $(@D)
	ln -sfn "$(CURDIR)/$(EXECUTOR)" $@

deps: $(EXECUTOR_PACKAGES)

# npm silently skips an optional package that asks for a later Node. LiteSVM's native ones ask for 20
# and run on Debian 12's 18, so the lock file leaves their `engines` out.
# npm may itself be among the packages that are missing.
$(EXECUTOR_PACKAGES): $(EXECUTOR)/package-lock.json | build-packages
	cd $(EXECUTOR) && $(NPM_CI)

.PHONY: install-executor
install:: install-executor

install-executor:
	install -d "$(SHARE)/cu-tools/executor"
	install -m 644 $(EXECUTOR)/*.js $(EXECUTOR)/*.json "$(SHARE)/cu-tools/executor"
