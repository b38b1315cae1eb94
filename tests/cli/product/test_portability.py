"""Builds without the optional libraries, and against musl. test_release.py runs arm64."""
import re
from pathlib import Path

import pytest
from harness import FIXTURES, ROOT, STAGES, sh, write

CORE = "cu-baseline cu-budget cu-ci cu-diagnose cu-elf cu-parse cu-record cu-render cu-scope cu-trace cu-tree".split()
LOGS = "$FIXTURES/runtime/*.log $FIXTURES/rpc/*.json"


@pytest.mark.builds
def test_the_core_builds_on_musl_from_four_libraries():
    """musl-gcc sees none of the system's headers, so it has those that are copied here and no others."""
    Path("sysroot").mkdir()
    sh("cd sysroot && cp /usr/include/{yaml,zlib,zconf,xxhash,sha2}.h /usr/lib/*/lib{yaml,z,xxhash,md}.a .")
    for name, library in {"yaml-0.1": "yaml", "zlib": "z", "libxxhash": "xxhash", "libmd": "md"}.items():
        write(f"sysroot/{name}.pc", f"Name: {name}\nDescription:\nVersion: 1\n"
                                    f"Cflags: -I{Path.cwd()}/sysroot\nLibs: -L{Path.cwd()}/sysroot -l{library}\n")
    # Debian's archives call glibc's checked forms of these, which take one more argument at the end.
    functions = ("memcpy", "memmove", "memset", "explicit_bzero")
    checked = " ".join(f"-Wl,--defsym=__{name}_chk={name}" for name in functions)
    made = sh(f"make -j2 -C {ROOT} BUILD=$PWD/musl CC=musl-gcc CFLAGS='-O0 -Werror' LDFLAGS='-static {checked}'",
              PKG_CONFIG_LIBDIR=str(Path("sysroot").resolve())).out
    assert set(CORE) <= {path.name for path in Path("musl/bin").iterdir()}
    assert "left out cu-fetch, which needs libcurl" in made
    assert re.search(r"^CC +\S+/arena.o$", made, re.M) and "-Wconversion" not in made
    assert "-Wconversion" in sh(f"make -C {ROOT} BUILD=$PWD/loud V=1 $PWD/loud/obj/lib/base/arena.o").out

    write("wide.log", (FIXTURES / "runtime/04_memo.log").read_text().encode("utf-16"))
    for command in (f"cu-ci run {LOGS} wide.log --format json", f"cu-parse {LOGS} | {STAGES} | cu-render"):
        ours = sh(command, None)
        assert "Memo" in ours.out and sh(command, ours.code, build=Path("musl").resolve()).out == ours.out
