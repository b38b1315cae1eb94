"""What the gate and the reports ask of replay by themselves: luck, profiles and partners for new tests."""
import json
from pathlib import Path

import pytest
from harness import read, report, sh, write
from recording import lines
from till import BUILD, CAPTURE, LOOP, SUITE, Till, build, change, line_of, row

RUNTIMES = ["litesvm", "bankrun", "surfpool"]


def commit_main(till):
    write(".gitignore", "node_modules\nbuilds\n")
    write("cu-profiler.toml", f'[test]\nprepare = ["ln -s {Path("node_modules").resolve()} node_modules"]\n')
    sh("git init -qb main && git add -A && git -c user.name=t -c user.email=t@example.invalid commit -qm main && "
       "git checkout -qb pr")
    till.env["XDG_CACHE_HOME"] = str(Path("../cache").resolve())


def slow_down():
    write("till.c", "#define SLOWER\n" + read("till.c"))
    build(output=BUILD)


@pytest.mark.parametrize("runtime", RUNTIMES[:2])
def test_other_keys_and_titles_compare_to_the_unit(runtime):
    till = Till(runtime)
    till.test()
    sh("cu-ci baseline save")
    before = till.charges(BUILD)["sells a lot"]
    slow_down()
    rise = till.charges(BUILD)["sells a lot"] - before
    # Half of all keys need one try, so it draws until the luck is another.
    for draws in map(str, range(1, 20)):
        comparison = row(till.test(code=1, DRAWS=draws, TITLE=f" {draws}"), "Sell")["baseline_comparison"]
        assert (comparison["delta_units"], comparison["baseline_units"]) == (rise, before)
        if comparison["current_units"] != before + rise:
            return
    pytest.fail("no draw changed the luck")


def test_luck_is_the_same_as_a_trace_of_every_transaction_gives():
    """cu-replay traces one transaction of each path. The hooks trace them all."""
    till = Till()
    write("till.test.cjs", read("till.test.cjs") + "for (let n = 0; n < 20; n++) test(`sale ${n}`, SELL, 100);\n")

    def luck(path):
        return [[(call["luck"], call.get("searches")) for call in line["cuCalls"]]
                for line in lines(path) if "cuPrograms" in line]
    sh(f"cu-record --profile --output traced.ndjson -- {SUITE} && cu-record --output plain.ndjson -- {SUITE} && "
       "cu-replay --luck plain.ndjson > counted.ndjson", **till.env)
    assert luck("counted.ndjson") == luck("traced.ndjson") and len({calls[0][0] for calls in luck("traced.ndjson")}) > 2
    assert [{key: value for key, value in line.items() if key != "cuCalls"}
            for line in lines("counted.ndjson")] == lines("plain.ndjson")


def test_explain_counts_the_searches_that_its_scenario_needs():
    till = Till()
    till.test()

    def luck():
        tests = sh("cu-ci explain Sell --format json").json()["baseline_entry"]["tests"]
        return {name: [sample["luck"] for sample in test.get("samples", [])] for name, test in tests.items()}
    on_demand = luck()
    sh(f"cu-replay --luck --output counted.ndjson && mv counted.ndjson {CAPTURE}")
    assert len(on_demand) > 1 and on_demand == luck()


def test_no_replay_when_no_pair_needs_it():
    till = Till()
    till.test()
    sh("cu-ci baseline save")
    slow_down()
    till.test(code=1)
    write("tools/node", "#!/bin/sh\ntouch started\n")
    sh("chmod +x tools/node && PATH=$PWD/tools:$PATH cu-ci compare", 1)
    assert not Path("started").exists()


@pytest.mark.parametrize("runtime", RUNTIMES[1:])
def test_a_runtime_that_cannot_trace_has_profiles(runtime):
    till = Till(runtime)
    till.test("--profile")
    sh("cu-ci baseline save")
    slow_down()
    profiles = till.test("--profile", 1).json()["profiles"]
    assert {profile["priced_on"] for profile in profiles} == {"litesvm 1.6.0"}
    assert f"till.c:{line_of(LOOP)} " in sh("cu-ci compare", 1).out


def test_explain_traces_by_itself_even_after_the_source_has_changed():
    till = Till("bankrun")
    slow_down()
    till.test()
    loop = line_of(LOOP)
    assert f"till.c:{loop} " in sh("cu-ci explain Sell").out
    write("till.c", "\n\n\n" + read("till.c").replace("#define SLOWER\n", ""))
    build(output=BUILD)
    explained = sh("cu-ci explain Sell").out
    assert f"till.c:{loop} " in explained and LOOP in explained
    source = report("run --format json " + CAPTURE).scenarios()["till::Sell"]["measurement"]["source"]
    assert json.loads(sh("cu-ci explain Sell --format json").out)["measurement"]["source"] == source


@pytest.mark.parametrize("runtime", ["litesvm", "bankrun"])
def test_a_new_test_is_gated_on_the_merge_bases_program_with_its_line(runtime):
    till = Till(runtime)
    whole = read("till.test.cjs")
    write("till.test.cjs", whole.replace('test("sells a lot"', '// test("sells a lot"'))
    commit_main(till)
    write("till.test.cjs", whole)
    before = till.charges(BUILD)["sells a lot"]
    slow_down()
    result = till.test("--against main", 1)
    assert change(result, "Sell") == till.charges(BUILD)["sells a lot"] - before
    comparison = row(result, "Sell")["baseline_comparison"]
    assert comparison["test"] == "till.test.cjs > sells a lot" and comparison["code"]["lines"][0]["line"] in (
        line_of(LOOP), line_of(LOOP) + 1)


def test_a_new_test_that_the_merge_base_refuses_stays_new():
    till = Till()
    whole = read("till.test.cjs")
    write("till.test.cjs", whole.replace('test("sells a lot"', '// test("sells a lot"'))
    build("REFUSES", BUILD)
    commit_main(till)
    write("till.test.cjs", whole)
    build(output=BUILD)
    result = till.test("--against main")
    assert "accept 0 of 1 new test" in result.err
    assert [test["change"] for test in row(result, "Sell")["tests"] if "a lot" in test["name"]] == ["new"]
