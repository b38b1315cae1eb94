"""cu-parity, on the reports that cu-ci makes of logs with known figures."""
import json

import pytest
from brackets import OTHER, PROGRAM, call, save
from harness import read, sh, write

MUST_FAIL = "scenario:\n  unsigned: {expected: failure}\n"


def implement(name, costs, unsigned=(), flags="", more=(), config=MUST_FAIL):
    """`costs` holds the samples of each instruction; `unsigned` is a list of (cost, error)."""
    program = PROGRAM if name == "a" else OTHER
    save("run.log", *(call(cost, name=row, program=program) for row in costs for cost in costs[row]), *more)
    save(".cu/logs/unsigned.log", *(call(cost, error=error, program=program) for cost, error in unsigned))
    write("cu-profiler.yaml", config if unsigned else "{}")
    files = "run.log .cu/logs/unsigned.log" if unsigned else "run.log"
    assert sh(f"cu-ci run {files} {flags} --format json > {name}.json", None).code in (0, 3)


def parity(flags="", code=0):
    return sh(f"cu-parity A=a.json B=b.json {flags}", code)


def cells(flags="", code=0):
    lines = parity(f"--format markdown {flags}", code).out.split("\n\n")[0].splitlines()[2:]
    return {name: rest for name, *rest in (line[2:-2].split(" | ") for line in lines)}


def edit(path, change):
    report = json.loads(read(path))
    change(report)
    write(path, json.dumps(report))


def test_rows_match_on_names_and_show_differences():
    implement("a", {"Deposit": [1669], "Withdraw": [450, 451, 458], "Close": [90]}, [(72, "no")])
    implement("b", {"Deposit": [3856], "Withdraw": [400] * 3, "Extra": [5]}, [(41, "no")])
    assert cells() == {"Close": ["90", "n/a"], "Deposit": ["1,669", "3,856 (+2,187)"], "Extra": ["n/a", "5"],
                       "Withdraw": ["453, range 450 to 458", "400 (-53)"],
                       "unsigned": ["rejected 72", "rejected 41 (-31)"],
                       "Binary size (bytes)": ["n/a", "n/a"]}
    assert ["range", "450", "to", "458"] in [line.split() for line in parity().out.splitlines()]
    assert parity("--format csv").out.splitlines()[:5:4] == [
        "scenario,A,A_delta,A_min,A_max,A_outcome,B,B_delta,B_min,B_max,B_outcome",
        "Withdraw,453,n/a,450,458,measured,400,-53,400,400,measured"]
    assert parity("--format json").json()["scenarios"][0]["cells"][1] == {
        "implementation": "B", "outcome": "absent"}


@pytest.mark.parametrize("statistic, figure", [
    ("min", 10), ("median", 20), ("mean", 44), ("p95", 101), ("max", 101), ("sum", 131)])
def test_statistics(statistic, figure):
    implement("a", {"Swap": [10]})
    implement("b", {"Swap": [20, 101, 10]})
    table = parity(f"--statistic {statistic} --format json").json()
    cell = table["scenarios"][0]["cells"][1]
    assert (cell["cu"], cell["delta_cu"]) == (figure, figure - 10)
    assert "The samples of Swap differ in number: A 1, B 3." in table["remarks"]


@pytest.mark.parametrize("config", [MUST_FAIL, "scenario:\n  unsigned: {}\n"],
                         ids=["declared", "not declared"])
def test_accepting_what_must_fail_loses(config):
    implement("a", {"Swap": [900]}, [(72, "no")] * 3)
    implement("b", {"Swap": [100]}, [(30, "no"), (30, None), (30, "no")], config=config)
    assert cells(code=1)["unsigned"] == ["rejected 72", "accepted 1 of 3"]
    assert "FAIL: B accepted unsigned" in parity(code=1).out
    for form in ("csv", "json"):
        assert "accepted" in parity(f"--format {form}", 1).out


def test_a_failure_is_no_cheap_success():
    implement("a", {"Swap": [900]}, [(500, None)], config="scenario:\n  unsigned: {}\n")
    implement("b", {"Swap": [900]}, [(30, "no")], config="scenario:\n  unsigned: {}\n")
    assert cells(code=3)["unsigned"] == ["500", "failed 1 of 1"]


def test_a_damaged_log_gives_no_figure():
    implement("a", {"Swap": [900]})
    implement("b", {"Swap": [100]}, more=[call(5000, name="Swap", program=OTHER)[:2] + ["Log truncated"]])
    assert cells(code=3)["Swap"] == ["900", "unknown"]


def test_a_transaction_without_logs_is_not_passed_over():
    implement("a", {"Swap": [900]})
    implement("b", {"Swap": [100]}, more=[['{"meta": {"err": null, "logMessages": null}}']])
    assert ["n/a", "unknown"] in cells(code=3).values()


def test_failed_calls_that_nobody_declared():
    implement("a", {"Swap": [900]}, more=[call(70, name="Swap", error="no")])
    implement("b", {"Swap": [900, 60]})
    assert cells()["Swap/failed"] == ["rejected 70", "n/a"]
    assert "n/a may mean that those calls succeeded" in parity().out


