"""The gate with test names, the doubts without them, and what keeps it on."""
import json
import random

import pytest
from calls import (LABELS, ORACLE, SYSTEM, TOKEN, VAULT, Call, builtin, deposit, diagnostics, log, project, random_call,
                   tripped)
from harness import FIXTURES, STAGES, read, report, sh, validate, write
from suite_logs import FINISHED, changes, gate, sent, suite

pytestmark = pytest.mark.usefixtures("both_builds")
OUT_OF_CU = "exceeded CUs meter at BPF instruction"


def swap(units, *steps, error=""):
    return Call("Swap", units, list(steps), error=error)


def idl(*instructions):
    listed = [{"name": name, "discriminator": [number]} for number, name in enumerate(instructions)]
    write("idl.json", json.dumps({"address": VAULT, "metadata": {"name": "vault"}, "instructions": listed}))


def test_a_new_or_removed_test_hides_no_rise():
    found = gate(suite(big=swap(10_000), old=swap(29_990)), suite(big=swap(30_000), small=swap(9_000)), 1).only()
    assert changes(found) == {"big": ("changed", 20_000), "old": ("removed", 0), "small": ("new", 0)}
    assert found["baseline_comparison"]["test"] == "big" and "baseline_improved" not in diagnostics(found)


def test_a_new_test_alone_is_a_plain_pass():
    assert gate(suite(a=swap(9_000)), suite(a=swap(9_000), b=swap(90_000)), 0).only()["status"] == "pass"


def test_every_test_has_its_blame_and_stretches():
    write("cu-profiler.yaml", LABELS)
    before = suite(**{f"t{n:02}": deposit(9_000 + 300 * n) for n in range(40)})
    after = suite(**{f"t{n:02}": deposit(9_000 + 300 * n + 900, price=4_000 + n) for n in range(40)})
    for n, test in enumerate(gate(before, after, 1).only()["tests"]):
        blame = {row["path"]: row["delta_units"] for row in test["blame"]}
        assert blame == {"vault::Deposit": 900} | ({"vault::Deposit > oracle::Price": n} if n else {})
        # The made-up log spends a third of the program's own cost before its first call, and the rest after its last.
        assert [(row["path"], row["delta_units"]) for row in test["stretches"]] == [
            ("after SPL Token::Transfer", 600), ("before oracle::Price", 300)]


def test_blame_by_test_survives_a_new_label():
    write("main.log", suite(a=deposit()))
    sh("cu-ci baseline save main.log")
    write("cu-profiler.yaml", LABELS)
    write("branch.log", suite(a=deposit(price=6_000)))
    compared = report("compare branch.log", 1).only()["baseline_comparison"]
    assert [row["path"] for row in compared["blame"]] == ["vault::Deposit > oracle::Price"]
    assert "stretches" not in compared


def test_the_flag_discounts_nothing_under_the_same_accounts():
    gate(*(sent("t", swap(units), key=7) + FINISHED for units in (10_000, 13_000)), 1, "--tolerate-pda-noise")


@pytest.mark.parametrize("config", ["", "scenario: {swaps: {match: {instruction: Swap}}}"])
def test_a_call_that_now_fails_stops_the_build(config):
    write("cu-profiler.yaml", config)
    rows = gate(suite(a=swap(9_000), b=swap(9_000)), suite(a=swap(9_000), b=swap(9_000, error=OUT_OF_CU)), 1)
    (found,) = (row for name, row in rows.scenarios().items() if not name.endswith("/failed"))
    assert tripped(found) == {"outcome_regression": "fail"} and changes(found)["b"][0] == "now_fails"
    sh("cu-ci baseline approve --all branch.log && cu-ci compare branch.log")


def test_a_failure_is_not_lost_without_names_or_with_allow_missing():
    gate(log(swap(9_000), swap(9_000)), log(swap(9_000), swap(9_000, error=OUT_OF_CU)), 3)
    gate(log(swap(9_000)), log(swap(9_000, error=OUT_OF_CU)), 3, "--allow-missing")
    gate(log(swap(9_000)), log(swap(9_000), swap(9_000, error="custom program error: 0x1")), 0)


