"""Logs as people have them give the same answer as the clean log."""
import bz2
import gzip
import json
import lzma
import os
import pprint
import subprocess
import zipfile

import pytest
from calls import (LOGGER, ORACLE, SYSTEM, TOKEN, VAULT, Call, builtin, codes, costs, deposit, frames, log,
                   reading, record, reply, signature, text, transaction)
from harness import report, sh, transactions, write

pytestmark = pytest.mark.usefixtures("both_builds")

CALL = deposit()
CALL.steps[:0] = ["it's \"é\" {x} [y]", "it's \"so\"", "CU_PROFILER_BEGIN name=a", reading(199_000), reading(198_000),
                  "CU_PROFILER_END name=a", f"Program log: Program {VAULT} consumed 1 of 2 compute units"]
LINES = transaction(CALL, builtin(SYSTEM))
WANTED = (16_150, "success", [("Deposit", 16_000), ("Price", 4_000), ("Transfer", 2_000), (None, 150)], [899])


def essence(path="a.log"):
    (found,) = transactions(path)
    assert not codes(found)
    named = [(frame.get("instruction"), frame["units_consumed"]) for frame in frames(found["instructions"])]
    return found["total_cu"], found["status"], named, [scope["units_estimated"] for scope in found["scopes"]]


def node(expression):
    script = f"const logs = {json.dumps(LINES)}; {expression}"
    return subprocess.run(["node", "-e", script], capture_output=True, check=True, text=True).stdout


def rust(pretty=False):
    items = [json.dumps(line, ensure_ascii=False) for line in LINES]
    if not pretty:
        return (f"Ok(BanksTransactionResultWithSimulation {{ result: Some(Ok(())), simulation_details: Some("
                f"TransactionSimulationDetails {{ logs: [{', '.join(items)}], units_consumed: 16150 }}) }})\n")
    listed = "".join(f"            {item},\n" for item in items)
    return (f"Result {{\n    err: None,\n    logs: Some(\n        [\n{listed}        ],\n    ),\n"
            "    units_consumed: Some(\n        16150,\n    ),\n}\n")


def as_jest_prints(lines, dim="{}"):
    """What Jest 30 makes of `lines.forEach((line) => console.log(line))`."""
    origin = ["", "      at log (vault.test.js:9:31)", "          at Array.forEach (<anonymous>)"]
    return "".join(f"  {dim.format('console.log')}\n    {line}\n{text(map(dim.format, origin))}\n" for line in lines)


ENVELOPES = {
    "bare": lambda: text(LINES),
    "env_logger": lambda: text(LINES, LOGGER),
    "solana_logs": lambda: "Streaming transaction logs. Confirmed commitment\n" + record(LINES),
    "reply": lambda: reply(LINES, 16_150),
    "indented_reply": lambda: json.dumps(json.loads(reply(LINES, 16_150)), indent=2) + "\n",
    "reply_of_floats": lambda: reply(LINES, 16_150.0),
    "bare_array": lambda: json.dumps(LINES, indent=1) + "\n",
    "in_prose": lambda: f"don't panic {{ the reply was: {reply(LINES).strip()} and that's \"all\n",
    "notification": lambda: json.dumps({"params": {"result": {"value": {"logs": LINES, "err": None}}}}) + "\n",
    "geyser": lambda: json.dumps({"transaction": {"signature": signature(1), "meta": {
        "log_messages": LINES, "compute_units_consumed": "16150"}}}) + "\n",
    "rust": rust,
    "rust_pretty": lambda: rust(pretty=True),
    "rust_twice": lambda: f"called `unwrap()` on an `Err` value: {json.dumps(rust(), ensure_ascii=False)}\n",
    "node": lambda: node("console.log({errorLogs: [logs[1]], logs, unitsConsumed: 16150n})"),
    "node_list": lambda: node("console.log('logs:', logs)"),
    "node_coloured": lambda: node("console.dir({logs}, {colors: true})"),
    "jest": lambda: as_jest_prints(LINES),
    "jest_coloured": lambda: as_jest_prints(LINES, "\x1b[2m{}\x1b[22m"),
    "python": lambda: repr({"err": None, "logs": LINES}) + "\n",
}


