# The speed and memory of cu-elf and cu-trace, against llvm-objdump and sha256sum.
.PHONY: bench-binary
bench-binary: all | test-deps
	PATH="$(abspath $(BUILD))/bin:$$PATH" PYTHONPATH=tests/support $(PYTHON) tests/speed/bench_binary.py
