"""Each instruction has a row of its own under its whole name, and stored files follow it there."""
import base64
import json

import pytest
from addresses import base58
from calls import (LABELS, ORACLE, SYSTEM, TOKEN, VAULT, VOTE, Call, builtin, costs, diagnostics, log, reply, text,
                   transaction)
from harness import FIXTURES, read, report, sh, transactions, write
from suite_logs import FINISHED, sent

TOKEN_2022 = "TokenzQdBNbLqP5VEhdkAS6EPFLC1PHnBqCXEpPxuEb"
STORED = FIXTURES / "stored"


def recording(tests=("both", "dear", "empty", "set", "pause"), error="", **changed):
    """What fixtures/stored/rows-* were made from, with `changed` costs. `error` is that of the dear call."""
    cost = {"cheap": 31, "dear": 10_035, "empty": 500, "set": 700, "fee": 4_000, "authority": 30_000, "pause": 1_246,
            "resume": 1_067, **changed}

    def pausable(name, units):
        return Call("PausableExtension", units, [f"PausableInstruction::{name}"], TOKEN_2022), b""

    cheap, dear = (Call(own=cost["cheap"]), b"\0\7"), (Call(own=cost["dear"], error=error), b"\2\7")
    calls = {"both": [dear, cheap], "dear": [dear], "empty": [(Call(own=cost["empty"]), b"")],
             "set": [(Call(name, cost[name.split()[-1].lower()], program=ORACLE), b"")
                     for name in ("Set", "Set fee", "Set authority")],
             "pause": [pausable("Pause", cost["pause"]), pausable("Resume", cost["resume"])]}
    return "".join(sent(test, call, 10 * len(test) + at, data)
                   for test in tests for at, (call, data) in enumerate(calls[test])) + FINISHED


ROWS = {"cheap": "vault::0x00", "dear": "vault::0x02", "empty": "vault", "set": "oracle::Set",
        "fee": "oracle::Set fee", "authority": "oracle::Set authority",
        "pause": "Token-2022::PausableExtension::Pause", "resume": "Token-2022::PausableExtension::Resume"}


@pytest.fixture(autouse=True)
def labels():
    write("cu-profiler.yaml", LABELS)


def failing(result):
    return {name for name, scenario in result.scenarios().items() if scenario["status"] != "pass"}


def test_each_instruction_has_a_row():
    write("a.log", recording())
    assert costs(report("run a.log")) == dict(zip(ROWS.values(), (31, 10_035, 500, 700, 4_000, 30_000, 1_246, 1_067)))
    assert sh("cu-ci run a.log").out.count("instruction_names") == 1


def test_only_a_recording_is_split_by_first_byte():
    listed = {"message": {"instructions": [{"programId": VAULT, "data": base58(b"\2")}]}}
    write("a.log", reply(transaction(Call(own=9)), 9, transaction=listed))
    assert costs(report("run a.log")) == {"vault": 9}


@pytest.mark.parametrize("messages, name", [
    (["Instruction: Set fee to 30"], "Set fee"), (["Instruction: Withdraw USDC"], "Withdraw USDC"),
    (["Instruction: set-authority: " + ORACLE], "set-authority"), (["Instruction: Close " + ORACLE], "Close"),
    (["Instruction: Add to pool."], "Add to pool"), (["Instruction: Swap - 5"], "Swap"),
    (["Instruction: Fees", "FeeInstruction: Collect"], "Fees::Collect"),
    (["Instruction: Swap", "AmmInstruction::Swap"], "Swap"), (["Instruction: Swap", "Side::Bid"], "Swap")])
def test_a_logged_name_is_whole(messages, name):
    write("a.log", log(Call(own=900, steps=messages)))
    assert transactions("a.log")[0]["instructions"][0]["instruction"] == name


@pytest.mark.parametrize("logged", ["", "TransferFeeExtension"])
def test_an_extension_is_named_by_its_second_byte(logged):
    listed = {"message": {"instructions": [{"programId": TOKEN_2022, "data": base58(bytes([26, 5]))}]}}
    write("a.log", reply(transaction(Call(logged, 9, program=TOKEN_2022)), 9, transaction=listed))
    assert list(costs(report("run a.log"))) == ["Token-2022::TransferFeeExtension::SetTransferFee"]


@pytest.mark.parametrize("version", [2, 3, 4])
def test_a_stored_baseline_gates_each_new_row(version):
    compare = f"compare a.log --baseline {STORED}/rows-baseline-{version}.json"
    write("a.log", recording())
    same = report(compare)
    assert not failing(same) and all("baseline_comparison" in row for row in same.scenarios().values())
    before = costs(same)
    for call, row in ROWS.items():
        write("a.log", recording(**{call: before[row] + 3_000}))
        risen = report(compare, 1)
        comparison = risen.scenarios()[row]["baseline_comparison"]
        if call != "cheap" or version > 2:  # A histogram cannot tell which of two calls passed the other.
            assert failing(risen) == {row}
        assert [(blame["path"], blame["delta_units"]) for blame in comparison["blame"]] == [(row, 3_000)]


