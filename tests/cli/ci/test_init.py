"""cu-ci init."""
import json
import tomllib
from itertools import count
from math import comb

import pytest
import yaml
from calls import ORACLE, SYSTEM, VAULT, Call, builtin, costs, deposit, log, reply
from harness import FIXTURES, read, report, sh, validate, write
from suite_logs import suite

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
    write("x/a.log", log(*(Call("Open", cu) for cu in (9_000, 10_500, 15_000)), Call("Steady", 700)))
    sh("cu-ci init --dir x x/a.log")
    config = tomllib.loads(read("x/cu-profiler.toml"))
    assert "tolerate_pda_noise" not in config["defaults"] and config["inputs"] == ["a.log"]
    assert [row.get("tolerate_pda_noise") for row in config["scenario"].values()] == [True, None]


def test_it_sees_noise_in_a_callee_when_the_totals_show_none():
    write("a.log", log(deposit(9_000, 4_000), deposit(9_100, 5_500), deposit(9_300, 8_500)))
    sh("cu-ci init a.log")
    assert "tolerate_pda_noise = true" in read("cu-profiler.toml")


def test_set_up_calls_are_ignored_only_beside_a_program_of_its_own():
    write("a.log", log(builtin(SYSTEM)))
    sh("cu-ci init a.log")
    assert list(report("run").scenarios()) == ["System Program"]
    write("a.log", log(builtin(SYSTEM), deposit()))
    sh("cu-ci init --force a.log")
    assert list(report("run").scenarios()) == [f"{VAULT}::Deposit"] and "focus" in read("cu-profiler.toml")


def test_set_up_calls_are_ignored_when_the_rows_are_tests():
    write("a.log", suite(t=[builtin(SYSTEM), deposit()]))
    sh("cu-ci init a.log --by test")
    assert report("run").only()["tests"][0]["samples"] == 1


def test_a_named_scenario_with_failures_gets_a_budget():
    write("a[1].log", "CU_SCENARIO both\n" + reply(deposit().lines())
          + reply(Call("A", 50, error="no").lines(), err={"InstructionError": [0, "InvalidArgument"]}))
    sh("cu-ci init 'a[1].log'")
    assert report("run").only()["policy"]["budget"] == 19_300


def test_the_starter_makes_way_for_real_input():
    write("a.log", log(deposit()))
    sh("cu-ci init")
    assert list(report("run a.log").scenarios()) == [f"{VAULT}::Deposit"]
    sh("cp a.log .cu/capture.ndjson")
    assert list(report("run").scenarios()) == [f"{VAULT}::Deposit"]
    sh("cu-ci init --force")
    config = tomllib.loads(read("cu-profiler.toml"))
    assert list(config["scenario"]) == [f"{VAULT}::Deposit"] and "inputs" not in config


def test_the_starter_runs_and_says_that_it_is_made_up():
    sh("cu-ci init")
    result = report("run")
    assert costs(result) == {"initialize_pool": 12_000, "swap_exact_in": 30_000} and "demo data" in result.err
    validate("plan", tomllib.loads(read("bench.toml")))
    assert "swap_exact_in" in sh("cu-ci bench").out


def recording(path, *calls, command=("npm", "run", "test:chain")):
    lines = [{"cuCommand": {"argv": command}}, {"cuProvenance": {"seed": "0"}},
             *({"cuTest": f"t{n}", "meta": {"err": None, "logMessages": call.lines()}} for n, call in enumerate(calls)),
             {"cuCommand": {"exit": 0}}]
    write(path, "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))


@pytest.mark.parametrize("command, line", [
    (["npm", "run", "test:chain"], "npm run test:chain"),
    (["sh", "-c", "make && make check"], "make && make check"),
    (["{}/bin/run tests", "*.js"], "'./bin/run tests' '*.js'")])
def test_a_recording_gives_its_command_and_no_scenario(tmp_path, command, line):
    recording(".cu/capture.ndjson", deposit(), command=[word.format(tmp_path) for word in command])
    sh("cu-ci init")
    config = tomllib.loads(read("cu-profiler.toml"))
    validate("config", config)
    assert config["test"] == {"command": line} and "scenario" not in config
    sh("cu-ci init --force - < .cu/capture.ndjson")
    assert "scenario" not in tomllib.loads(read("cu-profiler.toml"))


def test_a_budget_from_a_recording_has_room_for_other_bumps():
    """Searches reject more than r bumps in all with the chance P(Binomial(n + r, 1/2) < n), for n searches."""
    def rejected(searches):
        return next(r for r in count() if sum(comb(searches + r, k) for k in range(searches)) * 10_000
                    <= 2 ** (searches + r))

    recording(".cu/capture.ndjson", Call("Tiny", 300), Call("Own", 700), Call("One", 1_600), Call("Four", 6_100),
              Call("Large", 500_000))
    sh("cu-ci init --budgets")
    declared = tomllib.loads(read("cu-profiler.toml"))["scenario"]
    least = {"Tiny": 380, "Own": 700 + rejected(2) * 365, "One": 1_600 + rejected(1) * 1_500,
             "Four": 6_100 + rejected(4) * 1_500, "Large": 600_020}
    assert declared == {f"{VAULT}::{name}": {"budget": -(-cu // 100) * 100} for name, cu in least.items()}


@pytest.mark.parametrize("name, load", [("cu-profiler.toml", tomllib.loads), ("cu-profiler.yaml", yaml.safe_load)])
def test_prune_removes_what_init_declared(name, load):
    write(name, "")
    recording(".cu/capture.ndjson", Call("A", 100), Call("B", 200), Call("C", 300, error="no"))
    sh("cu-ci init --force --budgets && cu-ci baseline save")
    before = read(name)
    recording(".cu/capture.ndjson", Call("B", 200))
    sh("cu-ci compare", 3)
    assert f"removing {VAULT}::A" in sh("cu-ci baseline prune").err
    assert list(load(read(name))["scenario"]) == [f"{VAULT}::B"]
    assert read(name).startswith(before[:before.index("# A scenario is")])
    sh("cu-ci compare")
    recording(".cu/capture.ndjson", Call("D", 200))
    sh("cu-ci baseline save; cu-ci baseline prune && cu-ci compare")
    assert "scenario" not in load(read(name))


def test_the_config_of_the_first_release_is_pruned_but_for_what_people_added():
    stored = read(FIXTURES / "stored/init-1.0.0.toml")
    write("cu-profiler.toml", stored.replace('::C"]\n', '::C"]\ncritical = true\n') + "[scenario.mine]\nbudget = 5\n")
    recording(".cu/capture.ndjson", Call("A", 100), Call("B", 200), Call("C", 300))
    sh("mv cu-profiler.toml kept && cu-ci baseline save && mv kept cu-profiler.toml")
    recording(".cu/capture.ndjson", Call("B", 200))
    assert "keeping mine" in sh("cu-ci baseline prune").err
    assert list(tomllib.loads(read("cu-profiler.toml"))["scenario"]) == [f"{VAULT}::B", f"{VAULT}::C", "mine"]
