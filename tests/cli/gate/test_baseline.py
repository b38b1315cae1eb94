"""Baselines, the pairing of samples, and blame."""
import json
import random
import re

import pytest
from calls import (LABELS, ORACLE, VAULT, Call, deposit, diagnostics, log, project, random_call, reading,
                   save_then, tripped)
from harness import FIXTURES, STAGES, read, report, sh, write

pytestmark = pytest.mark.usefixtures("both_builds")


def comparison(code, flags=""):
    return report(f"compare a.log {flags}", code).only()["baseline_comparison"]


def blame(code, flags=""):
    return [(row["path"], row["delta_units"]) for row in comparison(code, flags)["blame"]]


def calls(*units):
    return [Call("A", cu) for cu in units]


def entries():
    return json.loads(read(".cu/baseline.json"))["records"]


def test_blame_names_calls_and_scopes():
    def marked(math, price):
        steps = ["CU_PROFILER_BEGIN name=math", reading(900_000), Call("Price", price, program=ORACLE),
                 reading(900_000 - 101 - math - price), "CU_PROFILER_END name=math"]
        return Call("A", 2_000 + math, steps)

    project("", marked(1_000, 500))
    save_then(marked(1_900, 400))
    assert blame(1) == [("vault::A > [math]", 900), ("vault::A > oracle::Price", -100)]
    assert comparison(1)["own_delta_units"] == 900


@pytest.mark.parametrize("flags, code", [("", 0), ("--max-regression-pct 4.99", 1), ("--max-regression-units 800", 0),
                                         ("--max-regression-units 799", 1), ("--max-self-regression-pct 7.9", 1),
                                         ("--max-self-regression-pct 8", 0),
                                         ("--max-regression-pct 1 --fail-on-regression=false", 0)])
def test_limits_at_their_edge(flags, code):
    project()
    save_then(deposit(10_800))
    assert comparison(code, flags)["delta_pct"] == 5


def test_a_rise_from_zero():
    project("", *calls(0))
    save_then(*calls(90_000))
    assert "delta_pct" not in comparison(1)


def test_own_code_can_rise_under_a_level_total():
    project("defaults: {max_self_regression_pct: 5}\n")
    save_then(deposit(11_000, transfer=1_000))
    assert blame(1) == [("vault::Deposit", 1_000), ("vault::Deposit > SPL Token::Transfer", -1_000)]


