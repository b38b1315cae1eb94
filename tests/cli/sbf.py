"""Builds Solana programs with stock clang and tests/sbf/link.py."""
import shlex
import sys
from pathlib import Path

from harness import FIXTURES, ROOT, sh

DEMO = FIXTURES / "sbf/demo.c"
CLANG = ("clang -target bpfel -mcpu=v2 -O2 -gdwarf-4 -fdebug-compilation-dir=. -ffreestanding -fno-builtin "
         "-fno-jump-tables")


def link(object_file, output, version=0):
    sh(shlex.join(map(str, [sys.executable, ROOT / "tests/sbf/link.py", object_file, output, version])))
    return Path(output).resolve()


def build_c(source=DEMO, output="demo.so", version=0, flags=""):
    """Returns the path of a program for sBPF `version`, 0 or 3. Its line table names the bare source file."""
    source, object_file = Path(source).resolve(), Path(output).resolve().with_suffix(".o")
    sh(f"cd '{source.parent}' && {CLANG} -I'{ROOT}/include' {flags} -c '{source.name}' -o '{object_file}'")
    return link(object_file, output, version)
