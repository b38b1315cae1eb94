"""`cu-ci test`: recording and gating in one command."""
import json
import os
from pathlib import Path

import pytest

from addresses import address_bytes
from calls import ORACLE, Call, log
from harness import FIXTURES, read, sh, write
from recording import PROGRAM, RUNNERS, lay_suite, lines, run

CAPTURE = ".cu/capture.ndjson"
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
    assert read("ran") == f"{chosen}\n" and f"running `{chosen}" in told.replace("'", "")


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
    assert [each.lower() for each in run("cu-ci test --format json -- node a.test.cjs").scenarios()] == [
        name if "::" in name else f"{name}::0x05"]
    run("cu-ci baseline save")
    assert [row.lower().removesuffix("::0x05") for row in json.loads(read(".cu/baseline.json"))["records"]] == [name]


def test_programs_and_idls_are_found_up_to_the_repository_s_root():
    write("outside/idl/a.json", json.dumps({**IDL, "metadata": {"name": "outside"}}))
    os.makedirs("outside/repository/clients/js")
    os.chdir("outside/repository/clients/js")
    lay_script()
    sh("git init -q ../..")
    assert list(run("cu-ci test --format json -- node a.test.cjs").scenarios()) == [f"{PROGRAM}::0x05"]
    write("../../program/Cargo.toml", '[package]\nname = "above"')
    write("../../program/src/lib.rs", f'declare_id!("{PROGRAM}");')
    assert list(run("cu-ci run --format json").scenarios()) == ["above::0x05"]
    write("../../target/idl/a.json", json.dumps(IDL))
    assert [name.lower() for name in run("cu-ci run --format json").scenarios()] == ["above::spin"]


def test_an_idl_whose_address_never_ran_is_tied_as_the_report_says():
    write("a.log", log(Call("Spin", 900, program=ORACLE), Call("Other", 500)))
    write("idl.json", json.dumps(IDL))
    shown = " ".join(sh("cu-ci run a.log --idl idl.json").out.split())
    assert f"but {ORACLE} runs its" in shown and "label from_idl under" in shown and "No sample" not in shown
    write("cu-profiler.yaml", f"program_labels: {{{ORACLE}: from_idl}}")
    assert "fits no address" not in sh("cu-ci run a.log --idl idl.json").out
    write("a.log", log(Call("Other", 500)))
    assert "No sample covers 1 of the 1" in sh("cu-ci run a.log --idl idl.json").out


def test_seeding_is_told_in_the_first_seeded_run_alone():
    told = ["keys are seeded" in sh(f"cu-ci test {flags} -- true", 3).err for flags in ("--no-seed", "", "")]
    assert told == [False, True, False]


def test_repeat_names_the_tests_that_move_and_why():
    lay_script("""
        const fs = require("node:fs");
        fs.appendFileSync("runs", "x");
        const run = fs.statSync("runs").size;
        it("steady", () => work(20));
        it("timed", () => work(20 + run));
        it("late", async () => (await open()).send([[PROGRAM, [], Buffer.from([17, ...Array(200 + run).fill(97)])]]));
        it("keyed", () => work(20, run === 3 ? [["So11111111111111111111111111111111111111112", 0]] : []));""")
    told = run("cu-ci test --repeat 3 -- node a.test.cjs").err
    notes = {name: [line for line in told.splitlines() if f"> {name}`" in line]
             for name in ("steady", "timed", "late", "keyed")}
    assert not notes["steady"] and "1 of 4 tests cost the same in all 3 runs" in told
    assert "from 591 to 605 CU" in notes["timed"][0] and "clock" in notes["timed"][0]
    assert "instruction data differs" in notes["late"][0]
    assert "keys from elsewhere" in notes["keyed"][0]
    sh("cu-ci test --repeat 0 -- true", 2)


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
    totals = {line["cuProfile"]["id"]: line["cuProfile"]["total_units"]
              for line in lines(CAPTURE) if "cuProfile" in line}
    traced = {number: totals[call["profile"]] for number, line in enumerate(lines(CAPTURE), 1)
              for call in line.get("cuCalls", []) if call and "profile" in call}
    assert traced == charged and len(charged) == 6
    assert not [name for name in os.listdir("tmp") if name.startswith("cu-")]
