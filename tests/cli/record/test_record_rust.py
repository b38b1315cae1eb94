"""cu-record on real LiteSVM, Mollusk and solana-program-test suites that know nothing of it."""
import json
import re
from pathlib import Path

import pytest
from harness import ROOT, read, report, transactions, write
from loopback import Reply, serve
from recording import NEWER_NODE, SUITES
from rust_state import check_replay, check_state
from rust_suite import SOURCE, captured, cargo_sh, suite_in

pytestmark = pytest.mark.toolchains
RUNTIMES = ["litesvm", "mollusk", "program-test"]
LITESVM = "cargo test --locked -p on-litesvm"
PROGRAM_TEST = "cargo test --locked -p on-program-test"


@pytest.fixture
def suite():
    with suite_in() as opened:
        yield opened


def test_the_parts_of_the_hooks_that_need_no_runtime():
    assert " 0 failed" in cargo_sh(f"rustc --edition 2021 --test {ROOT}/tests/rust/hooks.rs && ./hooks").out


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_every_runner_gives_the_charged_costs_and_a_new_test_moves_no_other(suite, runtime):
    first = suite.record(f"cargo test --locked -p on-{runtime}")
    check_state(runtime)
    check_replay()
    assert any("InitializeMint2" in name for name in report("run capture.ndjson").scenarios())
    write("Makefile", f"test:\n\tcargo test --locked -p on-{runtime} -- --test-threads=1\n")
    extended = suite.record('make -f "$OUT/Makefile"', EXTRA="1")
    assert extended.pop("deposits > a_new_case") and extended.pop("withdrawals > a_new_case")
    assert extended == first
    # nextest has other values of new_unique, and so other bumps.
    cargo_sh("mv capture.ndjson cargo.ndjson")
    assert suite.record(f"cargo nextest run --locked -p on-{runtime}", EXTRA="1").keys() > first.keys()
    cargo_sh("cu-ci compare capture.ndjson --against cargo.ndjson --max-regression-units 0")
    assert read(suite.folder / "Cargo.lock") == read(SOURCE / "Cargo.lock")


def test_a_benchers_cases_keep_their_names(suite):
    suite.run('cu-record --output "$OUT/capture.ndjson" -- cargo test --locked -p on-mollusk --bench table')
    table = {name: int(units) for name, units in re.findall(r"(?m)^\| (\w+) +\| (\d+) ", read("compute_units.md"))}
    assert {found["test"]: found["total_cu"] for found in transactions("capture.ndjson")} == {
        "on-mollusk::table > main > little": table["little"], "on-mollusk::table > main > much": table["much"],
        "on-mollusk::table > main > demo.v0 > much": table["much"]}


def test_a_recording_in_which_no_test_got_a_name_never_passes(suite):
    """A test program that was moved is not known as one."""
    built = suite.run(f"cu-record -- {LITESVM} --test deposits --no-run --message-format json 2>&1", None).out
    programs = [json.loads(line).get("executable") or "" for line in built.splitlines() if line.startswith("{")]
    (program,) = (path for path in programs if "deposits-" in path)
    Path("moved").write_bytes(Path(program).read_bytes())
    Path("moved").chmod(0o755)
    for command, code in (('"$OUT/moved"', 3), (f"""sh -c '"$OUT/moved" && {program}'""", 0)):
        done = suite.run(f'cu-record --output "$OUT/capture.ndjson" -- {command}', None)
        assert ("got a name" in done.err) == bool(code)
        cargo_sh("cu-ci compare capture.ndjson --against capture.ndjson", code)


def test_just_and_anchor_give_the_same_costs(suite):
    expected = suite.record(LITESVM)
    write("justfile", f"test:\n    {LITESVM}\n")
    assert suite.record('just --working-directory . --justfile "$OUT/justfile"') == expected
    libraries = NEWER_NODE / "x86_64-conda-linux-gnu/sysroot/lib64"
    anchor = (f"{libraries}/ld-linux-x86-64.so.2 --library-path {libraries}:/usr/lib/x86_64-linux-gnu "
              f"{SUITES}/node-old/node_modules/@anchor-lang/cli/anchor")
    with serve(lambda request: Reply(status=400)) as node:
        write("Anchor.toml", f'[provider]\ncluster = "{node.url}"\nwallet = "id.json"\n'
                             f'[scripts]\ntest = "cd {suite.folder} && {LITESVM}"\n')
        command = f'cd "$OUT" && {anchor} test --skip-build --skip-deploy --skip-local-validator'
        assert suite.record(f"sh -c '{command}'") == expected


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_transactions_repeat_byte_for_byte_under_one_seed_only(suite, runtime):
    def first_transaction(options):
        suite.record(f"cargo test --locked -p on-{runtime} --test deposits", options)
        wire = captured("little_work")[0]["transaction"][0]
        # solana-program-test draws its blockhash from the clock, which changes the signatures too.
        return wire[176:280] if runtime == "program-test" else wire

    assert first_transaction("") == first_transaction("--seed 0") != first_transaction("--seed 1")


