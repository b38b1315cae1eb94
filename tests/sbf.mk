# Outside the checkout, because it is large and the same for every clone. tests/support/sbf.py looks there.
RUST := $(CACHE)/rust-1.96.0
RUST_STD := $(RUST)/solana/lib/rustlib/bpfel-solana/lib/libstd.rlib

test-all-deps: $(RUST_STD)

$(RUST_STD): | test-packages
	MAKEFLAGS= tests/sbf/install-rust $(RUST)

.PHONY: bench-executor
bench-executor: all | test-deps
	$(PYTHON) tests/speed/executor.py $(BUILD)
