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
