"""Builds Solana programs with stock clang or rustc, and tools/sbf/link.py."""
import os
import shlex
import sys
from pathlib import Path

from harness import FIXTURES, ROOT, sh

DEMO = FIXTURES / "sbf/demo.c"
CLANG = ("clang -target bpfel -mcpu=v2 -O2 -gdwarf-4 -fdebug-compilation-dir=. -ffreestanding -fno-builtin "
         "-fno-jump-tables")
RUST = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cu-tools/rust-1.96.0"


def link(object_file, output, version=0):
    sh(shlex.join(map(str, [sys.executable, ROOT / "tools/sbf/link.py", object_file, output, version])))
    return Path(output).resolve()


def build_c(source=DEMO, output="demo.so", version=0, flags=""):
    """Returns the path of a program for sBPF `version`, 0 or 3. Its line table names the bare source file."""
    source, object_file = Path(source).resolve(), Path(output).resolve().with_suffix(".o")
    sh(f"cd '{source.parent}' && {CLANG} -I'{ROOT}/include' {flags} -c '{source.name}' -o '{object_file}'")
    return link(object_file, output, version)


def build_rust(source, output, version=0, flags=""):
    """The same for a no_std crate of one file. rustc's own object file would be bitcode."""
    assert (RUST / "bpf").exists(), "run `make test-all-deps`"
    assembly, object_file = Path(output).with_suffix(".s"), Path(output).with_suffix(".o")
    sh(f"'{RUST}/bin/rustc' --target bpfel-unknown-none -C target-cpu=v2 -O -L '{RUST}/bpf' --crate-type lib "
       f"--emit=asm {flags} '{source}' -o '{assembly}' && "
       f"llvm-mc --triple=bpfel --mcpu=v2 --filetype=obj '{assembly}' -o '{object_file}'")
    return link(object_file, output, version)


def build_crate(output, flags=""):
    """Builds the Cargo package in this folder with its dependencies, and links it for sBPF v0.

    The target folder is shared and kept, so only the package itself is compiled again.
    """
    assert (RUST / "solana").exists(), "run `make test-all-deps`"
    object_file = Path(output).resolve().with_suffix(".o")
    Path("src/lib.rs").touch()  # or cargo may find it fresh, and emit nothing
    kept = {key: value for key, value in os.environ.items() if key.startswith(("CARGO_", "SSL_CERT_"))}
    settings = {**kept, "RUSTC_BOOTSTRAP": "1", "CARGO_TARGET_DIR": str(RUST / "target"),
                "RUSTFLAGS": f"--sysroot {RUST}/solana -Cllvm-args=-bpf-stack-size=4096 {flags}"}
    sh(f"PATH='{RUST}/bin':$PATH cargo rustc --locked --release --crate-type staticlib -Zjson-target-spec "
       f"--target '{RUST}/solana/bpfel-solana.json' -- '--emit=obj={object_file}'", **settings)
    return link(object_file, output)
