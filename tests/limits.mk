# The client in tests/limits runs on the same LiteSVM as cu-bench.
test-deps: tests/limits/node_modules

tests/limits/node_modules: | $(EXECUTOR_PACKAGES)
	ln -sfn ../../$(EXECUTOR)/node_modules $@
