"""Scenarios, absolute limits, the config and the verdict."""
import pytest
from calls import (BUDGET, LABELS, ORACLE, SYSTEM, VAULT, VOTE, Call, builtin, costs, deposit, log, project,
                   record, text, transaction, tripped)
from harness import STAGES, report, sh, write

pytestmark = pytest.mark.usefixtures("both_builds")
FAILURE = Call("Deposit", 300, error="custom program error: 0x1")


def test_automatic_scenarios():
    project("", deposit(), deposit(11_000), FAILURE, Call(own=5), builtin(SYSTEM), builtin(BUDGET), builtin(VOTE))
    assert costs(report("run a.log")) == {"vault::Deposit": 17_000, "vault::Deposit/failed": 300, "vault": 5,
                                          "System Program": 150}
    assert costs(report("run a.log --by program")) == {"vault": 17_000, "vault/failed": 300, "System Program": 150}
    assert costs(report("run a.log --focus oracle")) == {"oracle::Price": 4_000}


def test_by_file_takes_whole_transactions():
    write("x/swap.log", record(transaction(builtin(BUDGET), deposit())))
    write("x/empty.log", "")
    assert costs(report("run x --by file --budget 20000", 3)) == {"swap": 16_150, "empty": None}


@pytest.mark.parametrize("key, holds, trips, policy, status", [
    ("budget", 16_000, 15_999, "absolute_max_cu", "fail"), ("max_cpi_count", 2, 1, "max_cpi_count", "fail"),
    ("max_cpi_depth", 1, 0, "max_cpi_depth", "fail"), ("warn_at_budget_pct", 80.1, 80, "warn_at_budget_pct", "warn"),
    ("min_margin_pct", 20, 20.1, "min_margin_pct", "warn"),
    ("max_unattributed_pct", 62.5, 62.4, "max_unattributed_pct", "warn")])
def test_each_limit_as_a_key_and_a_flag(key, holds, trips, policy, status):
    for value, wanted, code in ((holds, {}, 0), (trips, {policy: status}, int(status == "fail"))):
        project(f"defaults: {{budget: 20000}}\nscenario: {{vault::Deposit: {{{key}: {value}}}}}\n")
        assert tripped(report("run a.log", code).only()) == wanted
        project("defaults: {budget: 20000}\n")
        assert tripped(report(f"run a.log --{key.replace('_', '-')}={value}", code).only()) == wanted


def test_instrumentation_overhead():
    """Four markers and four readings are 804 of its 1,477 CU."""
    command = "run $FIXTURES/runtime/48_marker_nested.log --instrumentation-overhead-warn-pct"
    assert [report(f"{command} {limit}").only()["status"] for limit in (54.4, 54.5)] == ["warn", "pass"]
    assert "cu-scope" in sh("cu-parse $FIXTURES/runtime/48* | cu-tree | cu-budget --max-unattributed-pct 5", 2).err


def test_a_flag_wins_over_the_config():
    project("scenario: {vault::Deposit: {budget: 99000}}\n")
    report("run a.log --budget 100", 1)


def test_only_a_key_or_flag_turns_a_gate_off():
    project("defaults: {budget: 5, fail_on_budget: false}\n")
    assert report("run a.log").only()["status"] == "fail"
    report("run a.log --fail-on-budget", 1)


@pytest.mark.parametrize("statistic, wanted", [("min", 1), ("median", 10), ("mean", 60), ("p95", 19),
                                               ("max", 1_000), ("sum", 1_190)])
def test_statistics(statistic, wanted):
    project("", *(Call("A", cu) for cu in [*range(1, 20), 1_000]))
    assert costs(report(f"run a.log --statistic {statistic} --budget {wanted}")) == {"vault::A": wanted}
    report(f"run a.log --statistic {statistic} --budget {wanted - 1}", 1)


def test_cpi_limits_hold_every_sample():
    project("", Call("Deposit", 90_000), deposit())
    report("run a.log --max-cpi-count 1", 1)


def test_match_rules():
    project("scenario:\n  big: {match: {log: large}}\n  any: {match: {program: vault, instruction: Deposit}}\n"
            "  refused: {match: {instruction: Deposit}, expected: failure}\n",
            Call("Deposit", 10, [Call("B", 90, ["pool=large"], ORACLE)]), Call("Deposit", 50), FAILURE, Call("B", 7))
    found = report("run a.log")
    assert costs(found) == {"big": 100, "any": 100, "refused": 300, "vault::B": 7}
    assert found.scenarios()["any"]["measurement"]["sample_stats"]["count"] == 2


def test_inputs_and_scenario_files():
    project("inputs: ['*.log']\nscenario: {bad/owner: {expected: failure}}\n")
    write("elsewhere/bad/owner.log", log(FAILURE))
    wanted = {"vault::Deposit": 16_000, "bad/owner": 300}
    assert costs(report("run --logs-dir elsewhere")) == wanted
    piped = "cu-parse a.log $PWD/elsewhere/bad/owner.log | cu-tree | cu-budget --logs-dir ./elsewhere/"
    assert costs(sh(f"{piped} | cu-render --format json")) == wanted
    assert ".cu/logs/bad/owner.log" in report("run", 3).scenarios()["bad/owner"]["unknown_reason"]
    sh("rm a.log; cu-ci run", 2)


