"""Inputs that are easy to misread, count twice or pass over. Each figure is that of the made-up call."""
import json

import pytest
from addresses import base58
from calls import BUDGET, LOGGER, ORACLE, SYSTEM, TOKEN, VAULT, Call, builtin, costs, log, record, reply, text
from calls import transaction
from harness import parsed, report, sh, write

SWAP = Call("Swap", 5_000, ["amounts 1, 2", builtin(SYSTEM), Call("Price", 850, program=ORACLE)])
LINES = SWAP.lines()
GOOD = log(Call("Open", 700))


def totals(content):
    return [(each["total_cu"], each["total_basis"]) for each in parsed(content)]


@pytest.mark.parametrize("width", range(32, 90, 3))
def test_lines_wrapped_at_any_width_stop_a_gate(width):
    wrapped = text(line[at:at + width] for line in Call("Swap", 95_000).lines() for at in range(0, len(line), width))
    write("a.log", GOOD + wrapped + GOOD)
    assert sh("cu-ci run a.log --budget 10000", None).code in (1, 3)


@pytest.mark.parametrize("lost", [
    f"got {' '.join(LINES)}\n", f"[{' '.join(LINES)}]\n", text(f"<li>{line}</li>" for line in LINES),
    json.dumps({"msg": " | ".join(LINES)}) + "\n", f"test b ... {'; '.join(LINES)};\n"])
def test_an_unread_line_is_damage_with_its_cause(lost):
    write("a.log", GOOD + lost + GOOD)
    sh("cu-ci run a.log --budget 10000", 3)
    assert "on a line of its own" in sh("cu-parse a.log | cu-tree").out


@pytest.mark.parametrize("prose", [
    "swap consumed 5000 of 200000 compute units", "Program swap consumed 500 CU", "it counts invoke [1] lines",
    f"Deployed Program {VAULT}", f"Program {VAULT} is deployed", "> Invoking the linter", "Invoking hooks"])
def test_prose_is_no_damage(prose):
    write("a.log", f"{GOOD}{prose}\n{GOOD}")
    sh("cu-ci run a.log --budget 10000")


@pytest.mark.parametrize("content", [
    f"failed: {','.join(LINES)}.", f"[{', '.join(LINES)}]", json.dumps({"msg": "logs: " + ",".join(LINES)}),
    f"can't send: {chr(10).join(['output:', *LINES])!r}", repr({"out": "\n".join(LINES), "code": 5}),
    f"stdout={chr(10).join(LINES).encode()!r}"])
def test_a_log_on_one_line_is_read(content):
    (found,) = parsed(content + "\n")
    assert (found["total_cu"], found["status"], found["cpi_count"]) == (6_000, "success", 2) and "warnings" not in found
    assert found["instructions"][0]["logs"][1] == "Program log: amounts 1, 2"


def test_a_paste_with_no_break_spaces():
    assert totals(GOOD + text(LINES).replace(" ", "\u00a0")) == [(700, "derived"), (6_000, "derived")]


def test_a_joined_log_with_free_text():
    lines = Call("", 0, program=SYSTEM, error="custom program error: 0x1").lines()
    lines.insert(1, "Transfer: insufficient lamports 5, need 7")
    (found,) = parsed(f"Error: {','.join(lines)}\n")
    assert (found["instructions"][0]["logs"], found["error"]) == ([lines[1]], "custom program error: 0x1")


def spew(lines, units):
    items = "".join(f'  (string) (len={len(line)}) "{line}",\n' for line in lines)
    return ("(*rpc.SimulateTransactionResult)(0xc0001a2000)({\n Err: (interface {}) <nil>,\n"
            f" Logs: ([]string) (len={len(lines)} cap=16) {{\n{items} }},\n Accounts: ([]*rpc.Account) <nil>,\n"
            f" UnitsConsumed: (*uint64)(0xc0000140a8)({units})\n}})\n")


