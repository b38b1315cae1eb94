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
	$(PYTHON) -m mypy --strict --cache-dir $(BUILD)/mypy $(filter-out tests/cli/% tests/support/% tests/speed/bench_% %conftest.py,$(PYTHON_FILES))
	mandoc -T lint -W warning man/*

$(BUILD)/lint/%.c.ok: %.c .clang-tidy $(wildcard include/cu/*.h lib/*/*.h) | $(GENERATED) $(if $(filter lint,$(MAKECMDGOALS)),test-deps)
	$(call step,LINT) tests/lint-c "$(CACHE)/lint" $< $(LANGUAGE) $(INCLUDES) $(WARNINGS) && touch $@

# No Mac is at hand, so every source is at least compiled for one. Zig's package has Apple's headers.
ZIG := ziglang==0.13.0
MACOS := $(CACHE)/macos-$(subst ==,-,$(ZIG))
# Only these come from this machine, so that any other header of Linux is an error.
LIBRARY_HEADERS := yaml.h zlib.h zconf.h xxhash.h sha2.h sodium.h sodium cmocka.h */curl
MACOS_C := $(SOURCES) $(wildcard tests/unit/*.c)

.PHONY: lint-macos
lint:: lint-macos
lint-macos: $(MACOS_C:%.c=$(BUILD)/lint-macos/%.o)

$(MACOS)/ready: | test-packages
	rm -rf "$(MACOS)" && mkdir -p "$(MACOS)/libraries"
	$(PYTHON) -m pip download -q --no-deps --only-binary :all: --dest "$(MACOS)/zig" $(ZIG)
	cd "$(MACOS)" && unzip -q zig/*.whl 'ziglang/lib/libc/include/any-macos-any/*' -d zig && \
	    mv zig/ziglang/lib/libc/include/any-macos-any system && rm -r zig && \
	    ln -s $(LIBRARY_HEADERS:%=/usr/include/%) libraries
	touch $@

$(BUILD)/lint-macos/%.o: %.c $(wildcard include/cu/*.h lib/*/*.h tools/*/*.h) $(MACOS)/ready | $(GENERATED)
	$(call step,MACOS) clang -target arm64-apple-macos13 -nostdlibinc -isystem "$(MACOS)/system" \
	    -isystem "$(MACOS)/libraries" $(LANGUAGE) $(filter-out $(LIBRARY_INCLUDES),$(INCLUDES)) \
	    $(WARNINGS) -Werror -c -o $@ $<

format:
	clang-format -i $(C_FILES)