def prefixed(prefix):
    return lambda content: text(content.splitlines(), prefix)


def logged_as(make):
    return lambda content: text(make(line) for line in content.splitlines())


WRAPPERS = {
    "none": lambda content: content,
    "github": prefixed("test\tRun tests\t2026-05-25T01:35:35.2997019Z "),
    "journald": prefixed("Aug 26 15:07:43 host agave-validator[812]: "),
    "step_name": prefixed("Program tests\tRun echo \"a\" in Bob's {job}\t2026-05-25T01:35:35.2997019Z "),
    "kubectl": prefixed("[pod/validator-0/agave] "),
    "pm2": prefixed("\x1b[32m0|Pay tests | \x1b[39m"),
    "coloured": lambda content: text(f"\x1b[32m{line}\x1b(B\x1b[m" for line in content.splitlines()),
    "gh_coloured": lambda content: WRAPPERS["github"](WRAPPERS["coloured"](content).replace("\x1b", "^[")),
    "json_logger": logged_as(lambda line: json.dumps({"message": line, "meta": {"err": None}})),
    "docker_file": logged_as(lambda line: json.dumps({"log": line + "\n", "stream": "stderr"})),
    "logfmt": logged_as(lambda line: f"level=debug msg={json.dumps(line)}"),
}


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("envelope", ENVELOPES)
def test_any_envelope_in_any_wrapper(envelope, wrapper):
    write("a.log", WRAPPERS[wrapper](ENVELOPES[envelope]()))
    assert essence() == WANTED and sh("cu-parse a.log").err == ""


def in_members(content):
    data = content.encode()
    return gzip.compress(data[:101]) + gzip.compress(b"") + gzip.compress(data[101:]) + bytes(9)