@pytest.mark.parametrize("expected, call", [("success", FAILURE), ("failure", deposit())])
def test_the_wrong_outcome(expected, call):
    project(f"scenario: {{one: {{expected: {expected}}}}}\n")
    write(".cu/logs/one.log", log(call))
    assert report("run", 3).only()["status"] == "fail"


def test_a_misspelt_scenario_is_no_pass():
    project("scenario: {vault::Deposti: {budget: 5}}\n")
    assert "`vault::Deposit`" in report("run a.log", 3).scenarios()["vault::Deposti"]["unknown_reason"]


def test_selection():
    project("scenario: {vault::A: {tags: [hot, x]}, vault::B: {tags: x}, vault::Gone: {}}\n",
            Call("A", 1), Call("B", 2), Call("C", 3))
    assert list(report("run a.log --tag x").scenarios()) == ["vault::A", "vault::B"]
    assert list(report("run a.log --tag hot --scenario vault::A --scenario vault::B").scenarios()) == ["vault::A"]
    for nothing in ("--tag cold", "--scenario vault::D", "--tag hot --scenario vault::C"):
        sh(f"cu-ci run a.log {nothing}", 2)


def test_a_gate_with_nothing_to_hold():
    project("", builtin(BUDGET))
    assert "PASS" not in sh("cu-ci run a.log").out
    sh("cu-ci run a.log --budget 5", 3)
    sh("cu-ci run a.log --strict", 6)
    project()
    assert "--focus" in sh("cu-ci run a.log --budget 5 --focus nobody", 3).out


def test_the_order_of_verdicts():
    write("f.json", "1")
    config = "defaults: {fail_on_stale_baseline: %s}\nscenario: {vault::Deposit: {fixtures: f.json}%s}\n"
    project(config % ("false", ""))
    sh("cu-ci baseline save a.log && echo 2 > f.json")
    report("run a.log --strict", 6)
    project(config % ("true", ""))
    report("run a.log --strict", 4)
    report("run a.log --strict --budget 5", 1)
    project(config % ("true", ", gone: {}"))
    report("run a.log --strict --budget 5", 3)


def test_confidence():
    project("", deposit(), deposit(90_000))
    assert report("run a.log").only()["confidence"]["level"] == "high"
    assert report("run a.log --by file").only()["confidence"]["level"] == "medium"
    for second, level in ((1_030, "high"), (1_050, "medium"), (1_300, "low")):
        write("a.log", text('{"cuScenario":"a","cuLive":true,"logs":%s}' % str(Call("A", cu).lines()).replace("'", '"')
                            for cu in (1_000, second)))
        assert report("run a.log").only()["confidence"]["level"] == level


def test_raw_logs():
    lines = deposit().lines()
    lines.insert(-1, f"Program return: {VAULT} AQID")
    write("a.log", record(lines))
    assert "raw_logs" not in report("run a.log").only()
    assert report("run a.log --raw-logs").only()["raw_logs"] == lines


@pytest.mark.parametrize("name, content", [
    ("cu-profiler.yaml", "\ufeffdefaults:\r\n  budget: '15_999'\r\n  statistic: MAX\r\n".encode()),
    ("cu-profiler.yml", "defaults: {budget: 15999, max_regression_pct: 5%}\noutput:\n".encode("utf-16")),
    ("cu-profiler.toml", "\ufeff[ defaults ]\r\n\tbudget=15_999 # tight".encode())])
def test_a_config_as_people_save_it(name, content):
    write("a.log", log(deposit()))
    write(name, content)
    sh(f"cu-parse a.log | {STAGES} | cu-render", 1)


@pytest.mark.parametrize("config, parts", [
    ("defaults:\n  Budget: 5\n", ["cu-profiler.yaml:3", "`Budget`", "`budget`"]),
    ("defaults:\n  budget: 12,000\n", [":3", "12,000", "whole number"]),
    ("defaults:\n  budget:\n", [":3", "empty"]),
    ("scenario: {a: {expected: maybe}}\n", ["success or failure"]),
    ("scenario: {../a: {}}\n", [":2", "`..`"]),
    ("scenario: {a: {match: {}}}\n", ["`match` is empty"]),
    ("scenario: {vault::Deposit: {fixtures: [absent.json]}}\n", ["absent.json"]),
    ("instruction_names: {vault: {A: {data: xyz}}}\n", ["hex"]),
    ("defaults: [\n", ["cu-profiler.yaml:"])])
def test_a_broken_config(config, parts):
    project(config)
    for command in ("cu-ci run a.log", f"cu-parse a.log | {STAGES} | cu-render"):
        result = sh(command, 2)
        assert not result.out and all(part in result.err for part in parts)


def test_two_configs():
    project()
    write("cu-profiler.toml", "")
    assert "--config" in sh("cu-ci run a.log", 2).err
    write("other.yaml", LABELS)
    assert "vault::Deposit" in sh("cu-ci --config other.yaml run a.log").out