def test_allow_missing_does_not_hide_a_failure_in_a_row_that_the_baseline_has():
    refused = swap(700, error="custom program error: 0x1")
    gate(suite(a=swap(9_000), b=refused), suite(a=swap(9_000, error=OUT_OF_CU), b=refused), 1, "--allow-missing")
    gate(log(swap(9_000), refused), log(swap(9_000, error=OUT_OF_CU), refused), 3, "--allow-missing")
    gate(suite(a=swap(9_000), b=refused), suite(b=refused, c=refused), 0, "--allow-missing")


def test_a_call_that_fails_before_it_logs_its_name_stops_the_build():
    early = Call("", 300, error=OUT_OF_CU)
    rows = gate(suite(a=swap(9_000), b=swap(8_000)), suite(a=swap(9_000), b=early), 1).scenarios()
    assert changes(rows[f"{VAULT}::Swap"])["b"][0] == "now_fails"
    gate(log(swap(9_000), swap(8_000)), log(swap(9_000), early), 3)
    gate(suite(a=swap(9_000), b=swap(8_000)), suite(a=swap(9_000), c=early), 0)
    gate(suite(a=swap(9_000), b=[swap(8_000), early]), suite(a=swap(9_000), b=early), 0)


@pytest.mark.parametrize("flags", ["--by test", "--focus typo"])
def test_allow_missing_does_not_excuse_another_grouping(flags):
    rows = gate(suite(a=swap(9_000)), suite(a=swap(19_000)), 3, f"--allow-missing {flags}").scenarios()
    assert flags in rows[f"{VAULT}::Swap"]["unknown_reason"]


def test_a_new_cpi_is_never_pda_noise():
    before, after = swap(9_000), swap(10_500, Call("Transfer", 4_500, program=TOKEN))
    gate(sent("t", before, key=7) + FINISHED, sent("t", after, key=8) + FINISHED, 3)
    gate(log(before), log(after), 1, "--tolerate-pda-noise")


def test_a_callee_with_a_new_address_leaves_pda_noise_discounted():
    before, after = swap(9_000, Call("Price", 700, program=ORACLE)), swap(12_000, Call("Price", 700, program=TOKEN))
    gate(sent("t", before, key=7) + FINISHED, sent("t", after, key=8) + FINISHED, 0)
    gate(log(before), log(after), 0, "--tolerate-pda-noise")


def test_concurrent_sends_that_each_rose_a_little_are_not_crossed():
    found = gate(suite(t=[swap(7_000), swap(30_000)]), suite(t=[swap(30_200), swap(7_100)]), 0).only()
    assert changes(found) == {"t": ("changed", 200)}


def test_a_failure_is_not_lost_under_a_statistic():
    write("cu-profiler.yaml", "defaults: {statistic: max}")
    rows = gate(suite(a=swap(9_000), b=swap(8_000)), suite(a=swap(9_000), b=swap(8_000, error=OUT_OF_CU)), 1)
    assert tripped(rows.scenarios()[f"{VAULT}::Swap"]) == {"outcome_regression": "fail"}


@pytest.mark.parametrize("capture", [lambda calls: log(*calls), lambda calls: suite(fuzz=calls)])
def test_a_failure_is_not_lost_among_very_many_costs(capture):
    calls = [swap(10_000 + 7 * n) for n in range(300)]
    gate(capture(calls), capture(calls[1:] + [swap(10_000, error=OUT_OF_CU)]), 3)
    gate(capture(calls), capture(calls + [swap(10_000, error=OUT_OF_CU)]), 0)


@pytest.mark.parametrize("before, after, reading", [
    ([10_000], [9_000, 30_000], "10,000 became 9,000 CU and a call was added"),
    ([40_000, 10_000], [30_000], "40,000 became 30,000 CU and a call was removed")])
def test_a_call_that_a_test_gains_or_loses_does_not_turn_a_rise_into_a_fall(before, after, reading):
    found = gate(suite(t=[swap(units) for units in before]), suite(t=[swap(units) for units in after]), 3).only()
    for part in ("`t`", "10,000 to 30,000", reading):
        assert part in found["unknown_reason"]