@pytest.mark.parametrize("version", [3, 4])
def test_a_call_that_now_fails_is_seen_in_its_new_row(version):
    write("a.log", recording(error="custom program error: 0x1"))
    assert "now fails" in sh(f"cu-ci compare a.log --baseline {STORED}/rows-baseline-{version}.json", 1).out


def test_saving_part_of_a_suite_keeps_the_gate_on_the_rest():
    write(".cu/baseline.json", read(STORED / "rows-baseline-3.json"))
    for part in (["dear"], ["empty"]):
        write("a.log", recording(part))
        sh("cu-ci baseline save a.log")
        write("a.log", recording(cheap=900))
        assert failing(report("compare a.log", 1)) == {"vault::0x00"}
    write("a.log", recording())
    sh("cu-ci baseline save a.log")
    assert set(json.loads(read(".cu/baseline.json"))["records"]) == set(ROWS.values())


def test_approving_one_row_approves_no_other():
    write(".cu/baseline.json", read(STORED / "rows-baseline-3.json"))
    write("a.log", recording(fee=5_000, authority=36_000))
    sh("cu-ci baseline approve 'Set fee' a.log")
    assert failing(report("compare a.log", 1)) == {"oracle::Set authority"}


def test_a_stored_config_gates_each_new_row():
    run = f"run a.log --config {STORED}/rows-init.toml"
    write("a.log", recording())
    report(run)
    for call in ("dear", "fee"):
        write("a.log", recording(**{call: 90_000}))
        (row,) = (name for name, found in report(run, 1).scenarios().items() if found["status"] == "fail")
        assert row.endswith(ROWS[call].split("::")[-1])


def test_rules_and_patterns_know_the_broader_name():
    write("a.log", recording())
    write("cu-profiler.yaml", LABELS + "ignore: ['Token-2022::PausableExtension', vault]\n"
          "scenario: {admin: {match: {instruction: Set}}}\n")
    assert report("run a.log").only()["measurement"]["sample_stats"]["count"] == 3
    write("cu-profiler.yaml", LABELS)
    assert set(costs(report("run a.log --scenario Token-2022::PausableExtension"))) == {ROWS["pause"], ROWS["resume"]}


def test_naming_an_instruction_keeps_its_baseline_and_its_budget():
    names = LABELS + "instruction_names: {vault: {Swap: {data: '02'}}}\n"
    write("a.log", recording())
    write("b.log", recording(dear=12_000))
    for saved, compared, row in ((LABELS, names, "vault::Swap"), (names, LABELS, "vault::0x02")):
        write("cu-profiler.yaml", saved)
        sh("rm -rf .cu; cu-ci baseline save a.log")
        write("cu-profiler.yaml", compared)
        assert not failing(report("compare a.log")) and failing(report("compare b.log", 1)) == {row}
    write("cu-profiler.yaml", names + "scenario: {'vault::0x02': {budget: 11000}}\n")
    assert failing(sh("rm -r .cu; cu-ci run b.log --format json", 1)) == {"vault::Swap"}


def test_a_first_byte_that_moves_with_the_keys_is_no_change():
    def bumps(keys, *units):
        return "".join(sent("abc"[at], Call(own=cu), keys + at, bytes([keys + at])) for at, cu in enumerate(units))

    write("a.log", bumps(1, 900, 5_000) + FINISHED)
    sh("cu-ci baseline save a.log")
    write("a.log", bumps(7, 900, 5_000) + FINISHED)
    assert not failing(report("compare a.log"))
    write("a.log", bumps(7, 900, 95_000) + FINISHED)
    assert failing(report("compare a.log", 1)) == {"vault::0x08"}


@pytest.mark.parametrize("name", [
    "WithdrawUSDCFromTreasuryTokenAccount", "CreateATAForUSDCAndWSTETHWithPDASeedsV2AndV3"])
def test_a_long_name_is_no_address(name):
    write("a.log", log(Call(name, 1_000, program=base58(bytes(range(9, 41))))))
    for form in ("table", "tree", "markdown", "junit", "html"):
        assert name in sh(f"cu-ci run a.log --format {form}").out
    assert f"{base58(bytes(range(9, 41)))[:4]}.." in sh("cu-ci run a.log").out


def test_a_terminal_keeps_figures_paths_and_tests_whole():
    test = "tests::processor::test_process_instructiontype_create_expects_a_funded_payer"
    path = "logs/" + "a-long-folder/" * 8 + "a.log"
    fault = "Access violation writing 41234 bytes at address 0x400002880 in an account of the input, of 10240 bytes"
    write("a.log", sent(test, Call("Create", 1_000)) + FINISHED)
    write(path, sent(test, Call("Create", 9_000)) + sent("faults", Call("Write", 7, error=fault)) + FINISHED)
    sh("cu-ci baseline save a.log")
    assert test in sh(f"cu-ci compare {path}", 1).out
    shown = sh(f"cu-parse {path} | cu-tree | cu-render").out
    assert f"{path}:1" in shown and shown.count("41234") == 2 and "..." not in shown