def test_other_programs_do_not_take_a_row():
    token = "TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA"
    implement("a", {"Transfer": [900]}, more=[call(105, name="Transfer", program=token)])
    implement("b", {"Close": [5]}, more=[call(76, name="Transfer", program=token)])
    found = cells()
    assert found["Transfer"] == ["900", "n/a"]
    assert [row for name, row in found.items() if name.endswith("::Transfer")] == [["105", "76 (-29)"]]


def test_two_programs_with_one_instruction_name():
    implement("a", {"Swap": [900]}, more=[call(7, name="Swap", program=OTHER)])
    implement("b", {"Swap": [800]})
    assert cells()[f"{PROGRAM[:4]}..{PROGRAM[-4:]}::Swap"] == ["900", "n/a"]
    assert "several scenarios called Swap" in parity().out and "Nothing was compared" in parity().out


def test_a_shared_config_adds_no_rows():
    config = f"{MUST_FAIL}  {PROGRAM}::Swap: {{budget: 1000}}\n"
    implement("a", {"Swap": [900]}, [(9, "no")], config=config)
    implement("b", {"Swap": [800]}, [(9, "no")], config=config)
    assert list(cells()) == ["Swap", "unsigned", "Binary size (bytes)"]


def test_binary_sizes():
    implement("a", {"Swap": [900]})
    implement("b", {"Swap": [800]})
    edit("a.json", lambda report: report.update(programs=[{"name": "vault", "size": 7000}]))
    edit("b.json",
         lambda report: report.update(programs=[{"name": "x", "size": 1}, {"name": "y", "size": 2}]))
    write("b.so", b"\x7fELF".ljust(8200, b"\0"))
    assert cells()["Binary size (bytes)"] == ["7,000", "n/a"] and "has 2 programs" in parity().out
    assert cells("--size B=b.so")["Binary size (bytes)"] == ["7,000", "8,200 (+1,200)"]
    edit("b.json", lambda report: report["programs"].append({"name": "b", "size": 6000}))
    assert cells()["Binary size (bytes)"] == ["7,000", "6,000 (-1,000)"]


@pytest.mark.parametrize("key",
                         ["runtime", "toolchain", "lockfile", "features", "profile", "seeds", "command"])
def test_mixed_provenance_is_refused(key):
    implement("a", {"Swap": [900]}, flags=f"--provenance {key}=one")
    implement("b", {"Swap": [800]}, flags=f"--provenance {key}=two")
    refused = parity(code=4)
    assert f"{key} is `one` for A but `two` for B" in refused.err and not refused.out
    table = parity("--allow-mixed").out
    assert f"differ in {key}" in table and f"{key} (A): one" in table and f"{key} (B): two" in table
    assert parity("--allow-mixed --format csv").out.splitlines()[1].endswith(f",{key}")


def test_provenance_is_printed_and_its_gaps_are_stated():
    implement("a", {"Swap": [900]},
              flags="--provenance runtime=svm --provenance commit=a1 --provenance seeds=8")
    implement("b", {"Swap": [800]}, flags="--provenance runtime=svm --commit b2")
    assert json.loads(read("a.json"))["metadata"]["provenance"] == {
        "commit": "a1", "runtime": "svm", "seeds": "8"}
    table = parity("--format markdown").out
    assert "- commit (A): a1\n- commit (B): b2\n- runtime: svm\n- seeds (A): 8\n" in table
    assert "not recorded: bench_commit, toolchain, lockfile, features, profile, seeds (B), command." in table


def test_a_report_of_cu_profiler():
    def scenario(name, status, total, success=True):
        return {"name": name, "status": status,
                "measurement": {"total_cu": total, "simulation_success": success}}

    implement("a", {"Swap": [900], "Close": [5]}, [(9, "no")])
    write("b.json", json.dumps({"summary": {}, "scenarios": [
        scenario("Swap", "pass", 950), scenario("Close", "unknown", 0),
        scenario("unsigned", "fail", 12, False)]}))
    found = cells()
    assert [found[name][1] for name in ("Swap", "Close", "unsigned")] == [
        "950 (+50)", "n/a", "rejected 12 (+3)"]


@pytest.mark.parametrize("arguments, code, said", [
    ("", 2, "NAME=REPORT.json"), ("A=a.json A=a.json", 2, "two reports are named A"),
    ("A=a.json B=", 2, "`B=` is not"), ("A=a.json B=none.json", 2, "none.json"),
    ("A=a.json B=run.log", 5, "run.log:1"), ("a.json --size B=a.json", 2, "--size names B"),
    ("a.json --size a=run.log", 2, "no ELF file"), ("a.json --size a=.", 2, "no ELF file"),
    ("a.json --size a=none.so", 2, "cannot read none.so"), ("a.json " * 33, 2, "1 to 32 reports"),
])
def test_bad_arguments(arguments, code, said):
    implement("a", {"Swap": [900]})
    assert said in sh(f"cu-parity {arguments}", code).err