def test_no_seed_leaves_keys_random(suite):
    runs = []
    for _ in range(2):
        suite.record(f"{LITESVM} --test deposits", "--no-seed")
        runs.append(captured("little_work")[0]["transaction"])
    assert runs[0] != runs[1]


def test_a_retried_test_counts_once(suite):
    costs = suite.record("cargo nextest run --locked -p on-litesvm --retries 1 passes_on_a_retry", FLAKY="1")
    assert len(costs["ways > passes_on_a_retry"]) == 1


def test_threads_of_one_name_get_their_own_keys(suite):
    suite.record(f"{LITESVM} --test ways sends_from_threads")
    assert len({record["transaction"][0] for record in captured("sends_from_threads")}) == 10


@pytest.mark.parametrize("runtime, test", [("litesvm", "logs_past_the_limit"), ("mollusk", "logs_past_the_limit"),
                                           ("program-test", "with_metadata")])
def test_a_long_log_is_whole(suite, runtime, test):
    suite.record(f"cargo test --locked -p on-{runtime} --test ways {test}")
    assert sum("filler" in line for line in captured(test)[-1]["meta"]["logMessages"]) == 200


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_a_failure_keeps_its_error(suite, runtime):
    suite.record(f"cargo test --locked -p on-{runtime} --test deposits a_refusal")
    assert captured("a_refusal")[-1]["meta"]["err"] == {"InstructionError": [0, {"Custom": 42}]}


@pytest.mark.parametrize("runtime", ["litesvm", "mollusk"])
@pytest.mark.parametrize("runner", ["cargo test", "cargo nextest run"])
def test_profiles_add_up_to_each_tests_charge_and_need_no_other_build(suite, runtime, runner):
    command = f"{runner} --locked -p on-{runtime}"
    suite.record(f"{command} --test deposits")
    assert "Compiling" not in suite.profile(command).err


def test_a_binary_that_cargo_test_builds_keeps_random_keys(suite):
    tool = '"$CARGO_TARGET_DIR/debug/new-key" >> "$OUT/keys"'
    suite.run(f"cu-record -- sh -c '{LITESVM} --test deposits && {tool} && {tool}'")
    assert len(set(read("keys").split())) == 2


def test_a_hook_that_cannot_write_lets_the_tests_run_and_never_passes(suite):
    suite.record(f"{LITESVM} --test deposits")
    write("limited", '#!/bin/sh\ntrap "" XFSZ\nulimit -f 8\nexec "$@"\n')
    runner = f"""--config 'target."cfg(unix)".runner = "sh {Path.cwd()}/limited"'"""
    done = suite.run(f'cu-record --output "$OUT/capture.ndjson" -- {LITESVM} --test deposits {runner}', None)
    assert "4 passed" in done.err and "cannot write" in done.err
    cargo_sh("cu-ci baseline save capture.ndjson", 3)


def test_a_native_program_is_named_and_never_passes(suite):
    done = suite.run(f'cu-record --output "$OUT/capture.ndjson" -- {PROGRAM_TEST} --test ways -- --ignored', None)
    assert "5Z6Ay5NEcbg3xhopc522sBCRXQujkTiuDRnHGfQdcnSf ran natively under processor!" in done.err
    assert [record.keys() & {"cuLost", "meta"} for record in captured("natively")] == [{"cuLost"}]
    cargo_sh("cu-ci baseline save capture.ndjson", 3)


@pytest.mark.parametrize("host, options, is_sent", [("node.invalid", "", False), ("node.invalid", "--no-seed", True),
                                                    ("localhost", "", True)])
def test_seeded_keys_never_reach_a_remote_node(suite, host, options, is_sent):
    """The suite resolves either name to the listener here."""
    with serve(lambda request: Reply(status=400)) as node:
        done = suite.run(f"cu-record {options} -- {PROGRAM_TEST} --test remote -- --ignored", None,
                         HOST=host, PORT=str(node.server_port))
    assert "1 passed" in done.err
    assert any(request.json["method"] == "sendTransaction" for request in node.requests) == is_sent
    assert ("--no-seed" in done.err) != is_sent
