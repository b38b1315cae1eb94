"""`cu-ci test --against GIT-REF`."""
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pool
import pytest
from harness import environment, read, running, sh, wait_for, write

GIT = "git -c user.name=test -c user.email=test@example.invalid"
AGAINST = "cu-ci test --against main"
SUITE = "node pool.test.cjs"


class Branch:
    """The project is a folder of its repository, with its build committed. Main has moved on since."""

    def __init__(self, top):
        self.top, self.here = top, Path.cwd()
        self.env = {"TMPDIR": str(top / "tmp"), "XDG_CACHE_HOME": str(top / "cache")}
        self.pool = pool.C.create()
        self.link = f"ln -s {Path('node_modules').resolve()} node_modules"
        write(".gitignore", "node_modules\nwallet\n")
        write("pool.test.cjs", read("pool.test.cjs")
              .replace(f'"{pool.PROGRAM}"', f'process.argv[2] ?? process.env.ELF ?? "{pool.PROGRAM}"')
              .replace('test("quotes', 'process.env.FEW || test("quotes'))
        sh(f"git init -q -b main .. && git add -A && {GIT} commit -qm one && git branch work && "
           f"git rm -q pool.test.cjs && {GIT} commit -qm two && git checkout -q work")
        self.prepare()

    def prepare(self, *lines):
        steps = [f"echo prepared >> {self.top}/log", self.link, *lines]
        write("cu-profiler.yaml", json.dumps({"test": {"command": SUITE, "prepare": steps}}))

    def run(self, code=0, more="", **env):
        return sh(f"{AGAINST} {more}", code, **{**self.env, **env})

    def start(self, more=""):
        return running(["sh", "-c", f"exec {AGAINST} {more}"], environment(**self.env), text=True,
                       stderr=subprocess.PIPE)

    def preparations(self):
        return read(self.top / "log").count("prepared")

    def is_tidy(self):
        return len(sh("git worktree list").out.splitlines()) == 1 and not os.listdir(self.top / "tmp")


@pytest.fixture
def branch(tmp_path, monkeypatch):
    for folder in ("my repository/project", "tmp"):
        os.makedirs(folder)
    monkeypatch.chdir("my repository/project")
    made = Branch(tmp_path)
    yield made
    assert made.is_tidy()


def cached():
    return list(Path(".cu/cache").glob("*.ndjson"))


def test_the_merge_base_is_recorded_once_for_what_decides_its_recording(branch):
    branch.run(FEW="1", TMPDIR="../../tmp")
    branch.pool.add_loop()
    status = sh("git status --porcelain").out
    assert "cached" not in branch.run(1).err
    assert "cached" in branch.run(1, OLDPWD="/", SSH_TTY="other").err and branch.preparations() == 2
    assert sh("git status --porcelain").out == status and not os.listdir(branch.top / "cache/cu-tools/bases")

    for path in cached():
        write(path, "".join(line for line in read(path).splitlines(True) if "quotes" not in line) + "\n")
    assert "is damaged" in branch.run(1).err and branch.preparations() == 3


@pytest.mark.parametrize("place", ["variable", "linked variable", "command", "shell line"])
def test_an_absolute_path_leads_to_the_merge_base_s_own_build(branch, place):
    branch.pool.add_loop()
    os.symlink(branch.here, branch.top / "link")
    path = branch.here / pool.PROGRAM
    branch.run(1, **{"variable": {"ELF": str(path)},
                     "linked variable": {"ELF": str(branch.top / "link" / pool.PROGRAM)},
                     "command": {"more": f"-- {SUITE} '{path}'"},
                     "shell line": {"more": f"-- sh -c 'cd \"{branch.here}\" && {SUITE}'"}}[place])


@pytest.mark.parametrize("above", ["{}", "~", "${{ABOVE}}"])
def test_prepare_may_take_a_wallet_from_the_branch_and_no_build(branch, above):
    branch.pool.add_loop()
    write("keys/wallet", "")
    os.symlink(branch.here, branch.top / "ours")
    ours = f"{above.format(branch.top)}/ours"
    branch.prepare(f"cp {ours}/keys/wallet . && cp -R {ours}/keys .", f"cp {ours}/{pool.PROGRAM} target/deploy")
    told = branch.run(3, HOME=str(branch.top), ABOVE=str(branch.top)).err
    assert f"changed to lead to those files: {branch.top}/ours/{pool.PROGRAM}\n" in told


