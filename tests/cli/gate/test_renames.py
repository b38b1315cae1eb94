"""Which tests pair, what a pair's change is under other keys, and how the baseline follows the tests."""
import json
import random

import pytest
from addresses import base58
from calls import BUDGET, LABELS, ORACLE, SYSTEM, TOKEN, VAULT, Call, builtin, deposit, log, tripped
from harness import FIXTURES, STAGES, read, report, sh, validate, write
from suite_logs import FINISHED, changes, gate, sent

pytestmark = pytest.mark.usefixtures("both_builds")
SWAP = f"{VAULT}::Swap"


def swap(test, units, key=1, data=b"1", build="main", luck=None, **more):
    return sent(test, Call("Swap", units, **more), key, data, build, luck)


def run(*lines):
    return "".join(lines) + FINISHED


def figures(scenario):
    compared = scenario["baseline_comparison"]
    assert compared["delta_units"] == sum(row["delta_units"] for row in compared["blame"])
    return compared["baseline_units"], compared["current_units"], compared["delta_units"]


def saved(row=SWAP):
    tests = json.loads(read(".cu/baseline.json"))["records"][row]["tests"]
    return {name: test["samples"][0]["cu"] for name, test in tests.items() if "samples" in test}


def update(command, *lines):
    write("next.log", run(*lines))
    return sh(f"cu-ci baseline {command} next.log")


def text(flags="", code=0):
    return " ".join(sh(f"cu-ci compare branch.log {flags}", code).out.split())


@pytest.mark.parametrize("key, build, luck, units, code, change", [
    (1, "main", None, 13_000, 1, 3_000), (1, "new", 3_000, 13_000, 1, 3_000),
    (2, "main", None, 13_312, 0, 0),
    (2, "new", 3_000, 13_014, 0, 14), (2, "new", 0, 11_500, 1, 1_500),
    (2, "new", None, 13_000, 0, 0), (2, None, None, 13_000, 0, 0),
    (2, "new", None, 13_006, 3, 0), (2, None, None, 9_000, 3, 0), (2, "new", None, 70_000, 1, 60_000)])
def test_the_change_of_a_pair(key, build, luck, units, code, change):
    found = gate(run(swap("t", 10_000, luck=0)), run(swap("t", units, key, build=build, luck=luck)), code).only()
    assert figures(found) == (10_000, units, change)
    assert found["baseline_comparison"].get("needs_luck", False) == (key == 2 and build != "main" and luck is None)
    assert f"10,000 {units:,}" in text(code=code) or not (code or change)


def test_luck_that_fell_hides_no_rise():
    found = gate(run(swap("t", 14_500, luck=4_500)), run(swap("t", 11_504, 2, build="new", luck=0)), 1).only()
    assert figures(found) == (14_500, 11_504, 1_504) and found["baseline_comparison"]["noise_units"] == -4_500


def test_a_pair_without_luck_says_how_to_get_a_verdict():
    after = run(swap("t", 13_006, 2, build="new"))
    assert "cu-replay --luck" in gate(run(swap("t", 10_000, luck=0)), after, 3).only()["unknown_reason"]
    found = gate(run(swap("t", 10_000)), after, 3).only()
    assert "save it again" in found["unknown_reason"] and "needs_luck" not in found["baseline_comparison"]
    assert report("compare branch.log --against main.log", 3).only()["baseline_comparison"]["needs_luck"]
    assert figures(report("compare branch.log --tolerate-pda-noise").only()) == (10_000, 13_006, 6)
    assert figures(report("compare branch.log --tolerate-pda-noise=false", 1).only()) == (10_000, 13_006, 3_006)


