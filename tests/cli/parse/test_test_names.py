"""Which test a transaction belongs to: in recordings, and in the output of libtest and nextest."""
import base64
import json

import pytest
from addresses import base58
from calls import VAULT, Call, costs, log, signature
from harness import report, sh, transactions, write

OPENED = '{"cuCommand":{"argv":["npm","test"]}}\n'
CLOSED = '{"cuCommand":{"exit":0}}\n'
ONE, TWO = log(Call(own=900)), log(Call(own=70))


def recorded(test, units=900, **more):
    meta = {"err": None, "logMessages": Call("Swap", units).lines(), "computeUnitsConsumed": units}
    return json.dumps({"cuTest": test, **more, "meta": meta}) + "\n"


def problems(content):
    write("a.log", content)
    return [source["problem"] for source in sh("cu-parse a.log | cu-tree").records("source")]


def names(content):
    write("a.log", content)
    return [(each.get("test_binary"), each.get("test"), each.get("scenario")) for each in transactions("a.log")]


def test_a_recorded_name_ends_with_its_line_wherever_it_stands():
    last = json.dumps(dict(reversed(json.loads(recorded("b > é")).items()))) + "\n"
    assert [test for _, test, _ in names(recorded("a") + last + ONE)] == ["a", "b > é", None]


def test_a_signature_counts_once_in_each_test():
    signed = {"transaction": {"signatures": [signature(1)]}}
    assert [test for _, test, _ in names("".join(recorded(test, **signed) for test in "aaba"))] == ["a", "b"]


def test_the_digest_is_of_the_set_of_accounts_in_either_form():
    def listed(*keys):
        return {"message": {"accountKeys": [base58(bytes([key]) * 32) for key in keys], "instructions": []}}
    wire = b"\1" + bytes(64) + b"\1\0\1\2" + b"\7" * 32 + b"\10" * 32 + bytes(32) + b"\0"
    forms = [[base64.b64encode(wire).decode(), "base64"], listed(7, 8), listed(8, 7), listed(7, 9)]
    write("a.log", "".join(recorded("a", transaction=form) for form in forms))
    digests = [each["accounts_digest"] for each in transactions("a.log")]
    assert digests[0] == digests[1] == digests[2] != digests[3]


@pytest.mark.parametrize("ending, cause", [
    (CLOSED, None), ("", "stops before"), ('{"cuCommand":{"exit":101}}\n', "exit 101"),
    (OPENED + CLOSED, "stops before"), ('{"cuCommand":{"exit":null}}\n', "no exit code")])
def test_a_recording_must_close_with_exit_0(ending, cause):
    assert [cause in problem for problem in problems(OPENED + recorded("a") + ending)] == ([True] if cause else [])


def test_a_recording_with_no_transaction():
    write("a.log", OPENED + '{"cuCommand":{"exit":101}}\n')
    assert "exit 101" in sh("cu-ci run a.log", 3).err
    write("a.log", OPENED + CLOSED)
    assert "sent none" in sh("cu-ci run a.log", 5).err


def test_a_lost_transaction_is_damage():
    write("a.log", recorded("a") + '{"cuTest":"b","cuLost":"the node was silent"}\n')
    lost = transactions("a.log")[1]
    assert (lost["test"], lost["unseen"]) == ("b", "no_logs") and "was silent" in lost["warnings"][0]["message"]
    sh("cu-ci run a.log --budget 1000", 3)


def test_the_kept_capture_is_the_last_resort():
    write(".cu/capture.ndjson", recorded("a"))
    assert costs(report("run")) == {f"{VAULT}::Swap": 900}
    write("a.log", TWO)
    write("cu-profiler.yaml", "inputs: [a.log]\n")
    assert costs(report("run")) == {VAULT: 70}


def test_cargo_names_the_binary():
    def run(name, build):
        return (f"     Running tests/{name}.rs (target/debug/deps/{name}-{build * 16})\n\nrunning 1 test\n"
                f"test works ... {ONE}ok\n\ntest result: ok. 1 passed; 0 failed\n")
    found = names(run("swap", "a") + run("close", "b") + run("swap", "c") + run("swap", "a") + TWO)
    assert [binary for binary, _, _ in found] == ["swap", "close", "swap (2)", "swap", None]


def test_nextest_names_the_binary():
    def run(binary, printed, logged):
        return (f"        PASS [   0.1s] (1/2) {binary} works\n  stdout ───\n\n    running 1 test\n{printed}"
                f"    test works ... ok\n\n    test result: ok. 1 passed\n  stderr ───\n{logged}")
    found = names(run("v::swap", "    CU_SCENARIO big\n", ONE) + run("v::close", "", TWO))
    assert found == [("v::swap", "works", "big"), ("v::close", "works", None)]


def test_a_scenario_ends_with_the_test_that_printed_it():
    tests = f"running 2 tests\ntest a ... %s{ONE}ok\ntest b ... {TWO}ok\n"
    assert [scenario for _, _, scenario in names(tests % "CU_SCENARIO big\n")] == ["big", None]
    assert [scenario for _, _, scenario in names("CU_SCENARIO all\n" + tests % "")] == ["all", "all"]


def test_parallel_tests_name_no_scenario():
    content = f"running 2 tests\nCU_SCENARIO a\nCU_SCENARIO b\n{ONE}{TWO}test a ... ok\ntest b ... ok\n"
    assert names(content) == [(None, None, None)] * 2
    assert "--test-threads=1" in problems(content)[0]


def test_an_empty_input_says_whether_it_was_named():
    for path, content in {"a.log": ONE, "b.log": "error\n", "logs/c.log": "error\n", "logs/d.log": TWO}.items():
        write(path, content)
    sources = sh("mkdir none; cu-parse a.log b.log ./logs/d.log logs none | cu-tree").records("source")
    assert [(source["file"], source.get("named")) for source in sources] == [
        ("b.log", True), ("logs/c.log", None), ("none", True)]
