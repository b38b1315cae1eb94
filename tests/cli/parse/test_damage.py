"""A damaged log never passes a gate, and gives no figure to the wrong name."""
import gzip
import random

import pytest
from calls import (LOGGER, ORACLE, SYSTEM, TOKEN, VAULT, Call, builtin, codes, costs, deposit, frames, log,
                   project, record, reply, save_then, text, transaction)
from harness import parsed, report, sh, write

pytestmark = pytest.mark.usefixtures("both_builds")
UNSEEN = "(not in the log)"


def test_a_second_top_level_instruction():
    (found,) = parsed(text(transaction(Call("A", 900), Call("B", 70))))
    assert [(f["instruction"], f["depth"]) for f in found["instructions"]] == [("A", 1), ("B", 1)]


def test_truncation_with_no_frame_open():
    (found,) = parsed(record(Call("A", 900).lines() + ["Log truncated"]))
    assert (found["total_cu"], found["total_basis"], codes(found)) == (900, "lower_bound", {"truncated"})
    assert costs(report("run a.log --budget 1000", 3)) == {f"{VAULT}::A": 900, UNSEEN: None}
    assert report("run a.log").scenarios()[UNSEEN]["status"] == "unknown"


def test_nothing_is_paired_after_truncation():
    lines = Call("A", 900).lines()
    (found,) = parsed(reply(lines[:2] + ["Log truncated", "Program log: late"] + lines[2:], 5_000))
    assert (found["total_cu"], found["total_basis"], found["status"]) == (5_000, "reported", "success")
    assert (found["instructions"][0]["status"], found["instructions"][0]["basis"]) == ("unknown", "lower_bound")
    report("run a.log --budget 9000", 3)
    report("run a.log --by file --budget 9000")
    report("run a.log --by file --max-cpi-count 3", 3)


def test_a_message_that_ends_in_invoke():
    (found,) = parsed(text(Call("A", 900, [f"next is Program {ORACLE} invoke [1]"]).lines()))
    assert (len(found["instructions"]), found["cpi_count"]) == (1, 0)


def test_events_of_a_program_reached_by_cpi():
    (found,) = parsed(text(Call("A", 900, [Call("B", 300, ["Program data: AQID"], ORACLE)]).lines()))
    assert ["Program data: AQID" in frame["logs"] for frame in frames(found["instructions"])] == [False, True]


def test_builtin_text_that_holds_an_outcome():
    lines = builtin(SYSTEM).lines()
    (found,) = parsed(text(lines[:1] + ["proof verification failed: x", "Allocate: success"] + lines[1:], LOGGER))
    assert (found["status"], len(found["instructions"][0]["logs"])) == ("success", 2)


def test_logs_from_2020():
    (found,) = parsed(text([f"Call BPF program {VAULT}", f"Call BPF program {TOKEN}",
                            "BPF program consumed 300 of 9000 units", f"BPF program {TOKEN} success",
                            f"Program {VAULT} consumed 900 of 10000 units", f"BPF program {VAULT} failed: no"]))
    assert (found["total_cu"], found["cpi_count"], found["error"]) == (900, 1, "no")


def test_a_failure_after_the_success_line():
    lines = Call("A", 900).lines() + ["failed to verify account x: instruction spent from an account"]
    (found,) = parsed(record(lines, status="Error processing Instruction 0: unbalanced"))
    assert (found["status"], found["total_cu"], found["error"][-10:]) == ("failed", 900, "unbalanced")


def test_a_frame_that_never_closes():
    first, second, third = parsed(text(deposit().lines()[:6]) + log(Call("A", 900), Call("B", 70), prefix=""))
    assert (first["total_basis"], codes(first), first["status"]) == ("lower_bound", {"incomplete"}, "unknown")
    assert [(each["total_cu"], codes(each)) for each in (second, third)] == [(900, set()), (70, set())]


def test_a_failed_simulation_gives_no_estimate():
    write("a.log", reply(Call("A", 900, error="no").lines(), 900, "failed"))
    (limit,) = sh("cu-ci run a.log --format limits").json()["scenarios"]
    assert "cu_estimate" not in limit and "failed" in limit["reason"]


def test_an_rpc_error_is_no_transaction():
    write("a.log", '{"jsonrpc":"2.0","error":{"code":-32015,"message":"Transaction version (1) is not supported"}}')
    sh("cu-ci run a.log", 5)


@pytest.mark.parametrize("content", [reply(None), '{"meta":null,"transaction":["AQID","base64"]}'])
def test_null_logs_are_a_transaction_that_cannot_pass(content):
    (found,) = parsed(content)
    assert "total_cu" not in found and codes(found) == {"no_logs"}
    assert costs(report("run a.log --budget 5", 3)) == {UNSEEN: None}