PROFILE = {"computeUnitsConsumed": 6_000, "logMessages": LINES}
PROTOBUF = text(["meta {", "  fee: 5000", *(f'  log_messages: "{line}"' for line in LINES),
                 "  compute_units_consumed: 6000", "}"])


@pytest.mark.parametrize("content", [
    json.dumps({"transactionProfile": PROFILE, "instructionProfiles": [PROFILE]}), PROTOBUF, spew(LINES, 6_000),
    json.dumps({"log_messages": ["Instruction: Swap"], "raw_logs": LINES, "units_consumed": 6_000}),
    json.dumps({"raw_logs": LINES, "log_messages": ["Instruction: Swap"], "units_consumed": 6_000})])
def test_each_transaction_counts_once_with_its_total(content):
    assert totals(f"{content}\n" * 2) == [(6_000, "reported")] * 2


def test_our_own_report_is_no_capture():
    write("a.log", GOOD)
    sh("cu-ci run a.log --raw-logs --format json > report.json; cu-ci run report.json", 5)


@pytest.mark.parametrize("paste", [
    "#1 Vault instruction\n> Invoking Oracle\n  > Program consumed: 40 of 900 compute units\n"
    "  > Program returned success\n> Program consumed: 300 of 1000 compute units\n> Program returned success\n",
    "> Program log: Instruction: Open\n> Program returned success\n",
    '| > Program logged: "hi" |\n| > Program consumed: 8 of 9 compute units |\n'])
def test_another_explorers_paste_is_refused(paste):
    write("a.log", paste)
    assert "cu-fetch --signature" in sh("cu-ci run a.log", 5).err


@pytest.mark.parametrize("keys, data", [
    (f'["{TOKEN}"]', '{"type": "Buffer", "data": [12, 5]}'), (f'["{TOKEN}"]', '{"0": 12, "1": 5}'),
    (f"[{TOKEN}]", "[12, 5]"), (f"[ PublicKey [PublicKey({TOKEN})] {{ _bn: <BN: 6> }} ]", "<Buffer 0c 05>"),
    (f"[ '{TOKEN}' ]", "Uint8Array(2) [ 12, 5 ]")])
def test_a_message_as_libraries_print_it(keys, data):
    message = f"staticAccountKeys: {keys}, compiledInstructions: [{{ programIdIndex: 0, data: {data} }}]"
    logs = json.dumps(Call(own=105, program=TOKEN).lines())
    (found,) = parsed(f"{{ meta: {{ logMessages: {logs} }}, transaction: {{ message: {{ {message} }} }} }}\n")
    assert (found["instructions"][0]["instruction"], found["instructions"][0]["data"]) == ("TransferChecked", "0c05")


TWO = transaction(Call("Open", 700), Call("Write", 900))
NAMED = "Error processing Instruction 1: instruction modified data of a read-only account"
LATE = f"failed to verify account {ORACLE}: instruction modified data of a read-only account"
PRECOMPILED = {"message": {"instructions": [
    {"programId": program} for program in ("Ed25519SigVerify111111111111111111111111111", VAULT, VAULT)]}}


@pytest.mark.parametrize("content, fails", [
    (text([*TWO, LATE], LOGGER), True), (reply([*TWO, LATE]), True), (record(TWO, status=NAMED), True),
    (reply(TWO, err={"InstructionError": [1, "ReadonlyDataModified"]}), True),
    (reply(TWO, err={"InstructionError": [2, "ReadonlyDataModified"]}, transaction=PRECOMPILED), True),
    (f"Message: Transaction simulation failed: {NAMED}.\nLogs: \n{json.dumps(TWO, indent=2)}.\n", True),
    (reply(TWO, err={"InstructionError": [2, "UnsupportedProgramId"]}), False),
    (reply(TWO, err={"InsufficientFundsForRent": {"account_index": 1}}), False)])
def test_an_instruction_that_fails_after_its_success_line(content, fails):
    write("a.log", content)
    assert costs(report("run a.log")) == {f"{VAULT}::Open": 700, f"{VAULT}::Write" + "/failed" * fails: 900}


