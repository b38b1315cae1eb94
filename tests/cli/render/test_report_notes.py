"""A report that would be of no use as it stands is refused, explained or laid out another way."""
import json
import os

import pytest
from calls import Call, log
from harness import on_terminal, read, sh, write


@pytest.mark.parametrize("command", [
    "cu-ci run a.log --format pprof", "cu-ci run a.log --format pprof --output -",
    "cu-ci run a.log --config pprof.toml",
    "cu-parse a.log | cu-tree | cu-budget | cu-render --format pprof", "cu-ci test --format pprof -- touch ran"])
def test_pprof_is_not_written_to_a_terminal(command):
    write("a.log", log(Call("Swap", 900)))
    write("pprof.toml", 'output.default_format = "pprof"')
    on_terminal(f"({command}) 2> errors", 2)
    assert "--output" in read("errors") and not os.path.exists("ran")
    on_terminal("cu-ci run a.log --format pprof --output cu.pb.gz && gzip -t cu.pb.gz")


@pytest.mark.parametrize("form", ["limits", "limits-ts", "limits-rust"])
def test_an_old_report_says_why_it_has_no_limits(form):
    for name in ("report-1", "report-cu-profiler"):
        assert "earlier release" in sh(f"cu-ci inspect $FIXTURES/stored/{name}.json --format {form}").err
    write("a.log", log(Call("Swap", 900)))
    assert sh(f"cu-ci run a.log --format json > r.json && cu-ci inspect r.json --format {form}").err == ""


def test_a_test_with_no_room_in_its_row_goes_under_it():
    test = "create a pool with a config > charges the fee"
    for path, own in (("main.ndjson", 100_000), ("branch.ndjson", 120_000)):
        lines = Call("InitializeCustomizablePoolWithConfig", own).lines()
        write(path, json.dumps({"cuTest": test, "meta": {"err": None, "logMessages": lines}}))
    shown = sh("cu-ci compare branch.ndjson --against main.ndjson", 1).out.splitlines()
    assert shown[2].split() == ["Scenario", "Before", "Now", "Change", "Status"]
    assert shown[3].endswith("+20,000 (+20.0%)  FAIL") and shown[4] == f"  Test: {test}"
