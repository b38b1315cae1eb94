"""Runs the examples in the manual, in the project that the cookbook describes."""
import os
import re

import pytest
import yaml
from harness import ROOT, read, report, sh, write
from vault_project import call, compare, configure, log, swap

CLOSE = call("vault::Close", 700)
# In place of the network, each host is an empty folder. GNU parallel and rsync are real.
# Like sshd it sets SHELL, without which parallel runs nothing there and still exits 0.
SSH = """#!/bin/sh
export HOME="$(dirname "$0")/hosts/$1" SHELL=/bin/sh
shift
[ "$1" = -- ] && shift
mkdir -p "$HOME" && cd && exec sh -c "$*"
"""


def blocks(page, language):
    """Each block of that language, with the `text` block that follows it at once, or ''."""
    pattern = rf"^```{language}\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?"
    return re.findall(pattern, read(ROOT / f"docs/{page}.md"), re.MULTILINE | re.DOTALL)


def examples(page):
    return [pytest.param(*block, id=f"{page}-{number}") for number, block in enumerate(blocks(page, "sh"), 1)]


def run(script, code=0):
    write("ssh", SSH)
    os.chmod("ssh", 0o755)
    return sh(f'set -e; PATH="$PWD:$PATH"\n{script}', code, CU_SHARE=str(ROOT / "tools/share"),
              HOSTS="1/one.invalid,1/two.invalid", PARALLEL_SSH=f"{os.getcwd()}/ssh", HOME=os.getcwd())


@pytest.fixture(autouse=True)
def project(empty_folder):
    compare([swap(), CLOSE], [swap(oracle=9_000), CLOSE])
    log("logs/swap.log", swap(), swap(own=19_000))
    log("logs/close.log", CLOSE, swap(own=18_000))
    sh("cu-ci baseline save logs/*.log; cp $FIXTURES/history/vault.ndjson history.ndjson")


@pytest.mark.parametrize("script, output", examples("cookbook"))
def test_cookbook(script, output):
    result = run(script)
    assert result.out == output and "error" not in result.err


@pytest.mark.parametrize("script, output", examples("reports") + examples("rules"))
def test_other_pages(script, output):
    sh("rm -r .cu")
    result = run(script)
    assert "error" not in result.err
    assert result.out == output if output else "vault::Swap" in (result.out or read("report.html"))


def test_the_example_rules():
    ((rules, _),) = blocks("rules", "yaml")
    configure(rules)
    log("test.log", call("vault::Deposit", 900, call("oracle::Quote", 5_000)), swap(), CLOSE,
        call("vault::Close", 1_401))
    ids = {rule["id"] for rule in yaml.safe_load(rules)["rules"]}
    found = {name: {hit["id"] for hit in scenario["diagnostics"]} & ids
             for name, scenario in report("run test.log", 1).scenarios().items()}
    assert found == {"vault::Deposit": {"no_oracle_on_deposit"}, "vault::Close": {"wide_spread"},
                     "vault::Swap": {"unowned"}}


@pytest.mark.parametrize("oracle, code", [(5_000, 0), (9_000, 1)])
def test_the_matrix_gates_its_shards_as_one_run(oracle, code):
    jobs = yaml.safe_load(blocks("cookbook", "yaml")[0][0])["jobs"]
    log("logs/swap.log", swap(oracle=oracle), swap(own=19_000))
    sh("cp logs/* .")
    for suite in jobs["test"]["strategy"]["matrix"]["suite"]:
        run(jobs["test"]["steps"][-2]["run"].replace("${{ matrix.suite }}", suite))
    assert "vault::Close" in run(jobs["gate"]["steps"][-1]["run"], code).out


def test_a_shard_that_failed_fails_the_merge():
    sh("parallel 'cu-parse {} | cu-tree | cu-budget' ::: logs/*.log missing.log > shards", None,
       HOME=os.getcwd())
    result = sh("cu-budget shards | cu-baseline | cu-render", None)
    assert result.code == 2 and "PASS" not in result.out