def test_blame_takes_each_call_s_luck_out():
    write("cu-profiler.yaml", LABELS)
    before = run(sent("t", deposit(11_500, 4_000), 1, build="main", luck=[1_500, 0, 0]))
    after = run(sent("t", deposit(11_500, 7_200), 2, build="new", luck=[0, 3_000, 0]))
    compared = gate(before, after, 1, "--max-self-regression-pct 5").only()["baseline_comparison"]
    assert [(row["path"], row["baseline_units"], row["current_units"], row["delta_units"])
            for row in compared["blame"]] == [("vault::Deposit", 11_500, 11_500, 1_500),
                                              ("vault::Deposit > oracle::Price", 4_000, 7_200, 200)]
    assert (compared["delta_units"], compared["own_delta_units"]) == (1_700, 1_500)
    assert report("compare branch.log", 1).out == sh(f"cu-parse branch.log | {STAGES} | cu-render --format json", 1).out


def test_a_statistic_is_compared_without_luck():
    write("cu-profiler.yaml", "defaults: {statistic: max}")
    before = run(swap("a", 10_000, luck=0), swap("b", 12_000, data=b"2", luck=3_000))
    after = run(swap("a", 14_510, 2, build="new", luck=4_500), swap("b", 9_010, 2, b"2", "new", 0))
    assert figures(gate(before, after, 0).only()) == (12_000, 14_510, 10)


def test_with_the_same_program_the_cause_is_the_test():
    gate(run(swap("t", 10_000)), run(swap("t", 20_000, data=b"2")), 1)
    assert "the cause is the test" in text(code=1) and "own code" not in text(code=1)


def test_a_changed_callee_is_a_changed_program():
    def through(units, key, callee):
        line = json.loads(sent("t", deposit(price=units), key, build="main"))
        line["cuPrograms"][ORACLE] = callee * 16
        return run(json.dumps(line) + "\n")

    gate(through(4_000, 1, "a"), through(6_000, 2, "a"), 0)
    gate(through(4_000, 1, "a"), through(6_000, 2, "b"), 3)


@pytest.mark.parametrize("name, data", [
    ("b.ts > pool > swaps", b"1"), ("a.ts > pool > trades", b"1"), ("b.ts > amm > trades", b"1"),
    ("b.ts > pool > swaps", b"drawn"), ("a.ts > amm > swaps", b"drawn")])
def test_a_renamed_test_is_compared(name, data):
    other = swap("c.ts > other", 50_000, data=b"9")
    found = gate(run(swap("a.ts > pool > swaps", 10_000), other), run(swap(name, 11_000, 1, data, "new"), other), 1)
    (test,) = (test for test in found.only()["tests"] if test["name"] == name)
    assert (test["baseline_name"], test["delta_units"]) == ("a.ts > pool > swaps", 1_000)


@pytest.mark.parametrize("is_account", [True, False])
def test_a_key_in_the_data_does_not_hide_a_rename(is_account):
    def opens(name, seed, units):
        key = bytes([seed]) * 32 if is_account else random.Random(seed).randbytes(32)
        return run(swap(name, units, seed, b"\1" + key + bytes(8), str(units), 0))

    gate(opens("opens", 5, 10_000), opens("starts", 6, 11_000), 1)


def test_tests_that_send_the_same_pair_by_their_other_titles():
    def file(title, build, *costs):
        return run(*(swap(f"f > {group} > {title}{set_up}", units, build=build)
                     for group, units in zip("ab", costs) for set_up in ("", " > (before each)")))

    found = gate(file("claims", "main", 10_000, 20_000), file("collects", "new", 20_000, 10_000), 1).only()
    assert [test["delta_units"] for test in found["tests"]] == [10_000, 10_000, -10_000, -10_000]


def test_a_moved_file_takes_one_line():
    def file(name, key):
        return run(*(swap(f"{name} > pool > case {n}{set_up}", 9_000 + 1_500 * key * n, key, bytes([n]))
                     for n in range(12) for set_up in ("", " > (before each)")))

    gate(file("a.ts", 1), file("amm/b.ts", 2), 0)
    assert text().startswith("PASS: no change in 1 scenario.") and "case" not in text()
    for form in ("table", "markdown", "tree", "junit", "html"):
        assert "12 renamed tests: " in text(f"--format {form}")
    assert '"a.ts" is now "amm/b.ts"' in text()