def test_a_lookup_table_loses_no_name_and_no_writable_account():
    # One signer, one program, and a table that gives one writable address and the System program.
    message = (bytes([0x80, 1, 0, 1, 2]) + bytes([7]) * 32 + bytes([8]) * 32 + bytes(32) + bytes([1, 1, 0, 1, 5, 1])
               + bytes([9]) * 32 + bytes([1, 1, 1, 0]))
    inner = [{"index": 0, "instructions": [{"programIdIndex": 3, "data": base58(bytes([2, 0, 0, 0]))}]}]
    lines = transaction(Call(own=900, steps=[builtin(SYSTEM)], program=base58(bytes([8]) * 32)))
    write("a.log", json.dumps({"transaction": [base64.b64encode(b"\1" + bytes(64) + message).decode(), "base64"],
                               "meta": {"err": None, "logMessages": lines, "innerInstructions": inner}}))
    (found,) = transactions("a.log")
    assert (found["instructions"][0]["children"][0]["instruction"], found["writable_accounts"]) == ("Transfer", 2)


@pytest.mark.parametrize("marks, size, name", [
    ({}, 8, "AccountDiscriminatorMismatch"), ({"spec": "quasar-idl/1.0.0"}, 8, None),
    ({"metadata": {"origin": "steel"}}, 8, None), ({}, 1, None),
    ({"spec": "quasar-idl/1.0.0", "errors": [{"code": 3002, "name": "Locked"}]}, 1, "Locked")])
def test_only_anchor_has_anchors_errors(marks, size, name):
    write("idl.json", json.dumps({"address": VAULT, "instructions": [{"name": "a", "discriminator": [1] * size}],
                                  **marks}))
    write("a.log", log(Call(own=900, error="custom program error: 0xbba")))
    (found,) = sh("cu-parse a.log | cu-tree --idl idl.json").records("transaction")
    assert found["instructions"][0].get("named_error", {}).get("name") == name


@pytest.mark.parametrize("error, kind", [
    ("Access violation in heap section at address 0x30001ff68 of size 8", "heap_fault"),
    ("Access violation writing 8 bytes at address 0x30001ff68 (in unallocated region)", "heap_fault"),
    ("Access violation in stack frame 3 at address 0x200003ff8 of size 8", "stack_fault"),
    ("exceeded max BPF to BPF call depth", "stack_fault"), ("division by zero", "vm_fault"),
    ("instruction modified data of a read-only account", "vm_fault")])
def test_a_fault_is_no_late_check(error, kind):
    write("a.log", reply(transaction(Call("Go", 24, error=error)), 200_000, {"InstructionError": [0, "x"]}))
    found = diagnostics(report("run a.log").only())
    assert list(found) == [kind] and "it faulted after 24 CU" in found[kind]["evidence"]


def test_a_fault_in_a_cpi_is_the_callees():
    error = "Access violation in stack frame 3 at address 0x200003ff8 of size 8"
    write("a.log", log(Call("Go", 9_000, [Call("Pay", 24, program=TOKEN, error=error)], error=error)))
    found = diagnostics(report("run a.log").only())
    assert "SPL Token::Pay faulted after 24 CU" in found["stack_fault"]["evidence"]


def test_a_vote_may_pay_for_a_proof():
    lines = transaction(builtin(SYSTEM), builtin(VOTE))
    write("a.log", reply(lines, 36_750) + reply(lines, 2_250) + reply(lines))
    found = [each["instructions"][1] for each in transactions("a.log")]
    assert [(vote["units_consumed"], vote["basis"]) for vote in found] == [
        (36_600, "derived"), (2_100, "derived"), (2_100, "lower_bound")]
    write("a.log", text(Call("Admin", 40_000, [builtin(VOTE)]).lines()))
    assert transactions("a.log")[0]["instructions"][0]["children"][0]["basis"] == "lower_bound"


def test_a_stretch_is_told_in_plain_words():
    def pay(own):
        return log(Call("Pay", own, [builtin(SYSTEM), Call("Batch", 400, program=TOKEN_2022)]))

    write("a.log", pay(3_000))
    write("b.log", pay(3_966))
    sh("cu-ci baseline save a.log")
    saved = read(".cu/baseline.json")
    write(".cu/baseline.json", saved.replace("and around its call to System Program", "spans a builtin"))
    assert ("+322 CU in the program's code, before it calls Token-2022::Batch (and around its call to System "
            "Program)") in " ".join(sh("cu-ci compare b.log", 1).out.split())
