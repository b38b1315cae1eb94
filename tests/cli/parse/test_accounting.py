"""What a transaction cost, against what real runtimes charged."""
import base64
import csv
import json
import random
import struct

import pytest
from addresses import base58
from calls import (BUDGET, ORACLE, SYSTEM, TOKEN, VAULT, VOTE, Call, builtin, codes, deposit, frames, reply, text,
                   transaction)
from harness import FIXTURES, read, sh, transactions, write

pytestmark = pytest.mark.usefixtures("both_builds")
CHARGED = list(csv.DictReader(read(FIXTURES / "charged.tsv").splitlines(), delimiter="\t"))


def only(content):
    write("a.log", content)
    (found,) = transactions("a.log")
    return found


@pytest.mark.parametrize("row", CHARGED, ids=[row["file"] for row in CHARGED])
def test_recorded_runs(row):
    found = transactions(FIXTURES / row["file"])
    total = sum(each.get("total_cu", 0) for each in found)
    assert found and row["transactions"] in ("-", str(len(found)))
    assert row["failed"] in ("-", str(sum(each["status"] == "failed" for each in found)))
    assert row["warning"] == "-" or any(row["warning"] in codes(each) for each in found)
    if any(each["total_basis"] == "lower_bound" for each in found):
        assert row["basis"] == "-" or (row["basis"] == "bound" and total <= int(row["charged_cu"]))
    else:
        assert row["charged_cu"] in ("-", str(total))


def test_the_innermost_failure_is_the_cause():
    (found,) = transactions("$FIXTURES/runtime/38_exhaust_in_cpi.log")
    assert found["error"] == "exceeded CUs meter at BPF instruction"
    assert found["instructions"][1]["error"] == "Program failed to complete"


def test_a_cause_on_a_line_of_its_own():
    assert transactions("$FIXTURES/captures/failed-to-complete.log")[0]["error"] == "BPF program panicked"


@pytest.mark.parametrize("name, limit", [("04_memo", 200_000), ("08_price_only_memo", 203_000),
                                         ("11_limit_over_max", 1_400_000), ("36_exhaust_loop", 5_000)])
def test_requested_limit(name, limit):
    assert transactions(f"$FIXTURES/runtime/{name}.log")[0]["requested_limit"] == limit


def test_a_reported_total_settles_a_fault():
    (bare,) = transactions("$FIXTURES/runtime/32_fail_access_violation.log")
    (whole,) = transactions("$FIXTURES/rpc/32_fail_access_violation.simulate.json")
    assert (bare["total_cu"], bare["total_basis"], codes(bare)) == (28, "lower_bound", {"lower_bound"})
    assert (whole["instructions"][0]["units_consumed"], whole["logged_cu"]) == (200_000, 28)


def test_a_builtin_that_runs_out_takes_what_is_left():
    last = Call(program=SYSTEM, error="Computational budget exceeded")
    found = only(text(transaction(Call("A", 900), last, limit=1_000)))
    assert (found["total_cu"], found["total_basis"]) == (1_000, "derived")


def test_heap_is_charged_for_each_instruction():
    without_total = json.loads(read(FIXTURES / "rpc/13_heap_256k.getTransaction.json"))
    del without_total["result"]["meta"]["computeUnitsConsumed"]
    assert only(json.dumps(without_total))["total_cu"] == 536
    lines = builtin(BUDGET).lines() + Call("A", 900).lines(9_850) + Call("B", 100).lines(9_850 - 900 - 56)
    assert only(text(lines))["total_cu"] == 150 + 900 + 100 + 2 * 56


def test_builtins_were_once_free():
    lines = builtin(SYSTEM).lines() + Call("A", 900, [builtin(SYSTEM)]).lines()
    found = only(reply(lines, 1_050))
    assert [frame["self_units"] for frame in frames(found["instructions"])] == [0, 1_050, 0]


