"""cu.jq, over records and over the JSON report."""
import json

import pytest
from harness import ROOT, STAGES, sh
from vault_project import call, compare, swap

JQ = f"jq -c -L {ROOT}/tools/share"
SOURCES = ["cu-ci compare test.log --format json", f"cu-parse test.log | {STAGES}"]


def ask(source, query, flags=""):
    result = sh(f"{source} | {JQ} {flags} 'include \"cu\"; {query}'")
    return [json.loads(line) for line in result.out.splitlines()]


@pytest.fixture(autouse=True)
def project(empty_folder):
    compare([swap(), call("vault::Close", 700)], [swap(oracle=9_000), call("vault::Close", 600)],
            "scenario: {vault::Swap: {budget: 40000}}\nrules: [{id: mine, when: 'true', severity: info}]\n")


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("query, answer", [
    ("scenarios | row", ["vault::Close\tpass\t600\t-100", "vault::Swap\tfail\t32,000\t+4,000"]),
    ("scenarios | headroom", [None, 8_000]),
    ("scenarios | failing, rose | .name", ["vault::Swap"] * 2),
    ('scenarios | diagnosed("mine"), diagnosed("other") | units', [600, 32_000]),
    ("scenarios | cpis | frame_name", ["oracle::Quote", "ledger::Post"]),
    ("programs, profiles", [])])
def test_scenarios(source, query, answer):
    assert ask(source, query) == answer


def test_transactions():
    source = "cu-parse test.log | cu-tree"
    assert ask(source, "own_by_program(inputs | transactions | frames)", "-n") == [
        {"vault": 20_600, "oracle": 9_000, "ledger": 3_000}]
    assert ask(source, "top(2; inputs | transactions | frames; .self_units) | frame_name", "-n") == [
        "vault::Swap", "oracle::Quote"]


def test_grouped():
    numbers = [0, 999, 1000, 1_002_003, -45_000, 1_400_000]
    assert ask(f"echo {json.dumps(numbers)}", ".[] | grouped") == [f"{number:,}" for number in numbers]
    assert ask("echo 0 -7 null", "signed") == ["+0", "-7", "n/a"]


def test_a_failed_stage_is_not_an_empty_answer():
    result = sh(f"cu-parse missing.log | cu-tree | {JQ} 'include \"cu\"; transactions'", 5)
    assert "cu-tools exited 2" in result.err