def test_a_builtin_that_runs_out_takes_nothing_from_the_transaction_before():
    starved = Call(program=SYSTEM, error="Computational budget exceeded").lines()
    assert "units_consumed" not in parsed(text(Call("A", 900).lines() + starved))[0]["instructions"][1]
    assert parsed(text(Call("A", 900).lines(1_000) + starved))[0]["instructions"][1]["units_consumed"] == 100


def test_builtins_at_a_guessed_boundary_are_uncertain():
    call, system = Call("A", 900), builtin(SYSTEM)
    for limit, uncertain in ((1_400_000, 150), (203_000, None)):
        first, second = parsed(text(transaction(call, system, limit=limit) + transaction(call, limit=limit)))
        assert (first["total_cu"], first.get("uncertain_cu"), second.get("uncertain_cu")) == (1_050, uncertain, None)
    assert "requested_limit" not in parsed(text(builtin(BUDGET).lines() + call.lines(400_000)))[0]


def test_a_renamed_fault_may_have_drained_the_meter():
    lines = Call("A", 15, error="instruction modified data of an account it does not own").lines()
    assert totals(text(lines)) == [(15, "lower_bound")]
    assert [parsed(reply(lines, units))[0]["instructions"][0]["basis"] for units in (15, 200_000)] == [
        "reported", "derived"]


@pytest.mark.parametrize("messages, name", [
    (["Instruction: Créer Dépôt 5"], "Créer Dépôt"), (["Instruction: 交换"], "交换"), (["Instruction: Swap🚀"], "Swap"),
    (["Instruction: " + "Ab" * 100], "Ab" * 100), (["Instruction: Vault::open(5)"], "Vault::open"),
    (["Instruction: Create Accounts v3"], "Create Accounts v3"), (["FeeInstruction::Set"], "FeeInstruction::Set"),
    (["Op::Pay { amount: 5 }"], "Op::Pay"), (["VaultError::Closed"], None), (["std::mem"], None),
    (["IX: Mint New Edition from Master"], "Mint New Edition from Master"), (["slot 5", "Ix: Burn"], "Burn"),
    (["IX: start_game, passed 3 accounts"], "start_game")])
def test_a_logged_name(messages, name):
    assert parsed(log(Call(own=900, steps=messages)))[0]["instructions"][0].get("instruction") == name


def test_tokens_batch():
    message = {"instructions": [{"programId": TOKEN, "data": base58(b"\xff\1")}]}
    (found,) = parsed(reply(Call(own=90, program=TOKEN).lines(), transaction={"message": message}))
    assert found["instructions"][0]["instruction"] == "Batch"


@pytest.mark.parametrize("code, name", [(1002, "IdlAccountNotEmpty"), (2040, "ConstraintDuplicateMutableAccount")])
def test_anchors_newer_errors(code, name):
    write("idl.json", json.dumps({"address": VAULT, "instructions": []}))
    write("a.log", log(Call(own=9, error=f"custom program error: {code:#x}")))
    assert f'"name":"{name}"' in sh("cu-parse a.log | cu-tree --idl idl.json").out


def test_a_saved_rpc_error_is_quoted():
    write("a.json", json.dumps({"jsonrpc": "2.0", "error": {"code": -32009, "message": "Slot 5 was skipped"}}))
    write("b.log", GOOD)
    assert "Slot 5 was skipped" in sh("cu-ci run a.json", 5).err
    assert "Slot 5 was skipped" in sh("cu-ci run a.json b.log").err


def test_a_flag_replaces_the_provenance_of_a_capture():
    write("a.log", '{"cuProvenance":{"runtime":"old","seed":"0"}}\n' + GOOD)
    found = sh("cu-parse a.log --provenance runtime=new").records("provenance")
    assert [(each["key"], each["value"]) for each in found] == [("seed", "0"), ("runtime", "new")]