SAVINGS = {
    "crlf_bom": lambda content: content.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": lambda content: content.replace("\n", "\r"),
    "utf16": lambda content: content.replace("\n", "\r\n").encode("utf-16"),
    "utf16_big": lambda content: ("\ufeff" + content).encode("utf-16-be"),
    "gzip_utf16": lambda content: gzip.compress(content.encode("utf-16")),
    "members": in_members,
    "latin1": lambda content: content.encode("latin-1"),
    "no_last_newline": lambda content: content.rstrip("\n"),
    "spaced": lambda content: "\n\n" + content.replace("\n", "  \n\n"),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("envelope", ["env_logger", "solana_logs", "indented_reply"])
def test_however_it_was_saved(envelope, saving):
    write("a.log", SAVINGS[saving](ENVELOPES[envelope]()))
    assert essence() == WANTED


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_with_no_bom_is_refused_with_its_cause(encoding):
    write("a.log", ENVELOPES["env_logger"]().encode(encoding))
    said = sh("cu-ci run a.log", 5).err
    assert "a.log" in said and "UTF-16 with no byte order mark" in said and "convert the file to UTF-8" in said


@pytest.mark.parametrize("prefix, escape", [("", "\x1b"), ("test\tRun tests\t2026-05-25T01:35:35.2997019Z ", "^[")])
def test_pretty_logs(prefix, escape):
    def paint(lines):
        stripped = [line.removeprefix("Program log: ") for line in lines if "log: Program" not in line]
        write("a.log", text((f"{escape}[2;38;5;240m{line}{escape}[0m" for line in stripped), prefix))

    paint(LINES)
    assert essence() == WANTED
    paint(Call(own=900, steps=["Create"]).lines())
    assert costs(report("run a.log")) == {f"{VAULT}::Create": 900}


@pytest.mark.parametrize("escape", ["\x1b", "^["])
def test_a_long_log_behind_a_coloured_prefix_gives_the_events_of_the_plain_one(escape):
    prefix = LOGGER.replace("DEBUG", f"{escape}[0m{escape}[34mDEBUG{escape}[0m")
    lines = transaction(Call(own=900, steps=["Create", "in <red>"])) * 20

    def events(prefix, red):
        write("a.log", text((line.replace("<red>", red) for line in lines), prefix))
        return sh("cu-parse a.log").out

    assert events(prefix, "^[[31mred") == events(LOGGER, "red")


@pytest.mark.parametrize("dim", ["{}", "\x1b[2m{}\x1b[22m"])
def test_what_jest_adds_is_not_the_programs(dim):
    write("a.log", as_jest_prints(Call(own=900, steps=["Create"]).lines(), dim))
    (frame,) = transactions("a.log")[0]["instructions"]
    assert (frame["instruction"], frame["logs"]) == ("Create", ["Program log: Create"])


def test_what_a_test_prints_between_the_lines_changes_no_figure():
    write("a.log", text(each for line in LINES for each in (line, "waiting for the slot " * 9)))
    assert essence() == WANTED


def test_a_reply_of_floats_keeps_its_names():
    message = {"accountKeys": [VAULT, SYSTEM], "instructions": [{"programIdIndex": 1.0, "data": "3Bxs412MvVNQj175"}]}
    write("a.log", reply(builtin(SYSTEM).lines(), 150.0, transaction={"message": message}))
    (found,) = transactions("a.log")
    assert (found["total_basis"], found["instructions"][0]["instruction"]) == ("reported", "Transfer")


@pytest.mark.parametrize("indent", ["\u00a0\u00a0", ""])
def test_the_explorer(indent):
    write("a.log", text([
        "#1 Compute Budget Program Instruction", "> Program returned success",
        f"#2 Unknown Program ({VAULT}) Instruction", '> Program logged: "Instruction: Deposit"',
        "> Program invoked: Token Program", f'{indent}> Program logged: "Instruction: Transfer"',
        f"{indent}> Program consumed: 2000 of 190000 compute units", f"{indent}> Program returned success",
        "> Program data: AQID", "> Program consumed: 12,000 of 199,850 compute units",
        '> Program returned error: "custom program error: 0x1"']))
    (found,) = transactions("a.log")
    assert (found["total_cu"], found["error"]) == (12_150, "custom program error: 0x1")
    assert [(f["program_id"], f["self_units"]) for f in frames(found["instructions"][1:])] == [
        (VAULT, 10_000), (TOKEN, 2_000)]


def web3_error(lines):
    return f"Error: Simulation failed. \nMessage: no. \nLogs: \n{json.dumps(lines[-10:], indent=2)}. \n"


def test_an_error_that_prints_its_lines_twice():
    write("a.log", web3_error(LINES) + node("console.log({transactionLogs: logs, logs})"))
    assert essence() == WANTED


@pytest.mark.parametrize("tail", [web3_error, lambda lines: "Logs (last 8 of 16):\n" + text(lines[-8:], "  > ")])
def test_the_last_lines_are_not_the_whole(tail):
    write("a.log", tail(transaction(*[Call("A", 100)] * 3, builtin(SYSTEM), builtin(SYSTEM))))
    (found,) = transactions("a.log")
    assert (found["total_basis"], codes(found)) == ("lower_bound", {"incomplete"})
    report("run a.log --budget 1000", 3)


def test_node_cuts_a_long_list():
    many = transaction(*[Call("A", 100)] * 30)
    write("a.log", node(f"console.log({json.dumps(many)})"))
    report("run a.log --budget 1000", 3)


@pytest.mark.parametrize("width", [20, 60, 80])
@pytest.mark.parametrize("wrap", [list, lambda lines: json.loads(reply(lines))], ids=["list", "reply"])
def test_pprint_breaks_long_lines(wrap, width):
    lines = Call("A", 900, ["two\nlines", "it's a message that ends in a space "]).lines()
    write("a.log", pprint.pformat(wrap(lines), width=width) + "\n")
    (found,) = transactions("a.log")
    assert (found["total_cu"], codes(found)) == (900, set())
    assert found["instructions"][0]["logs"] == lines[1:4]


@pytest.mark.parametrize("ending", ["\n]\n", f"\n{text(Call('B', 800).lines())}"], ids=["closed", "cut"])
def test_a_last_piece_joins_no_later_list(ending):
    write("a.log", f"[\n  'Program {VAULT} invoke [1]',\n  'Program log: '{ending}{Call('A', 900).lines()}\n")
    last = transactions("a.log")[-1]
    assert (last["total_cu"], codes(last)) == (900, set())


def test_node_splits_a_message_at_its_line_ends():
    message = "x" * 80 + f"\nProgram {VAULT} success"
    write("a.log", node(f"console.log({json.dumps(Call('A', 900, [message]).lines())})"))
    assert transactions("a.log")[0]["instructions"][0]["logs"][1] == f"Program log: {message}"


@pytest.mark.parametrize("printed", [lambda lines: text(lines, LOGGER).replace("\0", "\n    "),
                                     lambda lines: record(lines).replace("\0", "\n")])
def test_a_second_line_of_a_message_is_not_the_runtimes(printed):
    lie = f"x\0Program {VAULT} consumed 1 of 200000 compute units\0Program {VAULT} success"
    write("a.log", printed(Call("A", 900, [lie]).lines()))
    (found,) = transactions("a.log")
    assert (found["total_cu"], codes(found)) == (900, set())
    assert found["instructions"][0]["logs"][1] == "Program log: " + lie.replace("\0", "\n")


def test_a_memo_in_a_reply_is_not_a_log():
    memo = {"programId": ORACLE, "parsed": text(Call("Fake", 5).lines())}
    write("a.log", reply(LINES, transaction={"message": {"instructions": [memo]}}))
    assert essence() == WANTED


def test_a_folder_counts_each_signature_once():
    write("logs/a.vault.log", record(LINES, 1) + record(LINES, 2) + record(LINES, 1))
    write("logs/deep/b.oracle.log", record(LINES, 2) + "\n" + record(LINES, 3))
    write("logs/quiet.log", "Streaming transaction logs mentioning x. Confirmed commitment\n")
    os.symlink("a.vault.log", "logs/latest.log")
    assert [each["signature"] for each in transactions("logs")] == [signature(n) for n in (1, 2, 3)]


def test_one_signature_at_two_costs_is_two_runs():
    def result(cost):
        return (f"Ok(TransactionMetadata {{ signature: {signature(1)}, logs: {json.dumps(Call(own=cost).lines())}, "
                f"compute_units_consumed: {cost} }})\n")

    write("a.log", result(900) + result(2_000) + result(900) + result(2_000) + record(Call(own=900).lines(), 1))
    assert [each["total_cu"] for each in transactions("a.log")] == [900, 2_000]
    report("run a.log --budget 1000", 1)


def test_the_blank_signature_of_a_simulation_is_no_repeat():
    write("a.log", reply(LINES, transaction={"signatures": ["1" * 64]}) * 2)
    assert len(transactions("a.log")) == 2


def test_a_line_longer_than_a_block():
    big = json.loads(reply(LINES, 16_150))["result"]
    write("a.log", json.dumps({"transactions": [big | {"data": "A" * 300_000}] + [big] * 700}))
    assert [each["total_cu"] for each in transactions("a.log")] == [16_150] * 701
    write("a.log", "x" * 600_000 + "\n" + log(Call("A", 900_000, ["y" * 600_000])))
    assert [each["total_cu"] for each in transactions("a.log")] == [900_000]


ONE, TWO = log(Call(own=900)), log(Call(own=70))


@pytest.mark.parametrize("printed", [
    f"running 2 tests\ntest a::one ... {ONE}ok\ntest two - should panic ... \n{TWO}ok\n",
    f"test a::one ... ok\ntest two ... FAILED\n\n---- a::one stdout ----\n{ONE}---- two stdout ----\n{TWO}",
    f"   START             v::t a::one\ntest a::one ... {ONE}ok\n    PASS [   0.1s] v::t a::one\n"
    f"   START [         ] (2/2) v::t two\n{TWO}",
    f"    PASS [   0.1s] v::t a::one\n--- STDOUT:  v::t a::one ---\ntest a::one ... ok\n"
    f"--- STDERR:  v::t a::one ---\n{ONE}    FAIL [   0.1s] v::t two\n  stderr ───\n{TWO}"])
def test_by_test(printed):
    write("a.log", prefixed("2026-05-25T01:35:35Z ")(printed))
    assert costs(report("run a.log --by test")) == {"a::one": 900, "two": 70}


@pytest.mark.parametrize("envelope", ["rust", "rust_pretty", "reply", "indented_reply"])
def test_a_dump_may_begin_on_libtests_line(envelope):
    write("a.log", f"test one ... {ONE}ok\ntest two ... {ENVELOPES[envelope]()}ok\n")
    found = [(each["test"], each["total_cu"], each["total_basis"]) for each in transactions("a.log")]
    assert found == [("one", 900, "derived"), ("two", 16_150, "reported")]


def test_a_test_that_nextest_does_not_name_is_not_the_one_before():
    output = "  stdout ───\n\n    running 1 test\n"
    write("a.log", f"    FAIL [   0.1s] (1/2) v::t one\n{output}{ONE}{output}{TWO}")
    assert costs(report("run a.log --by test")) == {"one": 900, VAULT: 70}


def test_a_string_names_no_test():
    write("a.log", json.dumps({"memo": "test two ... ", "logs": LINES}))
    assert "test" not in transactions("a.log")[0]


def test_a_test_that_has_ended_names_nothing():
    write("a.log", f"test one ... ok\n{ONE}")
    assert "test" not in transactions("a.log")[0]


def test_a_printed_scenario_name():
    write("a.log", f'12 | println!("CU_SCENARIO no");\n{TWO}  CU_SCENARIO big swap\n{record(LINES)}'
          f"test x ... CU_SCENARIO small\n{ONE}CU_SCENARIO\n{TWO}")
    assert costs(report("run a.log")) == {VAULT: 70, "big swap": 16_150, "small": 900}


@pytest.mark.parametrize("content, advice", [
    ("", "empty"), ("error[E0432]: unresolved import {\n", "2>&1"), ('{"jsonrpc":"2.0","result":null}', "RPC"),
    ("[2026-05-01T10:00:00Z INFO  solana_core::validator] identity: x\n", "RUST_LOG")])
def test_no_transaction(content, advice):
    write("a.log", content)
    result = sh("cu-ci run a.log --budget 5", 5)
    assert advice in result.err and "a.log" in result.err and not result.out


@pytest.mark.parametrize("content, line", [
    (text(part for line in LINES for part in ((LOGGER + line)[:119], (LOGGER + line)[119:])), 2),
    (text(f"<div>{line}</div>" for line in Call(own=900).lines()), 1),
    (f"failed with {' '.join(Call(own=900).lines())}.\n", 1),
    (f"logs: {' '.join(LINES)}\n", 1)], ids=["wrapped", "html", "joined", "joined-messages"])
def test_a_line_that_is_not_whole_is_named(content, line):
    write("a.log", content)
    errors = sh("cu-ci run a.log --budget 1000000", 5).err
    assert f"a.log:{line}: " in errors and "on a line of its own" in errors and "RUST_LOG" not in errors


def test_one_wrapped_line_among_whole_ones_is_named():
    write("a.log", text(Call(own=900).lines()).replace("compute units", "compu\nte units"))
    assert "a.log:2: this looks like" in sh("cu-ci run a.log --budget 1000", 3).err


@pytest.mark.parametrize("pack, command", [(bz2.compress, "bzcat"), (lzma.compress, "xzcat"),
                                           (lambda data: bytes.fromhex("28b52ffd") + data, "zstdcat")])
def test_another_compression_is_named(pack, command):
    write("a.log", pack(ONE.encode()))
    for reader in ("cu-ci run a.log", "cat a.log | cu-parse", "cu-ci import a.log --name a"):
        assert f"`{command} FILE`" in sh(reader, 5).err


def test_githubs_log_archive_is_refused_and_the_advice_works():
    with zipfile.ZipFile("logs.zip", "w") as archive:
        archive.writestr("0_test.txt", ONE)
        archive.writestr("test/3_Run tests.txt", ONE)
    advice = sh("cu-ci run logs.zip", 5).err.split("`")[1].replace("FILE", "logs.zip")
    found = sh(f"{advice} | cu-ci run - --format json").only()["measurement"]
    assert (found["total_cu"], found["sample_stats"]["count"]) == (900, 1)
