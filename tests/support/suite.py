"""The project of fixtures/demo: a program in C, and its tests on LiteSVM."""
import platform
import shutil
from pathlib import Path

from harness import FIXTURES, ROOT, sh
from sbf import build_c


def build(project):
    build_c(project / "vault.c", project / "target/deploy/vault.so")


def lay_suite(folder=".", packages_in=None):
    project = Path(shutil.copytree(FIXTURES / "demo", folder, dirs_exist_ok=True)).resolve()
    shutil.copy(FIXTURES / "programs/lab/sbf.h", project)
    Path(packages_in or project, "node_modules").symlink_to(ROOT / "tools/cu-bench/executor/node_modules")
    (project / "target/deploy").mkdir(parents=True)
    build(project)
    return project


def slow_down(project):
    """Adds a loop at line 8, which the test `charges for a large sum` goes round 150 times."""
    sh(f"cd '{project}' && patch -p1 < slower.patch")
    build(project)


def npm_packages(cpu="x64" if platform.machine() == "x86_64" else "arm64"):
    """The launcher and one platform's package, which `make packaged` builds."""
    return [max(ROOT.glob(f"build/packaged/npm/cu-tools-{name}.tgz")) for name in ("[0-9]*", f"linux-{cpu}-*")]
