"""cu-ci bench, from a program's source to a verdict."""
import json
from pathlib import Path

import pytest
import sbf
from harness import FIXTURES, read, report, sh, write

VAULT = "5Z6Ay5NEcbg3xhopc522sBCRXQujkTiuDRnHGfQdcnSf"
CAPTURE = ".cu/bench/bench.log"


def plan(data="", more=""):
    write("bench.toml",
          f'[[instruction]]\nscenario = "work"\nprogram_id = "{VAULT}"\ndata = "{data}"\n{more}')


def charged(capture=CAPTURE):
    """The runtime's own figures, by scenario."""
    figures = {}
    for run in map(json.loads, read(capture).splitlines()[1:]):
        figures.setdefault(run["cuScenario"], []).append(run["unitsConsumed"])
    return figures


def test_a_dearer_scope_fails_the_gate_and_is_named():
    def build(turns):
        sbf.build_c(FIXTURES / "sbf/marked.c", "vault.so", flags=f"-DCU_MARKERS=1 -DINNER={turns}")

    plan()
    build(40)
    sh("cu-bench --program vault.so | cu-ci baseline save -")
    sh("cu-ci bench --program vault.so")

    build(80)
    assert "[outer] > [inner]" in sh("cu-ci bench --program vault.so", 1).out
    comparison = report("bench --program vault.so", 1).only()["baseline_comparison"]
    (blamed,) = comparison["blame"]
    assert blamed["path"].endswith("[inner]") and blamed["delta_units"] == 40 * 7  # a turn is 7 instructions
    assert comparison["program_changed"] and "stale_reasons" not in comparison

    sh(f"cu-ci baseline approve work {CAPTURE} && cu-ci bench --program vault.so")
    elsewhere = report("bench --program vault.so --backend program-test").only()["baseline_comparison"]
    assert "litesvm 1.6.0 to solana-bankrun 0.4.0" in elsewhere["stale_reasons"][0]


@pytest.mark.parametrize("backend", ["litesvm", "program-test"])
def test_every_total_is_the_runtimes_own(backend):
    scenarios = report(f"bench --fixtures {FIXTURES}/plans/token.yaml --backend {backend}").scenarios()
    figures = charged(".cu/bench/token.log")
    assert scenarios.keys() == figures.keys()
    for name, units in figures.items():
        measurement = scenarios[name]["measurement"]
        assert (measurement["total_cu"], measurement["sample_stats"]["count"]) == (max(units), len(units))


def test_budgets_and_outcomes_are_gated():
    sbf.build_c()
    plan("0564")
    sh("cu-ci bench --program demo.so --budget 1144")
    sh("cu-ci bench --program demo.so --budget 1143", 1)
    plan("0a")
    sh("cu-ci bench --program demo.so", 3)
    plan("0a", 'expected = "failure"')
    sh("cu-ci bench --program demo.so")
    plan("0564", 'expected = "failure"')
    sh("cu-ci bench --program demo.so", 3)


def test_a_plan_that_is_only_checked_passes_no_gate():
    plan()
    assert sh("cu-ci bench").out.startswith("bench plan OK: 1 instruction(s)\n  work")
    assert "the plan is only checked" in sh("cu-ci bench --budget 1", 2).err


def test_a_failed_run_is_reported_once_and_leaves_no_capture():
    plan("056")
    result = sh("cu-ci bench --program missing.so", 2)
    assert result.err.count("error:") == 1 and "bench.toml:1: `data`" in result.err
    assert not result.out and not list(Path(".cu/bench").iterdir())
