# Debian's Python, which is the one that has the packages of .ci/install-packages.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
SANITIZED := $(BUILD)/sanitized
SANITIZE := -O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
FUZZ_SECONDS ?= 600

UNITS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/test_*.c))
FUZZERS := $(patsubst tests/fuzz/%.c,$(BUILD)/fuzz/%,$(wildcard tests/fuzz/*.c))
HELPERS := $(patsubst tests/helpers/%.c,$(BUILD)/helpers/%,$(wildcard tests/helpers/*.c))

# Everything that is built, for the programs that test its parts.
ARCHIVE := $(BUILD)/lib/all.a
$(ARCHIVE): $(call parts_of,$(PROGRAMS)) $(call objects_in,$(filter-out \
    $(if $(call lacking,cu-fetch),lib/net),$(wildcard lib/*)))
TOOL_LIBS := $(call libs_of,$(filter $(FOUND),$(OPTIONAL)))

.PHONY: test test-all test-all-deps test-deps test-packages test-programs sanitized fuzzers lint format regenerate

# The black-box tests that need nothing but the core programs.
CORE_TESTS := accounting baseline captures damage diagnostics gate history layout pipeline render scopes

.PHONY: check check-packages
check: all $(UNITS)
	$(PYTHON) -m pytest -q -n auto -p no:cacheprovider -m 'not toolchains and not builds' \
	    tests/cli/product/test_native.py::test_unit $(wildcard $(CORE_TESTS:%=tests/cli/*/test_%.py))

check-packages: build-packages
	.ci/install-packages check

test: all test-deps test-programs $(BUILD)/faults/allocator.so
	$(PYTHON) -m pytest -q -n auto -p no:cacheprovider tests -m 'not toolchains and not builds'

# One after the other, since each uses every core.
.PHONY: test-builds test-toolchains build-test-packages test-fresh
test-all: test
	$(MAKE) test-builds
	$(MAKE) test-toolchains

test-builds: all test-deps test-programs sanitized packaged
	$(PYTHON) -m pytest -q -n auto -p no:cacheprovider tests -m 'builds and not toolchains'

# The release workflow's first steps and the demo, on a Debian that has nothing. It needs root.
test-fresh:
	.ci/install-packages fresh
	tests/fresh-debian check demo

test-toolchains: all test-all-deps
	$(PYTHON) -m pytest -q -n auto -p no:cacheprovider tests -m toolchains

test-all-deps: test-deps

test-deps: test-packages

test-packages: build-packages
	.ci/install-packages test

build-test-packages: test-packages
	.ci/install-packages builds

test-programs: $(UNITS) $(HELPERS)
fuzzers: $(FUZZERS)

# The same programs and units, and the fuzz targets, under ASan and UBSan.
sanitized: | build-test-packages
	$(MAKE) BUILD=$(SANITIZED) CC=clang CFLAGS='$(SANITIZE)' all test-programs fuzzers

# The npm packages that the tests install. They are unoptimised, to stay cheap.
.PHONY: packaged
packaged: | build-test-packages
	for cpu in $(sort $(OWN_CPU) arm64); do \
	    $(MAKE) npm BUILD=$(BUILD)/packaged CPU=$$cpu CFLAGS=-O0 || exit; done

$(UNITS) $(HELPERS): | $(if $(filter test test-all test-builds,$(MAKECMDGOALS)),test-packages) \
    $(if $(filter check,$(MAKECMDGOALS)),check-packages)

$(BUILD)/unit/%: LIBS += -lcmocka $(TOOL_LIBS)
$(BUILD)/unit/%: tests/unit/%.c $(wildcard tests/unit/*.h) $(ARCHIVE)
	$(call step,LINK) $(LINK)

$(BUILD)/helpers/%: LIBS += $(TOOL_LIBS)
$(BUILD)/helpers/%: tests/helpers/%.c $(ARCHIVE)
	$(call step,LINK) $(LINK)

$(BUILD)/fuzz/%: LIBS += -fsanitize=fuzzer $(TOOL_LIBS)
$(BUILD)/fuzz/%: tests/fuzz/%.c $(wildcard tests/fuzz/*.h) $(ARCHIVE)
	$(call step,LINK) $(LINK)

$(BUILD)/faults/allocator.so: tests/faults/allocator.c
	@mkdir -p $(@D)
	$(COMPILE) -shared -fPIC -o $@ $<

# Rewrites the schemas, the flags in the man pages, and the golden files. Read the diff.
regenerate: all test-programs
	CU_REGENERATE=1 $(PYTHON) -m pytest -q -p no:cacheprovider tests -m generated -k 'not sanitized'

.PHONY: fuzz
fuzz: sanitized
	CU_FUZZ_SECONDS=$(FUZZ_SECONDS) $(PYTHON) -m pytest -q -n auto -p no:cacheprovider tests -k test_fuzz_target

# One after the other, so that none is timed while another runs.
.PHONY: bench
bench: all | test-deps
	$(PYTHON) tests/speed/pipeline.py $(BUILD)
	$(PYTHON) tests/speed/gate.py $(BUILD)
	$(MAKE) bench-binary
	$(MAKE) bench-executor
	$(MAKE) bench-record
	$(MAKE) bench-replay
	$(MAKE) bench-rust
	$(MAKE) bench-against

.PHONY: bench-against
bench-against: all rust-tools
	$(PYTHON) -m pytest -q -s -p no:cacheprovider tests/speed/bench_against.py
