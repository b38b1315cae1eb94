"""The ways to install cu-tools, from the last commit. They share one unoptimised build, to stay cheap."""
import os
import shutil
from pathlib import Path

from harness import FIXTURES, ROOT, read, sh, write
from runner import Runner
from test_github import swap

PROGRAMS = sorted(path.parent.name for path in ROOT.glob("tools/*/main.c"))
STAGES = "cu-parse a.log | cu-tree | cu-scope | cu-budget | cu-baseline | cu-diagnose | cu-render"
SYSTEM_PATH = os.pathsep.join(folder for folder in os.environ["PATH"].split(os.pathsep)
                              if not Path(folder, "cu-ci").exists())


def catches_a_regression(folder):
    path = f"{Path(folder).resolve()}:{SYSTEM_PATH}"
    write("a.log", swap(5_000))
    sh("rm -rf .cu && cu-ci baseline save a.log && cu-ci compare a.log", PATH=path)
    write("a.log", swap(9_000))
    table = sh("cu-ci compare a.log", 1, PATH=path).out
    assert "+4,000" in table and "Quote" in table
    assert sh(STAGES, 1, PATH=path).out == table


def is_whole(prefix):
    catches_a_regression(f"{prefix}/bin")
    share = Path(prefix, "share").resolve()
    for name in PROGRAMS:
        assert sh(f"{prefix}/bin/{name} --version").out.startswith(name)
        for pattern in ("man/man1/{}.1*", "bash-completion/completions/{}", "zsh/*/_{}", "fish/*/{}.fish"):
            assert list(share.glob(pattern.format(name))), pattern.format(name)
    for name in ("cu.mk", "cu.jq", "schemas/report.schema.json"):
        assert read(share / "cu-tools" / name)
    path = f"{Path(prefix).resolve()}/bin:{SYSTEM_PATH}"
    shutil.copy(FIXTURES / "runtime/04_memo.log", "memo.log")
    assert "Memo" in sh("cu-ci comment memo.log --dry-run", PATH=path).out


def the_action_builds_once():
    """Returns its build folder."""
    write("a.log", swap(5_000))
    first = Runner("clone", PATH=SYSTEM_PATH, CFLAGS="-O0").run({"logs": "a.log", "version": "0.2.1"})
    assert "Save the build" in first.ran and first.outputs["total-cu"] == "25000"
    assert "::warning" in first.log
    build = Path(shutil.move(next(first.temporary.glob("*.build")), "build")).resolve()
    second = Runner("clone", PATH=SYSTEM_PATH, CC="false").run({"logs": "a.log"})
    assert "Save the build" not in second.ran and second.outputs["total-cu"] == "25000"
    return build


def test_from_the_action_a_clone_the_tarball_the_package_and_static_programs():
    sh(f"git clone -q file://{ROOT} clone")
    make = f"make -s -j2 BUILD={the_action_builds_once()} CFLAGS=-O0"
    sh(f"{make} -C clone install PREFIX=$PWD/cloned dist deb static", seconds=900)
    sh("tar -xzf build/cu-tools-*.tar.gz && diff -r -x .git clone cu-tools-* && "
       f"{make} -C cu-tools-* install PREFIX=$PWD/unpacked", seconds=900)
    assert "libcurl" in sh("dpkg-deb --field build/*.deb Depends").out
    sh("dpkg-deb --extract build/*.deb package && mv build/static . && rm -rf clone cu-tools-* build")
    for prefix in ("cloned", "unpacked", "package/usr"):
        is_whole(prefix)
    catches_a_regression("static")
    assert "INTERP" in sh("readelf -l cloned/bin/cu-ci").out and "INTERP" not in sh("readelf -l static/*").out