def test_a_sample_with_no_kept_tree_is_unattributed():
    units = [1_000 * 2**n // 100 + 100 * n for n in range(17)]
    project("", *calls(*units))
    units[8] += 500
    save_then(*calls(*units))
    assert blame(1) == [("(unattributed)", 500)]


@pytest.mark.parametrize("seed", range(6))
def test_changing_only_the_tests_never_fails_and_any_rise_does(seed):
    chance = random.Random(seed)
    units = [chance.choice([500, 500, chance.randrange(100, 99_000)]) for _ in range(chance.randint(2, 40))]
    project("defaults: {max_regression_units: 0}\n", *calls(*units))
    save_then(*calls(*chance.sample(units, len(units))))
    assert report("compare a.log").only()["status"] == "pass"
    for changed in (chance.sample(units, len(units) // 2), units + [chance.randrange(200_000) for _ in range(3)]):
        write("a.log", log(*calls(*changed)))
        found = report("compare a.log").only()
        assert found["status"] == "warn" and "coverage_changed" in diagnostics(found)
    units[chance.randrange(len(units))] += 7
    write("a.log", log(*calls(*units)))
    assert comparison(1)["delta_units"] == 7


@pytest.mark.parametrize("seed", range(6))
def test_blame_adds_up(seed):
    chance = random.Random(seed)
    before, after = ([Call(f"N{n}", 500, [random_call(chance) for _ in range(3)]) for n in range(20)] for _ in "ab")
    project("", *before)
    save_then(*after)
    found = report("compare a.log", None).scenarios()
    for old, new in zip(before, after):
        change = found[f"vault::{old.name}"]["baseline_comparison"]
        sizes = [abs(row["delta_units"]) for row in change["blame"]]
        assert sum(row["delta_units"] for row in change["blame"]) == change["delta_units"] == new.cost - old.cost
        assert sizes == sorted(sizes, reverse=True) and "(unattributed)" not in str(change["blame"])


def test_a_coarse_histogram_keeps_its_ends_exact():
    units = list(range(1_000, 6_000))
    project("defaults: {max_regression_units: 0}\n", *calls(*units))
    save_then(*calls(*units[:-1], 6_000))
    found = report("compare a.log", 1).only()
    stats = found["measurement"]["sample_stats"]
    assert (stats["min"], stats["max"], stats["sum"], stats["resolution"]) == (1_000, 6_000, sum(units) + 1, 8)
    assert "within 8 CU" in found["baseline_comparison"]["notes"][0]


def test_a_statistic_holds_one_figure():
    project("defaults: {statistic: median}\n", *calls(100, 200, 300))
    save_then(*calls(100, 205, 9_000))
    assert comparison(0)["delta_units"] == 5


def test_blame_survives_a_change_of_label():
    write("a.log", log(deposit()))
    save_then(deposit(price=6_000))
    write("cu-profiler.yaml", LABELS)
    assert blame(1) == [("vault::Deposit > oracle::Price", 2_000)]
    sh("cu-ci baseline prune a.log")
    assert list(entries()) == [f"{VAULT}::Deposit"]
    sh("cu-ci baseline save a.log")
    assert list(entries()) == ["vault::Deposit"]


@pytest.mark.parametrize("changed, reason", [("match: {log: Deposit}", "match rule"), ("fixtures: a.log", "fixture"),
                                             ("budget: 99000, tags: x, description: y, samples: 3", None)])
def test_what_makes_a_baseline_stale(changed, reason):
    project("scenario: {one: {match: {instruction: Deposit}}}\n")
    sh("cu-ci baseline save a.log")
    keys = changed if "match" in changed else changed + ", match: {instruction: Deposit}"
    project("scenario: {one: {%s}}\n" % keys)
    found = comparison(0)
    assert reason in found["stale_reasons"][0] if reason else found["matched"]


def test_another_runtime_is_stale_and_another_program_is_not():
    project()
    sh("cu-ci baseline save a.log --provenance runtime=a --provenance program_sha256=1")
    assert "from a to b" in comparison(0, "--provenance runtime=b")["stale_reasons"][0]
    found = comparison(0, "--provenance runtime=a --provenance program_sha256=2")
    assert found["matched"] and found["program_changed"]


def test_vanished_and_new_scenarios():
    project("", deposit(), *calls(5))
    save_then(deposit(), Call("New", 7))
    found = report("compare a.log", 3).scenarios()
    assert (found["vault::A"]["baseline"], found["vault::New"]["gated"]) == ("vanished", False)
    assert "not yet gated" in sh("cu-ci compare a.log --allow-missing").out
    report("compare a.log --scenario vault::Deposit")
    sh("cu-ci baseline save a.log && cu-ci baseline prune a.log --scenario vault::New")
    assert len(entries()) == 3
    sh("cu-ci baseline prune a.log")
    assert list(entries()) == ["vault::Deposit", "vault::New"]


def test_a_damaged_run_is_not_saved_and_cannot_pass():
    project()
    save_then()
    before = read(".cu/baseline.json")
    write("a.log", log(deposit())[:-300])
    sh("cu-ci baseline save a.log", 3)
    assert read(".cu/baseline.json") == before
    assert tripped(report("compare a.log", 3).only()) == {}


def test_a_save_fails_on_damage_that_its_own_baseline_would_fail_on():
    whole = {"cuTest": "a", "meta": {"err": None, "logMessages": deposit().lines()}}
    write("a.log", json.dumps(whole) + '\n{"cuTest":"(no names under uvu)","cuLost":"no test under uvu got a name"}\n')
    assert "got a name" in sh("cu-ci baseline save a.log", 3).err
    assert len(entries()) == 1
    sh("cu-ci compare a.log", 3)
    write("cu-profiler.yaml", "defaults: {fail_on_regression: false}\n")
    sh("cu-ci baseline save a.log && cu-ci compare a.log")


def test_the_printed_command_accepts_the_rise():
    write("my config.yaml", LABELS + 'scenario: {"it\'s a long name, to make the command wrap": {match: {log: Dep}}}\n')
    flags = "--config 'my config.yaml' --baseline b.json"
    write("a b.log", log(deposit()))
    sh(f"cu-ci baseline save 'a b.log' {flags}")
    write("a b.log", log(deposit(20_000)))
    sh(re.search(r"to accept it: ((?:.*\\\n)*.*)", sh(f"cu-ci compare 'a b.log' {flags}", 1).out)[1])
    sh(f"cu-ci compare 'a b.log' {flags}")


def test_approving_from_a_report():
    project("", deposit(), *calls(5))
    save_then(deposit(20_000), *calls(5))
    sh("cp .cu/baseline.json base.json; cu-ci compare a.log --format json --output r.json", 1)
    sh("cu-ci baseline approve nobody --from r.json", 4)
    sh("cu-ci baseline approve --from r.json --all")
    assert {name: entry["approved"] for name, entry in entries().items()} == {"vault::A": False, "vault::Deposit": True}
    found = report("compare a.log --base-baseline base.json").scenarios()["vault::Deposit"]
    assert (found["status"], found["baseline_comparison"]["approved"]) == ("pass", True)
    assert found["baseline_comparison"]["delta_units"] == 10_000


def test_the_filter_saves_the_same_file():
    project("", deposit(), *calls(5, 9))
    sh("cu-ci baseline save a.log --commit abc --timestamp noon --baseline one.json")
    sh("cu-parse a.log | cu-tree | cu-scope | cu-budget | cu-baseline save --commit abc --timestamp noon")
    assert read("one.json") == read(".cu/baseline.json") and entries()["vault::A"]["git_commit"] == "abc"
    sh("cu-parse a.log absent.log | cu-tree | cu-budget | cu-baseline save --baseline two.json; test ! -e two.json")


@pytest.mark.parametrize("damage, part", [
    (lambda text: text[:90], "baseline.json:"), (lambda text: text.replace("16000,1", "16000,2"), "histogram"),
    (lambda text: text.replace('"version": 4', '"version": 5'), "upgrade"), (lambda text: '{"summary": {}}', "records"),
    (lambda text: text.replace("\n", "\n<<<<<<< HEAD\n", 1), "merge conflict")])
def test_a_broken_baseline_is_refused_and_kept(damage, part):
    project()
    save_then(deposit())
    broken = damage(read(".cu/baseline.json"))
    write(".cu/baseline.json", broken)
    for command in ("cu-ci run a.log", "cu-ci baseline save a.log", f"cu-parse a.log | {STAGES} | cu-render"):
        assert part in sh(command, 5).err
    assert read(".cu/baseline.json") == broken


def test_a_limit_with_no_baseline_says_so():
    project("defaults: {max_regression_pct: 1}\n")
    assert "no baseline yet" in sh("cu-ci run a.log").out
    sh("cu-ci run a.log --baseline absent.json", 4)


def test_stored_files_of_each_version_open():
    """Version 1 is cu-profiler's, and holds the sum of the top-level `consumed` lines: 3,220 of 3,370 CU."""
    sh("cp -r $FIXTURES/stored/. . && mkdir -p .cu/logs && cp $FIXTURES/runtime/55* .cu/logs/routed.log")
    for version, units in ((1, 3_220), (2, 3_370)):
        found = report(f"compare --baseline baseline-{version}.json").only()
        compared = found["baseline_comparison"]
        assert (compared["current_units"], compared["delta_units"]) == (units, 0)
    assert "gives blame" in sh("cu-ci compare --baseline baseline-1.json").out.replace("\n  ", " ")
    for name in ("report-cu-profiler.json", "report-1.json"):
        assert re.search(r"routed +3,\d\d0 +10,000", sh(f"cu-ci inspect {name}").out)
    assert "3,370" in sh(f"cu-render {FIXTURES}/stored/records-1.ndjson").out
    sh("cat .cu/logs/routed.log{,} > twice && mv twice .cu/logs/routed.log; cu-ci run --baseline baseline-1.json", 1)
