"""`cu-ci test`: recording and gating in one command."""
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from harness import FIXTURES, environment, read, sh, write
from recording import PROGRAM, RUNNERS, lay_suite, lines, run
from surfpool import address_bytes

CAPTURE = ".cu/capture.ndjson"
GIT = "git -c user.name=test -c user.email=test@example.invalid"
STRICT = "--max-regression-units 0"
SCRIPT = """
const { PROGRAM, open } = require("./runtimes.cjs");
const { it } = require("node:test");
const work = async (rounds, accounts = []) => (await open()).send([[PROGRAM, accounts, Buffer.from([5, rounds])]]);
"""


def lay_script(body='it("works", () => work(20));'):
    lay_suite(tests=False)
    write("a.test.cjs", SCRIPT + body)


def test_a_rise_is_found_with_its_test():
    lay_suite()
    test = f"cu-ci test {STRICT} -- {RUNNERS['mocha']}"
    run("git init -q && echo node_modules > .gitignore && git add -A")
    run(test)
    run("cu-ci baseline save")
    assert run("git ls-files --others --exclude-standard").out == ".cu/baseline.json\n"
    run(test, EXTRA="1")
    shown = run(test, 1, WORK="101", EXTRA="1").out
    assert "more work" in shown and "+7" in shown


def test_failed_tests_fail_the_run_and_are_not_saved():
    lay_suite()
    run(f"cu-ci test -- {RUNNERS['mocha']}", 3, BREAK="1")
    run("cu-ci baseline save", 3)
    assert not Path(".cu/baseline.json").exists()


def test_a_run_that_measures_nothing_is_no_pass_and_hides_the_last_capture():
    lay_script()
    run("cu-ci test -- node a.test.cjs")
    assert "no-such-program" in run("cu-ci test -- no-such-program", 2).err
    assert not Path(CAPTURE).exists()
    assert "no runtime was loaded" in run("cu-ci test -- true", 3).err
    assert "exited 1" in run("cu-ci test -- false", 3).err


@pytest.mark.parametrize("files, chosen", [
    ({"Anchor.toml": '[provider]\ncluster = "Localnet"', "package.json": '{"scripts": {"test": "x"}}'}, "anchor test"),
    ({"package.json": '{"scripts": {"test": "x"}}', "Cargo.toml": ""}, "npm test"),
    ({"package.json": '{"scripts": {"test": "x"}}', "yarn.lock": ""}, "yarn test"),
    ({"package.json": '{"scripts": {"test": "x"}, "packageManager": "pnpm@9.0.0"}'}, "pnpm test"),
    ({"package.json": '{"scripts": {"test": "echo no test specified"}}', "Cargo.toml": ""}, "cargo test"),
    ({"Cargo.toml": "", "bin/cargo-test-sbf": ""}, "cargo test-sbf"),
    ({"Cargo.toml": "", "cu-profiler.yaml": "test: {command: 'npm run unit && true'}"}, "npm run unit"),
    ({"cu-profiler.yaml": "test: {command: [npm, run, '$unit']}"}, "npm run $unit")])
def test_the_command_is_found(files, chosen):
    for path, text in files.items():
        write(path, text)
    for name in ("anchor", "npm", "yarn", "pnpm", "cargo"):
        write(f"bin/{name}", f'#!/bin/sh\necho {name} "$@" > ran\n')
    told = sh('chmod +x bin/* && PATH="$PWD/bin:$(dirname "$(command -v cu-ci)"):/usr/bin:/bin" cu-ci test', 3).err
    assert read("ran") == f"{chosen}\n" and f"running `{chosen}" in told


def test_no_command_is_guessed_that_would_deploy_or_that_is_not_there():
    assert "test.command" in sh("cu-ci test", 2).err
    write("Anchor.toml", '[provider]\ncluster = "devnet"')
    write("bin/anchor", "#!/bin/sh\n")
    assert "--provider.cluster localnet" in sh('chmod +x bin/* && PATH="$PWD/bin:$PATH" cu-ci test', 2).err


IDL = {"address": PROGRAM, "metadata": {"name": "from_idl"},
       "instructions": [{"name": "spin", "discriminator": [5], "accounts": [], "args": []}]}


@pytest.mark.parametrize("files, name", [
    ({"Anchor.toml": f'[programs.localnet]\nvault = "{PROGRAM}"'}, "vault"),
    ({"programs/a/Cargo.toml": '[package]\nname = "my-vault"',
      "programs/a/src/lib.rs": f'pinocchio_pubkey::declare_id!("{PROGRAM}");'}, "my_vault"),
    ({"target/deploy/keyed-keypair.json": json.dumps([0] * 32 + list(address_bytes(PROGRAM)))}, "keyed"),
    ({"target/idl/a.json": json.dumps(IDL), "target/idl/broken.json": "{"}, "from_idl::spin"),
    ({"Anchor.toml": f'[programs.localnet]\nvault = "{PROGRAM}"',
      "cu-profiler.yaml": f"program_labels: {{{PROGRAM}: chosen}}"}, "chosen")])
def test_the_first_table_is_labelled_and_so_is_the_baseline(files, name):
    lay_script()
    for path, text in files.items():
        write(path, text)
    assert [each.lower() for each in run("cu-ci test --format json -- node a.test.cjs").scenarios()] == [name]
    run("cu-ci baseline save")
    assert f'"{name}"' in read(".cu/baseline.json").lower()