def test_a_row_that_is_a_test_follows_its_rename():
    write("cu-profiler.yaml", "by: test")
    assert gate(run(swap("a > t", 10_000)), run(swap("b > t", 11_000, build="new")), 1).only()["name"] == "b > t"
    sh("cu-ci baseline save branch.log")
    assert list(json.loads(read(".cu/baseline.json"))["records"]) == ["b > t"]


@pytest.mark.parametrize("names", [["t", "t (2)", "t (3)"], ["t::case_1", "t::case_2", "t::case_3"],
                                   ["t > (before each)", "t (2) > (before each)", "t (3) > (before each)"]])
@pytest.mark.parametrize("more, code", [(0, 0), (6, 0), (900, 1)])
def test_the_cases_of_a_loop_pair_by_what_they_send(names, more, code):
    def loop(build, more, *cases):
        return run(*(swap(name, units + more, 1, b"%d" % units, build) for name, units in zip(names, cases)))

    found = gate(loop("main", 0, 10_000, 20_000), loop(str(more), more, 40_000, 10_000, 20_000), code).only()
    change = ("changed", more) if more else ("same", 0)
    assert changes(found) == dict(zip(names, [("new", 0), change, change]))
    assert [test["name"] for test in found["tests"] if test.get("has_no_partner")] == names[:1]


def test_cases_that_send_the_same_pair_by_cost_or_not_at_all():
    before = run(swap("t", 10_000))
    gate(before, run(swap("t", 30_000), swap("t (2)", 10_000)), 0)
    gate(before, run(swap("t", 30_006, build="new"), swap("t (2)", 11_000, build="new")), 3)


@pytest.mark.parametrize("build, units, code", [("main", 30_000, 0), ("new", 10_400, 0), ("new", 30_000, 3),
                                                (None, 30_000, 3)])
def test_a_removed_and_a_new_test_may_be_one(build, units, code):
    found = gate(run(swap("a > brief", 10_000, luck=0)), run(swap("a > long", units, 2, b"2", build, 0)), code).only()
    assert changes(found) == {"a > brief": ("removed", 0), "a > long": ("new", 0)}
    if code:
        for part in ("`a > brief` became `a > long`", "10,000 to 30,000", "removed and another added"):
            assert part in found["unknown_reason"]
        assert text(code=3).index("became") < text(code=3).index("1 new test")
    else:
        assert "1 new test and 1 removed test were not compared." in text() and "no change" not in text()
    sh("cu-ci baseline save branch.log && cu-ci compare branch.log")


def test_the_verdict_of_exit_3_is_never_fail():
    gate(log(Call("A", 100), Call("B", 100)), log(Call("A", 200)), 3)
    assert text(code=3).startswith("UNKNOWN (exit 3): of 2 scenarios, 1 failed and 1 could not be judged.")