def test_a_total_that_leaves_out_the_failure_does_not_win():
    found = only(reply(transaction(builtin(BUDGET), Call("A", 32_000, error="no")), 150, "failed"))
    assert (found["total_cu"], codes(found)) == (32_150, {"envelope_too_low"})


def test_a_builtin_of_varied_cost_is_a_lower_bound():
    proof = "Program ZkE1Gama1Proof11111111111111111111111111111"
    found = only(text([f"{proof} invoke [1]", "VerifyZeroCiphertext", f"{proof} success"]))
    assert (found["total_cu"], found["total_basis"]) == (2_600, "lower_bound")


def test_boundaries_follow_the_chain_of_what_was_left():
    sent = [transaction(builtin(BUDGET), Call("A", 900), builtin(SYSTEM), Call("B", 70), limit=50_000),
            transaction(builtin(BUDGET), builtin(BUDGET), Call("A", 901), builtin(SYSTEM), limit=77_777),
            transaction(Call("A", 902)), transaction(builtin(VOTE)),
            transaction(Call("A", 903, error="no")), transaction(builtin(SYSTEM))]
    write("a.log", text(line for lines in sent for line in lines))
    found = transactions("a.log")
    assert [each["total_cu"] for each in found] == [1_270, 1_351, 902, 2_100, 903, 150]
    assert all(each["boundary_inferred"] for each in found)
    assert "boundary_inferred" not in only(text(sent[0]))


KEYS = [bytes([7] * 32), bytes([8] * 32), bytes(32),
        bytes.fromhex("0306466fe5211732ffecadba72c39be7bc8ce5bbc5f7126b2c439b3a40000000")]
TRANSFER = struct.pack("<IQ", 2, 5)


def test_a_legacy_transaction_on_the_wire():
    instructions = [(3, struct.pack("<BI", 2, 9_000)), (3, struct.pack("<BQ", 3, 77)), (2, TRANSFER)]
    wire = (b"\1" + bytes(range(64)) + bytes([1, 0, 2, 4]) + b"".join(KEYS) + bytes(32) + b"\3" +
            b"".join(bytes([program, 0, len(data)]) + data for program, data in instructions))
    lines = transaction(builtin(BUDGET), builtin(BUDGET), builtin(SYSTEM))
    for encoded in ([base64.b64encode(wire).decode(), "base64"], [base58(wire), "base58"], base58(wire)):
        found = only(reply(lines, 450, transaction=encoded))
        assert found["signature"] == base58(bytes(range(64)))
        assert (found["requested_limit"], found["unit_price"], found["writable_accounts"]) == (9_000, 77, 2)
        assert [frame["instruction"] for frame in found["instructions"]] == [
            "SetComputeUnitLimit", "SetComputeUnitPrice", "Transfer"]


def test_version_1_carries_its_budget_in_the_message():
    """The layout is SIMD-0385's: a fee and a limit in the config, and the signatures last."""
    wire = (bytes([129, 1, 0, 1]) + struct.pack("<I", 0b111) + bytes(32) + bytes([1, 3]) + b"".join(KEYS[:3]) +
            struct.pack("<QI", 5, 4_321) + struct.pack("<BBH", 2, 2, 12) + b"\0\1" + TRANSFER + bytes([9] * 64))
    as_json = {"signatures": [base58(bytes([9] * 64))], "message": {
        "accountKeys": [base58(key) for key in KEYS[:3]],
        "transactionConfig": {"computeUnitLimit": 4_321, "heapSize": None, "priorityFee": 5},
        "instructions": [{"programIdIndex": 2, "accounts": [0, 1], "data": base58(TRANSFER)}]}}
    for form in ([base64.b64encode(wire).decode(), "base64"], as_json):
        found = only(reply(builtin(SYSTEM).lines(), 150, transaction=form, version=1))
        assert (found["signature"], found["requested_limit"]) == (base58(bytes([9] * 64)), 4_321)
        assert found["instructions"][0]["instruction"] == "Transfer"


