# fixtures/ holds inputs, which stay as they were recorded.
C_FILES = $(shell find include lib tools tests fixtures/programs fixtures/demo -name node_modules -prune -o -name '*.[ch]' -print)
PYTHON_FILES = $(shell find tools tests -name node_modules -prune -o -name '*.py' -print)
SHELL_FILES = $(shell grep -rlIE --exclude-dir=node_modules '^.!/(usr/)?bin/(env )?(ba)?sh' .ci tools tests)
HOST_C := $(SOURCES) $(wildcard tests/unit/*.c tests/fuzz/*.c tests/helpers/*.c tests/faults/*.c)

lint:: $(HOST_C:%=$(BUILD)/lint/%.ok) | test-deps
	$(PYTHON) tests/include_rule.py .
	clang-format --dry-run -Werror $(C_FILES)
	shellcheck $(SHELL_FILES)
	$(PYTHON) -m flake8 --max-line-length 120 $(PYTHON_FILES)
	$(PYTHON) -m mypy --strict --cache-dir $(BUILD)/mypy $(filter-out tests/cli/% %conftest.py,$(PYTHON_FILES))
	mandoc -T lint -W warning man/*

$(BUILD)/lint/%.c.ok: %.c .clang-tidy $(wildcard include/cu/*.h lib/*/*.h) | $(GENERATED) $(if $(filter lint,$(MAKECMDGOALS)),test-deps)
	$(call step,LINT) tests/lint-c "$(CACHE)/lint" $< $(LANGUAGE) $(INCLUDES) $(WARNINGS) && touch $@

format:
	clang-format -i $(C_FILES)
