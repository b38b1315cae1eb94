EXECUTOR := tools/cu-bench/executor
EXECUTOR_PACKAGES := $(EXECUTOR)/node_modules/.package-lock.json
NPM_CI := npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

deps:: $(EXECUTOR_PACKAGES)

# The first step, because npm itself may be among what is missing.
$(EXECUTOR_PACKAGES): $(EXECUTOR)/package-lock.json
	.ci/install-packages build
	cd $(EXECUTOR) && $(NPM_CI)