def test_repeat_names_the_tests_that_move_and_why():
    lay_script("""
        const fs = require("node:fs");
        fs.appendFileSync("runs", "x");
        const run = fs.statSync("runs").size;
        it("steady", () => work(20));
        it("timed", () => work(20 + run));
        it("keyed", () => work(20, run === 3 ? [["So11111111111111111111111111111111111111112", 0]] : []));""")
    told = run("cu-ci test --repeat 3 -- node a.test.cjs").err
    notes = {name: [line for line in told.splitlines() if f"> {name}`" in line]
             for name in ("steady", "timed", "keyed")}
    assert not notes["steady"] and "1 of 3 tests cost the same in all 3 runs" in told
    assert "from 591 to 605 CU" in notes["timed"][0] and "clock" in notes["timed"][0]
    assert "keys from elsewhere" in notes["keyed"][0]
    sh("cu-ci test --repeat 0 -- true", 2)


@pytest.fixture
def branch(tmp_path, monkeypatch):
    """The project is a folder of its repository. Main has moved on since the branch left it."""
    for folder in ("repository/project", "tmp"):
        os.makedirs(folder)
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    monkeypatch.chdir("repository/project")
    lay_script('it("works", () => work(Number(require("node:fs").readFileSync("rounds"))));')
    write(".gitignore", "node_modules\n")
    write("cu-profiler.yaml", json.dumps({"test": {"command": "node a.test.cjs", "prepare": [
        f"echo prepared >> {tmp_path}/log", f"ln -s {Path('node_modules').resolve()} node_modules"]}}))
    sh(f"git init -q -b main .. && echo 20 > rounds && git add -A && {GIT} commit -qm one && git branch work && "
       f"echo 90 > rounds && {GIT} commit -qam two && git checkout -q work")
    yield tmp_path
    assert len(sh("git worktree list").out.splitlines()) == 1 and not os.listdir(tmp_path / "tmp")


def test_against_a_ref_records_the_merge_base_once(branch):
    run(f"cu-ci test --against main {STRICT}")
    write("rounds", "22")
    result = run(f"cu-ci test --against main {STRICT}", 1)
    assert "+14" in result.out and "cached" in result.err and read(branch / "log") == "prepared\n"
    assert sh("git status --porcelain").out == " M project/rounds\n"
    run("cu-ci test --against main --seed 1 --max-regression-units 14")
    assert read(branch / "log") == "prepared\n" * 2


def test_a_merge_base_that_fails_is_no_pass_and_is_not_cached(branch):
    for prepare, cause in (("[]", "test.prepare"), ("['exit 9']", "exited 9")):
        write("cu-profiler.yaml", f"test: {{prepare: {prepare}}}")
        assert cause in run("cu-ci test --against main -- node a.test.cjs", 3).err
    assert not os.listdir(".cu/cache")
    assert "nowhere" in run("cu-ci test --against nowhere -- node a.test.cjs", 2).err


def test_the_merge_base_does_not_use_the_branch_s_builds(branch):
    write("cu-profiler.yaml", json.dumps({"test": {"prepare": [
        f'echo "$CARGO_TARGET_DIR,${{SBF_OUT_DIR#$PWD}}" > {branch}/log; false']}}))
    run("cu-ci test --against main -- node a.test.cjs", 3, CARGO_TARGET_DIR=str(branch),
        SBF_OUT_DIR=f"{Path.cwd()}/out")
    assert read(branch / "log") == ",/out\n"


def test_the_worktree_is_removed_after_a_signal(branch):
    write("cu-profiler.yaml", "test: {prepare: ['echo preparing; exec sleep 60']}")
    with subprocess.Popen("cu-ci test --against main -- node a.test.cjs".split(), text=True, stderr=subprocess.PIPE,
                          env=environment(SBF=str(FIXTURES / "sbf"), RUNTIME="litesvm")) as process:
        assert "preparing\n" in process.stderr
        process.send_signal(signal.SIGTERM)
        process.communicate(timeout=30)
    assert process.returncode == 130


def test_against_a_capture():
    lay_script('it("works", () => work(Number(process.env.WORK)));')
    run("cu-record --output main.ndjson -- node a.test.cjs", WORK="20")
    assert "+7" in run(f"cu-ci test --against main.ndjson {STRICT} -- node a.test.cjs", 1, WORK="21").out
    assert "copy" in run(f"cu-ci test --against {CAPTURE} -- true", 2).err
    assert lines(CAPTURE)[-1] == {"cuCommand": {"exit": 0}}


@pytest.mark.parametrize("runner", ["mocha", "vitest threads"])
def test_each_trace_goes_to_its_own_sample(runner):
    """Both files make the same calls, whose traces LiteSVM gives the same file names."""
    lay_suite()
    os.makedirs("tmp")
    write("target/deploy/demo.so", (FIXTURES / "sbf/demo.v0.so").read_bytes())
    run(f"cu-ci test --profile -- {RUNNERS[runner]}", TMPDIR=f"{Path.cwd()}/tmp")
    charged = {number: line["meta"]["computeUnitsConsumed"] for number, line in enumerate(lines(CAPTURE), 1)
               if PROGRAM in str(line.get("meta"))}
    traced = {frame["line"]: profile["total_units"] for profile in lines(f"{CAPTURE}.profiles")
              if profile.get("program_id") == PROGRAM for frame in profile["frames"]}
    assert traced == charged and len(charged) == 6
    assert not [name for name in os.listdir("tmp") if name.startswith("cu-")]