@pytest.mark.parametrize("way", ["copy outside", "link"])
def test_a_merge_base_that_ran_the_branch_s_build_is_refused(branch, way):
    branch.pool.add_loop()
    write(branch.top / "link.sh", f"ln -sf '{branch.here}/{pool.PROGRAM}' target/deploy")
    write(branch.top / "copy.so", Path(pool.PROGRAM).read_bytes())
    if way == "link":
        branch.prepare(f"sh {branch.top}/link.sh")
    told = branch.run(3, **({} if way == "link" else {"ELF": str(branch.top / "copy.so")})).err
    assert f"ran this branch's {pool.PROGRAM}" in told and not cached()


def test_variables_that_lead_to_builds_are_moved_or_dropped(branch):
    branch.prepare(f'echo "$CARGO_TARGET_DIR,${{SBF_OUT_DIR#$PWD}},$CARGO_HOME" > {branch.top}/seen; exit 9')
    told = branch.run(3, CARGO_TARGET_DIR=str(branch.top), SBF_OUT_DIR=f"{branch.here}/out",
                      CARGO_HOME=f"{branch.here}/home").err
    assert "exited 9" in told and read(branch.top / "seen") == f",/out,{branch.here}/home\n"


def test_a_command_that_cannot_start_there_names_prepare(branch):
    os.remove("cu-profiler.yaml")
    write("package.json", "{}")
    write("package-lock.json", "{}")
    write("run", f"#!/bin/sh\n{SUITE}")
    os.chmod("run", 0o755)
    told = branch.run(3, "-- ./run").err
    assert "cannot start at" in told and "no `test.prepare`" in told and '["npm ci", "cargo build-sbf"]' in told
    assert not cached()
    assert "nowhere" in sh("cu-ci test --against nowhere -- ./run", 2).err


def test_only_committed_files_and_cargo_s_builds_reach_the_next_merge_base(branch):
    branch.prepare(f"find . -type f ! -newer {branch.top}/between | sort > {branch.top}/older; pwd >> {branch.top}/at",
                   "mkdir -p target/debug && cd target && touch debug/.cargo-lock debug/a.rlib debug/a.so deploy/b.so")
    write(branch.top / "between", "")
    branch.run()
    time.sleep(0.05)
    write(branch.top / "between", " ")
    write("fees.h", read("fees.h") + "\n")
    sh(f"git rm -q pool.c && {GIT} commit -qm three fees.h pool.c && git branch -f main")
    branch.run()
    unchanged = set(sh("git ls-files").out.split()) - {"fees.h"}
    assert {path[2:] for path in read(branch.top / "older").split()} == unchanged | {
        "target/debug/.cargo-lock", "target/debug/a.rlib"}
    first, second = read(branch.top / "at").splitlines()
    assert first == second


@pytest.mark.parametrize("step", ["tests", "prepare"])
def test_a_signal_reaches_the_children_of_a_command(branch, step):
    write(branch.top / "child.sh", f"trap 'touch {branch.top}/ended; exit' TERM; (echo waiting; exec sleep 600) & wait")
    line = f"sh {branch.top}/child.sh; true"
    branch.prepare(line)
    with branch.start(f"-- sh -c '{line}'" if step == "tests" else "") as process:
        assert "waiting\n" in process.stderr
        process.send_signal(signal.SIGTERM)
        process.communicate()
    assert process.returncode == 130
    wait_for((branch.top / "ended").exists)


def test_the_next_run_clears_what_a_killed_one_left(branch):
    os.mkdir(branch.top / "tmp/cu-record-output")
    with branch.start(f"-- sh -c '{SUITE}; test -f cu-profiler.yaml || {{ echo waiting; sleep 600; }}'") as process:
        assert "waiting\n" in process.stderr
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
    assert len(os.listdir(branch.top / "tmp")) == 2 and len(sh("git worktree list").out.splitlines()) == 2
    sh("cu-ci test", **branch.env)
    os.rmdir(branch.top / "tmp/cu-record-output")
    assert not list(Path(".cu").rglob("*.tmp"))
