# What the tests of action.yml and of the recipes in docs/logs.md need.

# Debian has no actionlint. One on PATH will do; else conda-forge's goes into the user's cache.
ACTIONLINT_PREFIX := $(CACHE)/actionlint

.PHONY: actionlint

test-all-deps: actionlint

test-deps: tests/recipes/node_modules

actionlint:
	@command -v actionlint >/dev/null || test -x "$(ACTIONLINT_PREFIX)/bin/actionlint" || \
	    micromamba create -q -y -p "$(ACTIONLINT_PREFIX)" -c conda-forge --override-channels actionlint=1.7.12 || \
	    { echo "the tests need actionlint on PATH, or micromamba to install it" >&2; exit 1; }

# The recipes run on the same runtimes as cu-bench.
tests/recipes/node_modules: | $(EXECUTOR_PACKAGES)
	ln -sfn ../../$(EXECUTOR)/node_modules $@
