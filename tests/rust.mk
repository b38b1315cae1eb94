# What the tests of Rust suites need. They build in the user's cache, which later runs reuse.

RUST_TOOLS := $(CACHE)/rust-tools
CLIPPY := MAKEFLAGS= clippy-driver --test -D warnings --emit metadata --out-dir $(BUILD)/lint

.PHONY: rust-tools lint-rust test-rust-versions test-newest-rust bench-rust

test-all-deps: rust-tools

# Debian's cargo is too old for Solana's crates, and it has neither nextest nor just.
rust-tools: test-packages
	@command -v cargo >/dev/null || { echo "the tests need Rust 1.89 or later on PATH" >&2; exit 1; }
	@test -x "$(RUST_TOOLS)/bin/just" || \
	    micromamba create -q -y -p "$(RUST_TOOLS)" -c conda-forge --override-channels cargo-nextest sccache just

lint:: lint-rust

# Once as an old compiler sees the hooks in an old crate, and once with all that they can use.
lint-rust:
	@mkdir -p $(BUILD)/lint
	rustfmt --edition 2021 --check tests/rust/*.rs
	$(CLIPPY) --edition 2021 tests/rust/hooks.rs
	RUSTC_BOOTSTRAP=1 $(CLIPPY) --edition 2024 tests/rust/hooks.rs --cfg cu_edition_2024 \
	    --cfg cu_spawn_hook -Z 'crate-attr=feature(thread_spawn_hook)'

# Other versions of each runtime, and --release. Each is a cold build of some minutes.
test-rust-versions: all deps rust-tools
	$(PYTHON) -m pytest -v -p no:cacheprovider tests/cli/record/rust_versions.py -k 'not newest'

test-newest-rust: all deps rust-tools
	$(PYTHON) -m pytest -v -s -p no:cacheprovider tests/cli/record/rust_versions.py -k newest

bench-rust: all rust-tools
	$(PYTHON) -m pytest -q -s -p no:cacheprovider tests/speed/bench_rust.py