@pytest.mark.parametrize("after", [[10_100, 50_000], [50_000, 10_000], [5_000, 7_000]])
def test_a_call_that_a_test_gains_is_no_rise(after):
    gate(suite(t=swap(10_000)), suite(t=[swap(units) for units in after]), 0)


def test_two_readings_are_unknown_and_both_are_given():
    found = gate(log(swap(10_000)), log(swap(30_000), swap(9_000)), 3).only()
    assert found["status"] == "unknown" and found["baseline_comparison"]["delta_units"] == 0
    for part in ("10,000 to 30,000", "10,000 became 9,000", "cu-ci test"):
        assert part in found["unknown_reason"]
    report("compare branch.log --fail-on-regression=false --budget 99000")
    sh("cu-parse branch.log | cu-tree | cu-budget | cu-baseline | cu-baseline save && cu-ci compare branch.log")


def test_unlike_samples_give_no_blame():
    def through(program, units):
        return swap(units, Call("Transfer", 100, program=program))

    both = [through(TOKEN, 1_000), through(ORACLE, 2_000)]
    found = gate(log(*both, through(TOKEN, 5_000)), log(*both, through(ORACLE, 9_000)), 3).only()
    assert found["baseline_comparison"]["blame"] == []


def test_by_test_keeps_instructions_and_binaries_apart():
    def run(first, second):
        return suite(t=[Call("A", first), Call("B", second)])

    def binaries(first, second):
        return "".join(f"     Running tests/{name}.rs (target/debug/deps/{name}-0123456789abcdef)\n"
                       f"test same ... \n{log(swap(units))}ok\n" for name, units in (("one", first), ("two", second)))

    for make in (run, binaries):
        write("a.log", make(1_000, 2_000))
        write("b.log", make(2_000, 1_000))
        sh("cu-ci baseline save a.log --by test")
        assert report("compare b.log", 1).only()["baseline_comparison"]["delta_units"] == 1_000
        sh("rm -r .cu")


def test_by_test_needs_names():
    write("a.log", log(swap(5)))
    assert "needs test names" in report("run a.log --by test", 2).err


def test_a_test_with_very_many_costs_is_compared_without_its_name():
    def run(more):
        return suite(fuzz=[swap(10_000 + 7 * n + more) for n in range(300)], plain=swap(500))

    gate(run(0), run(1), 0)
    assert '"pooled":true' in read(".cu/baseline.json")
    gate(run(0), run(700), 1)
    alone = gate(*(suite(fuzz=[swap(10_000 + 7 * n + more) for n in range(300)]) for more in (0, 1_500)), 1).only()
    assert not alone["baseline_comparison"].get("noise_tolerated")


@pytest.mark.parametrize("ending", ["", '{"cuCommand":{"exit":1}}\n'])
def test_a_recording_that_did_not_end_well_passes_no_gate(ending):
    started = '{"cuCommand":{"argv":["npm","test"]}}\n' + sent("a", swap(900))
    write("bad.log", started + ending)
    assert report("run bad.log", 3).json()["summary"]["status"] == "unknown"
    write("limits.ts", "kept")
    for command in ("run", "compare", "ci"):
        assert sh(f"cu-ci {command} bad.log", 3).out.startswith("UNKNOWN (exit 3): bad.log: the record")
        sh(f"cu-ci {command} bad.log --format limits-ts --output limits.ts", 3)
    assert read("limits.ts") == "kept"
    report("run bad.log --budget 1000", 3)
    sh("cu-parse bad.log | cu-tree | cu-budget | cu-budget --budget 1000 | cu-render", 3)
    sh("cu-ci baseline save bad.log", 3)
    assert "cannot compare with bad.log: the record" in sh("cu-ci compare bad.log --against bad.log", 3).err
    write("good.log", started + FINISHED)
    report("compare good.log", 4)
    report("compare good.log --against bad.log", 3)


