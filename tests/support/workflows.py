"""Reads and lints the workflow that `cu-ci init` writes. The current folder is the repository's root."""
import os
from pathlib import Path

import yaml
from harness import ROOT, read, sh

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
WORKFLOW = ".github/workflows/cu-profiler.yml"


def actionlint(code=0):
    return sh(f'git init -q && PATH="$PATH:{CACHE}/cu-tools/actionlint/bin" actionlint', code)


def vendor():
    Path(".github/actions").mkdir(parents=True)
    Path(".github/actions/cu-tools").symlink_to(ROOT)


def steps(path=WORKFLOW):
    (job,) = yaml.safe_load(read(path))["jobs"].values()
    return job["steps"]


def gate_step(path=WORKFLOW):
    return steps(path)[-1]