def test_inner_instructions_are_named_from_their_data():
    (found,) = transactions("$FIXTURES/rpc/15_token_ata_create.getTransaction.json")
    assert [frame["instruction"] for frame in frames(found["instructions"])] == [
        "Create", "GetAccountDataSize", "CreateAccount", "InitializeImmutableOwner", "InitializeAccount3"]


def test_a_precompile_does_not_shift_the_names():
    parsed = [{"programId": "Ed25519SigVerify111111111111111111111111111", "data": "2"},
              {"programId": SYSTEM, "parsed": {"type": "advanceNonce", "info": {"type": "x"}}},
              {"programId": TOKEN, "parsed": {"type": "transferChecked"}}]
    lines = transaction(builtin(SYSTEM), Call(own=105, program=TOKEN))
    found = only(reply(lines, 255, transaction={"message": {"instructions": parsed}}))
    assert [frame["instruction"] for frame in found["instructions"]] == ["AdvanceNonceAccount", "TransferChecked"]


@pytest.mark.parametrize("messages, name", [
    (["Instruction: Init Pool"], "Init Pool"), (["Instruction: Swap amount=5"], "Swap"),
    (["Mango: ConsumeEvents"], "ConsumeEvents"), (["CreateIdempotent"], "CreateIdempotent"),
    (["hello", "Instruction: Late"], "Late"), (["hello", "Second"], None), (["amount: 500"], None),
    (["Error: InsufficientFunds"], None), ([ORACLE], None), ([VAULT], None), (["OK"], None)])
def test_names_from_messages(messages, name):
    assert only(text(Call(own=900, steps=messages).lines()))["instructions"][0].get("instruction") == name


def test_names_from_the_config():
    write("cu-profiler.yaml", f"program_labels: {{{VAULT}: vault}}\ninstruction_names:\n"
          "  vault: {Open: {log: 'op=1'}, Shut: {data: '0A01'}}\n")
    listed = [{"programId": VAULT, "data": base58(data)} for data in (b"\1", b"\x0a\1\7", b"\x0a\2")]
    lines = transaction(Call(own=300, steps=["op=1 x"]), Call(own=200), Call(own=100))
    found = only(reply(lines, 600, transaction={"message": {"instructions": listed}}))
    assert [frame.get("instruction") for frame in found["instructions"]] == ["Open", "Shut", None]


def test_figures_saturate():
    most = 2**64 - 1
    found = only(reply(Call("A", most).lines(most) + deposit().lines()))
    assert found["total_cu"] == found["logged_cu"] == most


def test_a_vote_is_read_alike_whatever_came_before_it():
    """cu-tree writes most votes from an earlier one, but under -vvv builds each."""
    vote, other = f"Program {VOTE}", f"Program {VAULT}"
    whole = [[f"{vote} invoke [1]", f"{vote} success"]] * 12 + [
        [f"{other} invoke [1]", f"{other} consumed 500 of 200000 compute units", f"{other} success"]] * 3
    stray = [f"{vote} invoke [1]", f"{vote} invoke [2]", f"{vote} success", f"{vote} failed: no", f"{other} success",
             f"{vote} consumed 7 of 9 compute units", "Program log: Instruction: A", "Log truncated",
             "failed to verify account A: no", "CU_SCENARIO a", "test b ... ",
             json.dumps({"meta": {"err": None, "logMessages": whole[0]}})]
    chance = random.Random(3)
    pieces = chance.choices(whole + [[line] for line in stray], [4] * len(whole) + [1] * len(stray), k=20_000)
    write("a.log", "".join(f"{line}\n" for piece in pieces + whole[:3] for line in piece))
    usual, built = (sh(f"cu-parse a.log | cu-tree {flag}").records("transaction") for flag in ("", "-vvv"))
    assert usual == built
    assert sum(sent.get("total_cu") == 2100 for sent in usual) > 5000