def test_against_another_capture():
    write("a.log", suite(t=deposit()))
    write("b.log", suite(t=deposit(price=6_000)))
    found = report("compare b.log --against a.log", 1)
    assert found.only()["baseline_comparison"]["delta_units"] == 2_000
    report("compare a.log --against b.log")
    sh("cu-parse a.log | cu-tree | cu-scope | cu-budget > a.ndjson")
    piped = sh("cu-parse b.log | cu-tree | cu-scope | cu-budget | cu-baseline --against a.ndjson | cu-diagnose"
               "| cu-render --format json", 1)
    assert piped.scenarios() == found.scenarios()


def test_a_run_takes_the_grouping_of_the_baseline():
    write("a.log", suite(t=[Call("A", 1_000), Call("B", 2_000)]))
    sh("cu-ci baseline save a.log --by test")
    saved = read(".cu/baseline.json")
    assert report("compare a.log").out == sh(f"cu-parse a.log | {STAGES} | cu-render --format json").out
    other = report("compare a.log --by instruction", 3).scenarios()["t"]["unknown_reason"]
    assert "--by test" in other and "prune" not in other
    sh("cu-ci baseline prune a.log --by instruction", 2)
    sh("cu-ci baseline approve --all a.log --by instruction", 2)
    assert read(".cu/baseline.json") == saved


@pytest.mark.parametrize("run", [log(Call("Other", 5)), log(swap(5)) + "Log truncated\n"])
def test_prune_refuses_a_run_of_nothing_known_or_a_damaged_one(run):
    write("a.log", log(swap(5), Call("Close", 5)))
    write("b.log", run)
    sh("cu-ci baseline save a.log")
    saved = read(".cu/baseline.json")
    sh("cu-ci baseline prune b.log", 3)
    assert read(".cu/baseline.json") == saved


def test_an_empty_baseline_or_shard_is_no_pass():
    write("a.log", log(swap(5)))
    write("empty.json", '{"version": 3, "records": {}}')
    assert "empty" in report("compare a.log --baseline empty.json", 4).err
    report("run a.log --baseline empty.json", 4)
    write("b.log", "error: could not compile\n")
    report("run a.log b.log")
    assert "b.log" in report("run a.log b.log --strict", 6).json()["summary"]["verdicts"][0]["reason"]


@pytest.mark.parametrize("order", ["a.log b.log", "b.log a.log"])
def test_mixed_runtimes_are_stale_in_any_order(order):
    for name in "ab":
        write(f"{name}.log", json.dumps({"cuProvenance": {"runtime": name}}) + "\n" + suite(**{name: swap(5)}))
    sh("cu-ci baseline save a.log")
    assert report(f"compare {order}").only()["baseline_comparison"]["stale_reasons"] == [
        "the runtime changed from a to a, b"]


def test_ignore_takes_programs_and_patterns():
    project("", deposit(), builtin(SYSTEM), Call("Transfer", 70, program=TOKEN), Call("Init", 9))
    sh("cu-ci baseline save a.log")
    flags = f"--ignore 'System Program' --ignore {TOKEN} --ignore 'vault::In*'"
    found = report(f"compare a.log {flags}").only()
    assert (found["name"], found["measurement"]["total_cu"]) == ("vault::Deposit", 16_000)
    write("a.log", log(deposit()) + "".join(log(Call("Transfer", 70, program=TOKEN)).splitlines(True)[:2])
          + "Log truncated\n")
    report(f"compare a.log {flags}", 3)


@pytest.mark.parametrize("declared", [f"{VAULT}::TakeOffer", "vault::take_offer", VAULT])
def test_a_config_follows_a_row_that_an_idl_renames(declared):
    idl("take_offer")
    write("a.log", log(Call("TakeOffer", 900)))
    write("cu-profiler.yaml", f'scenario: {{"{declared}": {{budget: 899}}}}')
    found = report("run a.log --idl idl.json", 1).only()
    assert (found["name"], tripped(found)) == ("vault::TakeOffer", {"absolute_max_cu": "fail"})


