NODE_TOOLS := tests/node_modules/.bin

.PHONY: lint-js

test-deps: tests/node_modules/.package-lock.json $(EXECUTOR_PACKAGES)

tests/node_modules/.package-lock.json: tests/package-lock.json | build-packages
	cd tests && $(NPM_CI)

lint:: lint-js

lint-js: | test-deps
	$(NODE_TOOLS)/tsc --project tests
	$(NODE_TOOLS)/eslint --config tests/eslint.config.js --max-warnings 0 .
