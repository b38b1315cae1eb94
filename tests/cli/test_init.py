"""cu-ci init."""
import json
import tomllib

import pytest
import yaml
from calls import ORACLE, SYSTEM, VAULT, Call, builtin, costs, deposit, log
from harness import read, report, sh, validate, write

pytestmark = pytest.mark.usefixtures("both_builds")


@pytest.mark.parametrize("name, load", [("cu-profiler.toml", tomllib.loads), ("cu-profiler.yaml", yaml.safe_load)])
def test_budgets_from_a_capture(name, load):
    write(name, "")
    write("Anchor.toml", f'[programs.localnet]\nvault = "{VAULT}"\n')
    write("target/idl/o.json", json.dumps({"address": ORACLE, "metadata": {"name": "oracle"}, "instructions": []}))
    write("a.log", log(deposit(), Call("Price", 900, program=ORACLE, error="no"), builtin(SYSTEM)))
    sh("cu-ci init a.log")
    assert read(name) == ""
    sh("cu-ci init --force a.log")
    config = load(read(name))
    validate("config", config)
    assert config["scenario"] == {"vault::Deposit": {"budget": 19_300},
                                  "oracle::Price/failed": {"budget": 1_100, "expected": "failure"}}
    assert config["program_labels"] == {VAULT: "vault", ORACLE: "oracle"}
    assert "tolerate_pda_noise" not in config["defaults"] and report("run").json()["summary"]["status"] == "pass"


def test_it_sees_pda_noise():
    write("x/a.log", log(*(Call("Open", cu) for cu in (9_000, 10_500, 15_000))))
    sh("cu-ci init --dir x x/a.log")
    config = tomllib.loads(read("x/cu-profiler.toml"))
    assert config["defaults"]["tolerate_pda_noise"] and config["inputs"] == ["a.log"]


def test_the_starter_runs_and_says_that_it_is_made_up():
    sh("cu-ci init")
    result = report("run")
    assert costs(result) == {"initialize_pool": 12_000, "swap_exact_in": 30_000} and "demo data" in result.err
    validate("plan", tomllib.loads(read("bench.toml")))
    assert "swap_exact_in" in sh("cu-ci bench").out