def test_a_baseline_follows_a_row_that_gains_a_name():
    found = gate(log(Call("", 900), Call("", 5_000)), log(Call("Open", 900), Call("Close", 9_000)), 1).scenarios()
    assert {name.split("::")[1]: row["status"] for name, row in found.items()} == {"Open": "pass", "Close": "fail"}


def test_approve_takes_several_names_by_their_ends():
    gate(log(*(Call(name, 100) for name in "ABC")), log(*(Call(name, 200) for name in "ABC")), 1)
    sh("cu-ci baseline approve ::A --also ::B branch.log")
    assert [row["status"] for row in report("compare branch.log", 1).scenarios().values()] == ["pass", "pass", "fail"]


def test_a_program_alone_is_gated_alone():
    project()
    sh("cu-ci baseline save a.log")
    write("cu-profiler.yaml", "")
    program = next((FIXTURES / "sbf").glob("*.so"))
    assert report(f"run --program {program}").scenarios() == {}
    write("cu-profiler.yaml", f"programs: [{program}]")
    report("run", 3)


def test_the_heap_limit_needs_a_trace():
    project()
    assert "--profile" in report("run a.log --max-heap-bytes 9", 3).only()["unknown_reason"]


def test_a_change_rewrites_only_the_lines_of_its_tests():
    def save(more, build):
        write("a.log", suite(**{f"t{n}": deposit(9_000 + 100 * n + (more if n == 3 else 0)) for n in range(12)}))
        sh(f"cu-ci baseline save a.log --provenance program_sha256={build}")
        return read(".cu/baseline.json").splitlines()

    before, after = save(0, "aa"), save(6, "bb")
    validate("baseline", json.loads(read(".cu/baseline.json")))
    assert [line.split('"')[1] for line in after if line not in before] == ["program_binary_hash", "t3"]


@pytest.mark.parametrize("seed", range(3))
def test_shards_merge_in_any_order_to_the_same_scenarios(seed):
    chance = random.Random(seed)
    calls = [random_call(chance) for _ in range(12)]
    for shard in "abc":
        write(f"{shard}.log", "".join(sent(f"t{chance.randrange(4)}", chance.choice(calls), chance.randrange(1, 50))
                                      for _ in range(60)) + FINISHED)
        sh(f"cu-parse {shard}.log | cu-tree | cu-scope | cu-budget > {shard}.ndjson")
    whole = sh("cu-parse a.log b.log c.log | cu-tree | cu-scope | cu-budget")
    merged = sh("cu-budget c.ndjson a.ndjson b.ndjson")
    assert merged.records("scenario") == whole.records("scenario")
    assert merged.records("totals")[0]["sequences"] == whole.records("totals")[0]["sequences"]


@pytest.mark.parametrize("version", [2, 3, 4])
def test_a_stored_baseline_of_a_suite_gates_and_migrates(version):
    sh(f"mkdir .cu; cp $FIXTURES/stored/suite-baseline-{version}.json .cu/baseline.json")
    write("same.log", suite(small=deposit(), large=deposit(20_000)))
    write("more.log", suite(small=deposit(price=6_000), large=deposit(20_000)))
    report("compare same.log --max-regression-units 0")
    compared = report("compare more.log", 1).only()["baseline_comparison"]
    assert [(row["path"].split("::")[-1], row["delta_units"]) for row in compared["blame"]] == [("Price", 2_000)]
    sh("cu-ci baseline save same.log")
    version = sh("cu-ci --version").out.split()[1]
    assert read(".cu/baseline.json") == read(FIXTURES / "stored/suite-baseline-4.json").replace("2.0.0", version)


def test_a_baseline_of_version_2_is_not_pruned_under_another_grouping():
    sh("mkdir .cu; cp $FIXTURES/stored/suite-baseline-2.json .cu/baseline.json")
    write("a.log", suite(t=deposit()))
    reason = report("compare a.log --by test", 3).scenarios()[f"{VAULT}::Deposit"]["unknown_reason"]
    assert "saved with `--by instruction`" in reason and "prune" not in reason
    sh("cu-ci baseline prune a.log --by test", 2)