def blocked(test, lines, error):
    listed = [{"programIdIndex": index, "accounts": [], "data": "2"} for index in (1, 2, 3)]
    message = {"accountKeys": [base58(bytes([1]) * 32), BUDGET, SYSTEM, VAULT], "instructions": listed}
    meta = {"err": error, "computeUnitsConsumed": 150 * (len(lines) // 2), "logMessages": lines}
    return json.dumps({"cuTest": test, "transaction": {"message": message}, "meta": meta}) + "\n"


@pytest.mark.parametrize("others", ["", swap("f > other", 500, data=b"2")])
@pytest.mark.parametrize("name, lines, error, shown", [
    ("f > t", [], "MaxLoadedAccountsDataSizeExceeded", "MaxLoadedAccountsDataSizeExceeded"),
    ("moved > t", [], "MaxLoadedAccountsDataSizeExceeded", "MaxLoadedAccountsDataSizeExceeded"),
    ("f > t", Call(program=BUDGET, error="invalid instruction data").lines(),
     {"InstructionError": [0, "InvalidInstructionData"]}, "invalid instruction data"),
    ("f > t", builtin(BUDGET).lines() + Call(program=SYSTEM, error="custom program error: 0x1").lines(),
     {"InstructionError": [1, {"Custom": 1}]}, "0x1")])
def test_a_call_that_no_longer_begins_is_an_outcome_regression(others, name, lines, error, shown):
    found = gate(run(swap("f > t", 10_000), others), run(blocked(name, lines, error), others), 1, "--allow-missing")
    assert tripped(found.scenarios()[SWAP]) == {"outcome_regression": "fail"} and shown in text(code=1)
    if others:
        sh("cu-ci baseline approve --all branch.log && cu-ci compare branch.log")


def test_a_transaction_that_never_began_is_no_regression():
    both = run(swap("t", 10_000), blocked("t", [], "BlockhashNotFound"))
    gate(both, both, 0)


@pytest.mark.parametrize("command", ["save", "approve --all", "approve Swap"])
def test_only_prune_removes_a_test(command):
    update("save", swap("a", 1_000), swap("b", 2_000, data=b"2"))
    assert "kept 1 test that this run lacks, such as `b`" in update(command, swap("a", 1_100, build="new")).err
    assert saved() == {"a": 1_100, "b": 2_000}
    validate("baseline", json.loads(read(".cu/baseline.json")))
    # The test that was kept is still known to be of the older build.
    write("branch.log", run(swap("a", 1_100, build="new"), swap("b", 2_900, 2, b"2", "new")))
    report("compare branch.log", 3)
    assert "removed 1 test" in update("prune", swap("a", 5_000, build="new")).err
    assert saved() == {"a": 1_100} and len(json.loads(read(".cu/baseline.json"))["builds"]) == 1


def test_an_update_follows_renames_in_every_entry():
    def file(name, units):
        return swap(f"{name} > t", units), sent(f"{name} > t", Call("Close", units), 1, b"3", "main")

    update("save", *file("a", 1_000))
    update("approve Swap", *file("b", 2_000))
    assert (saved(), saved(f"{VAULT}::Close")) == ({"b > t": 2_000}, {"b > t": 1_000})


def test_a_filtered_run_takes_no_other_test_s_place():
    update("save", swap("a > t", 1_000), swap("a > t (2)", 2_000, data=b"2"), swap("a > u", 3_000, data=b"3"))
    update("save", swap("a > t", 2_100, data=b"2"))
    update("save", swap("copy > u", 3_300, data=b"3"))
    assert sorted(saved().values()) == [1_000, 2_100, 3_000, 3_300]


def test_a_plain_log_does_not_replace_tests():
    update("save", swap("a", 1_000))
    write("a.log", log(Call("Swap", 5)))
    assert "whole suite" in sh("cu-ci baseline save a.log", 3).err and saved() == {"a": 1_000}


def test_kept_tests_take_a_new_label():
    update("save", sent("a", deposit()), sent("b", deposit(20_000)))
    write("cu-profiler.yaml", LABELS)
    update("save", sent("a", deposit()))
    write("branch.log", run(sent("a", deposit()), sent("b", deposit(20_000, price=9_000))))
    blame = report("compare branch.log", 1).only()["baseline_comparison"]["blame"]
    assert [(row["path"], row["delta_units"]) for row in blame] == [("vault::Deposit > oracle::Price", 5_000)]


def test_a_new_build_changes_three_lines_and_keeps_the_luck():
    update("save", *(swap(f"t{n}", 3_000 + n, data=bytes([n]), luck=1_500) for n in range(9)))
    before = read(".cu/baseline.json").splitlines()
    update("approve --all", *(swap(f"t{n}", 3_000 + n + (n == 4), data=bytes([n]), build="new") for n in range(9)))
    changed = [line.split('"')[1] for line in read(".cu/baseline.json").splitlines() if line not in before]
    assert (changed[0], changed[2:]) == ("build", [SWAP, "t4"])


def test_a_shard_says_in_one_line_what_did_not_run():
    whole = run(swap("a > t", 1_000), swap("b > u", 500, data=b"2"), sent("b > v", Call("Close", 5), 1, b"3", "main"))
    write("cu-profiler.yaml", f'scenario: {{"{VAULT}::Close": {{budget: 9}}}}')
    shard = run(swap("a > t", 1_000, build="new"), swap("a > w", 9_000, data=b"4", build="new"))
    found = gate(whole, shard, 0, "--allow-missing").only()
    assert (found["status"], changes(found)) == ("pass", {"a > t": ("same", 0), "a > w": ("new", 0)})
    assert "2 tests and 1 scenario did not run" in text("--allow-missing") and "b > " not in text("--allow-missing")
    assert ".cu/logs" not in text(code=3)
    sh("cu-ci baseline save branch.log")


def test_a_budget_of_the_first_release_fails_no_rename():
    write("cu-profiler.toml", f'[scenario."{SWAP}"]\nbudget = 4100 # the most expensive of 1 sample was 3,400\n')
    found = gate(run(swap("a > t", 3_400, luck=0)), run(swap("b > t", 6_400, 2, luck=3_000)), 0).only()
    assert tripped(found) == {"absolute_max_cu": "warn"}
    sh("cu-ci baseline save branch.log && cu-ci compare branch.log && cu-ci run branch.log --by program --baseline "
       "<(cu-ci baseline save branch.log --by program --baseline other.json && cat other.json)")
    write("rise.log", run(swap("b > t", 7_400, 2, build="new")))
    assert tripped(report("compare rise.log --max-regression-pct 50", 1).only()) == {"absolute_max_cu": "fail"}
    write("cu-profiler.toml", f'[scenario."{SWAP}"]\nbudget = 4100\n')
    report("compare branch.log", 1)


def test_an_idl_for_a_well_known_program_loses_nothing():
    write("a.log", log(Call("Transfer", 4_000, program=TOKEN), Call("Swap", 5)))
    write("idl.json", json.dumps({"address": TOKEN, "metadata": {"name": "token"}, "instructions": []}))
    write("cu-profiler.yaml", 'scenario: {"SPL Token::Transfer": {budget: 3999}}')
    assert tripped(report("run a.log --idl idl.json", 1).scenarios()["token::Transfer"]) == {"absolute_max_cu": "fail"}
    write("cu-profiler.yaml", "")
    for ignored in ("SPL Token", "SPL Token::T*"):
        assert report(f"run a.log --idl idl.json --ignore '{ignored}'").only()["name"] == SWAP
    assert report("run a.log --idl idl.json --focus 'SPL Token'").only()["name"] == "token::Transfer"


def test_an_unverified_transaction_is_no_sample():
    def unverified(line):
        return json.dumps({**json.loads(line), "cuUnverified": "it wrote other bytes"}) + "\n"

    write("branch.log", run(swap("a", 100), unverified(swap("b", 900)), unverified(sent("c", Call("Close", 5)))))
    rows = report("compare branch.log --against branch.log", 3).scenarios()
    assert rows[SWAP]["measurement"]["total_cu"] == 100
    assert "it wrote other bytes" in rows[f"{VAULT}::Close"]["unknown_reason"]
    assert "2 of 3 transactions could not be verified" in text("--against branch.log --allow-missing", 3)


def test_a_recorded_baseline_of_version_3_gates_and_migrates():
    def pool(file, key, more=0):
        return run(swap(f"{file} > small", 3_000 + 1_500 * key + more, key, b"1", "main", 1_500 * key),
                   swap(f"{file} > large", 9_000 + 1_500 * key, key, b"2", "main", 1_500 * key))

    sh(f"mkdir .cu; cp {FIXTURES}/stored/recorded-baseline-3.json .cu/baseline.json")
    for file, key, more, code in (("a", 1, 0, 0), ("a", 1, 900, 1), ("b", 2, 900, 3), ("b", 2, 0, 0)):
        write("branch.log", pool(file, key, more))
        report("compare branch.log", code)
    sh("cu-ci baseline save branch.log && cu-ci baseline save branch.log --baseline fresh.json")
    assert read(".cu/baseline.json") == read("fresh.json") and '"luck":3000' in read("fresh.json")
