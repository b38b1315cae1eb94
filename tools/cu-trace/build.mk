# The speed and memory of cu-elf and cu-trace, against llvm-objdump and sha256sum.
.PHONY: bench-binary
bench-binary: all | test-deps
	PATH="$(abspath $(BUILD))/bin:$$PATH" $(PYTHON) tests/cli/bench_binary.py
