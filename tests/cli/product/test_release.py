"""The ways to install cu-tools, from the last commit. Each then gates a suite outside the checkout."""
import json
import os
import platform
import shlex
import shutil
from pathlib import Path

import pytest
from harness import FIXTURES, ROOT, SYSTEM_PATH, read, sh, write
from runner import Runner
from suite import lay_suite, npm_packages, slow_down
from swap_log import swap

pytestmark = pytest.mark.builds

PROGRAMS = sorted(path.parent.name for path in ROOT.glob("tools/*/main.c"))
STAGES = "cu-parse a.log | cu-tree | cu-scope | cu-budget | cu-baseline | cu-diagnose | cu-render"


def catches_a_regression(folder):
    path = f"{Path(folder).resolve()}:{SYSTEM_PATH}"
    write("a.log", swap(5_000))
    sh("rm -rf .cu && cu-ci baseline save a.log && cu-ci compare a.log", PATH=path)
    write("a.log", swap(9_000))
    table = sh("cu-ci compare a.log", 1, PATH=path).out
    assert "+4,000" in table and "Quote" in table
    assert sh(STAGES, 1, PATH=path).out == table


def gates_the_suite(project, cu_ci, path=SYSTEM_PATH):
    sh(f"cd '{project}' && {cu_ci} test --profile && {cu_ci} baseline save && {cu_ci} test", PATH=path)
    slow_down(project)
    report = sh(f"cd '{project}' && {cu_ci} test --profile", 1, PATH=path).out
    assert "charges for a large sum" in report and "vault.c:8" in report


def is_whole(prefix):
    catches_a_regression(f"{prefix}/bin")
    assert sorted(path.name for path in Path(prefix, "include/cu").iterdir()) == ["marker.h", "marker.rs"]
    share = Path(prefix, "share").resolve()
    for name in PROGRAMS:
        assert sh(f"{prefix}/bin/{name} --version").out.startswith(name)
        for pattern in ("man/man1/{}.1*", "bash-completion/completions/{}", "zsh/*/_{}", "fish/*/{}.fish"):
            assert list(share.glob(pattern.format(name))), pattern.format(name)
    for name in ("cu.mk", "cu.jq", "schemas/report.schema.json", "executor/main.js", "executor/package-lock.json"):
        assert read(share / "cu-tools" / name)
    path = f"{Path(prefix).resolve()}/bin:{SYSTEM_PATH}"
    shutil.copy(FIXTURES / "runtime/04_memo.log", "memo.log")
    assert "PASS" in sh("rm -r .cu && cu-ci comment memo.log --dry-run", PATH=path).out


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


def test_from_the_action_a_git_url_the_tarball_and_the_deb():
    sh(f"git clone -q file://{ROOT} clone")
    make = f"make -s -j2 BUILD={the_action_builds_once()} CFLAGS=-O0"
    sh(f"{make} -C clone install PREFIX=$PWD/cloned formula deb static")
    sh("tar -xzf build/cu-tools-*.tar.gz && diff -r -x .git clone cu-tools-* && "
       f"{make} -C cu-tools-* install PREFIX=$PWD/unpacked")
    assert sh("sha256sum build/cu-tools-*.tar.gz").out[:64] in read("build/cu-tools.rb")
    assert "libcurl" in sh("dpkg-deb --field build/*.deb Depends").out
    sh("dpkg-deb --extract build/*.deb package && mv build/static . && rm -rf clone cu-tools-* build")
    for prefix in ("cloned", "unpacked", "package/usr"):
        is_whole(prefix)
    for prefix in ("cloned", "package/usr"):
        gates_the_suite(lay_suite(f"{prefix}-project"), "cu-ci", f"{Path(prefix).resolve()}/bin:{SYSTEM_PATH}")
    catches_a_regression("static")
    assert "INTERP" in sh("readelf -l cloned/bin/cu-ci").out and "INTERP" not in sh("readelf -l static/*").out


def test_from_npm_packages():
    # The runtime is found in the folder above, so that npm needs no registry for this project.
    project = lay_suite("my team/project", packages_in="my team")
    write(project / "package.json", json.dumps({"scripts": {"test": "node --test"}}))
    sh(f"cd '{project}' && npm install -D --offline --no-audit {shlex.join(map(str, npm_packages()))}")
    (package,) = project.glob("node_modules/cu-tools-linux-*")
    assert "scripts" not in json.loads(read(package / "package.json"))
    assert "INTERP" not in sh(f"readelf -l '{package}'/bin/*").out
    is_whole(os.path.relpath(shutil.copytree(package, "copy")))
    gates_the_suite(project, "npx --offline cu-ci")

    sh(f"cd '{project}' && npx --offline cu-ci init --workflow", PATH=SYSTEM_PATH)
    assert "uses: ./node_modules/cu-tools\n" in read(project / ".github/workflows/cu-profiler.yml")
    action = project / "node_modules/cu-tools"
    job = Runner(action, PATH=SYSTEM_PATH).run({"test": "npm test", "working-directory": str(project)}, 1)
    assert "Build cu-tools" not in job.ran and "charges for a large sum" in job.summary

    shutil.rmtree(package)
    assert package.name in sh(f"'{project}/node_modules/.bin/cu-ci'", 2).err
    assert "Add the cu-tools package" in Runner(action, PATH=SYSTEM_PATH).run({"test": "npm test"}, 2).log


def test_the_npm_package_brings_the_executor():
    write("package.json", "{}")
    # npm may need this machine's own registry, proxy and certificates.
    sh(f"npm install -D --prefer-offline --no-audit {shlex.join(map(str, npm_packages()))}", **os.environ)
    result = sh("npx --offline cu-replay $FIXTURES/replay/till.ndjson", PATH=SYSTEM_PATH, XDG_CACHE_HOME="/nowhere")
    assert "2 of 2 transactions are verified" in result.err


@pytest.mark.skipif(platform.machine() != "x86_64", reason="on arm64 the test above runs these programs")
def test_the_arm64_package_under_qemu():
    sh(f"tar -xzf {npm_packages('arm64')[1]}")
    assert json.loads(read("package/package.json"))["cpu"] == ["arm64"]
    # Each program becomes a script that emulates it, so that they can start each other.
    for name in PROGRAMS:
        program = Path("package/bin", name).resolve()
        program.rename(f"{program}.arm64")
        write(program, f'#!/bin/sh\nexec qemu-aarch64 {program}.arm64 "$@"\n')
        program.chmod(0o755)
    catches_a_regression("package/bin")
    # UTF-16 needs a module of glibc, which this machine has only for its own processor.
    sh("cp -R $FIXTURES/captures . && rm captures/*utf16*")
    run = "cu-ci run $FIXTURES/{runtime,rpc} captures --program $FIXTURES/sbf/demo.v3.so --format json"
    here = sh(f"rm -r .cu; {run}", None)
    assert len(here.scenarios()) > 10 and sh(run, here.code, build=Path("package").resolve()).out == here.out
    gates_the_suite(lay_suite("project"), "cu-ci", f"{Path('package/bin').resolve()}:{SYSTEM_PATH}")