def test_processor_tests_measure_nothing():
    native = [f"Program {VAULT} invoke [1]"] * 2 + ["Program log: Instruction: A"]
    native += [f"Program {SYSTEM} {part}" for part in ("invoke [1]", "invoke [2]", "success", "success")]
    write("a.log", text(native + [f"Program {VAULT} success"] * 2, LOGGER))
    found = report("run a.log --budget 1000", 3).only()
    assert "total_cu" not in found["measurement"] and "cargo test-sbf" in found["unknown_reason"]


def test_children_that_cost_more_than_their_caller():
    write("a.log", text(deposit().lines()).replace("consumed 16000", "consumed 100"))
    assert "contradict" in report("run a.log --budget 50000", 3).only()["unknown_reason"]


@pytest.mark.parametrize("printed", [lambda lines: text(lines, LOGGER), record, reply])
def test_no_cut_passes(printed):
    lines = transaction(Call("A", 100), deposit())
    whole = printed(lines)
    first, last = whole.index(" success") + len(" success\n") + 1, whole.rindex(" success") + 7
    for end in range(first + 4 * (printed is record), last, 53):
        write("a.log", whole[:end])
        assert sh("cu-ci run a.log --budget 15999", None).code in (1, 3), f"cut at {end}"


def test_no_tail_passes():
    lines = deposit().lines()
    for start in range(1, len(lines)):
        write("a.log", text(lines[start:]))
        report("run a.log --budget 50000", 3)


def test_a_block_cut_between_transactions():
    write("a.log", '{"result":{"transactions":[' + reply(deposit().lines(), 16_000).strip() + ",")
    report("run a.log --budget 50000", 3)


def test_a_cut_gzip():
    write("a.gz", gzip.compress(log(*(deposit(own) for own in range(900))).encode())[:-900])
    assert "cut short" in sh("cu-ci run a.gz", 5).err


def test_a_baseline_gates_what_a_log_hides():
    project()
    save_then(deposit())
    write("a.log", record(deposit().lines() + ["Log truncated"]))
    assert report("compare a.log", 3).scenarios()[UNSEEN]["gated"]


def test_different_programs_in_parallel_are_told_apart():
    one, two = Call("Cheap", 100).lines(), Call("Dear", 9_000, program=ORACLE).lines()
    write("a.log", text(one[:2] + two[:2] + one[2:3] + two[2:3] + one[3:] + two[3:], LOGGER))
    assert costs(report("run a.log --budget 9000")) == {f"{VAULT}::Cheap": 100, f"{ORACLE}::Dear": 9_000}
    assert "--test-threads=1" in sh("cu-ci run a.log --by file --budget 90000", 3).out


def test_a_figure_that_lost_its_name_stops_its_siblings_passing():
    one, two = Call("Cheap", 100).lines(), Call("Dear", 9_000).lines()
    project("scenario: {vault::Cheap: {budget: 500}}\n")
    write("a.log", text(one + one[:2] + two[:2] + two[2:] + one[2:], LOGGER))
    found = report("run a.log", 3).scenarios()["vault::Cheap"]
    assert found["status"] == "unknown" and "--test-threads=1" in found["unknown_reason"]


def random_instruction(chance):
    name = chance.choice("ABC")
    callee = Call("T", 10 * ord(name), program=TOKEN)
    steps = chance.choice([[], [], ["note"], [callee], [callee, builtin(SYSTEM)]])
    return Call(name, chance.randrange(1, 999) + 10_000 * ord(name), steps, chance.choice([VAULT, ORACLE]),
                chance.choice(["", "", "", "no"]))


@pytest.mark.parametrize("seed", range(12))
def test_parallel_tests_never_give_a_wrong_figure(seed):
    chance = random.Random(seed)
    truth, mixed = set(), []
    for _ in range(60):
        calls = [random_instruction(chance) for _ in range(chance.randint(2, 3))]
        calls += [Call("T", 7, program=TOKEN)] * chance.randrange(2)
        truth |= {(c.program, c.name, c.cost, bool(c.error), c.own, len(c.calls)) for c in calls}
        threads = [call.lines(1_400_000) for call in calls]
        while threads := [thread for thread in threads if thread]:
            thread = chance.choice(threads)
            mixed += [thread.pop(0) for _ in range(min(len(thread), chance.randint(1, 4)))]
    found = [frame for each in parsed(text(mixed, LOGGER)) for frame in each["instructions"]]
    sound = [f for f in found if "damage" not in f]
    assert 10 < len(sound) < len(found)
    for f in sound:
        assert (f["program_id"], f["instruction"], f["units_consumed"], f["status"] == "failed", f["self_units"],
                len(f.get("children", []))) in truth
    for f in found:
        if "instruction" in f and "remaining" in f:
            assert (f["program_id"], f["instruction"], f["units_consumed"]) in {known[:3] for known in truth}
