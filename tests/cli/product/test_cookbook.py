"""Runs the examples in the manual, in the project that the cookbook describes."""
import json
import os
import re
import tomllib

import pytest
import till
import yaml
from harness import ROOT, read, report, sh, write
from suite import lay_suite
from vault_project import PROGRAMS, call, log, swap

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


def configure(more=""):
    labels = "".join(f'{address} = "{label}"\n' for label, address in PROGRAMS.items())
    write("cu-profiler.toml", f"[program_labels]\n{labels}{more}")


def leave_recording(tests):
    write(".cu/capture.ndjson", "".join(
        json.dumps({"cuTest": name, "meta": {"err": None, "logMessages": lines(1, 200_000)}}) + "\n"
        for name, (_, lines) in tests.items()))


@pytest.fixture(name="project")
def cookbook_project(empty_folder):
    configure()
    leave_recording({"swap > exact in": swap(oracle=9_000), "close": CLOSE})
    log("logs/swap.log", swap(), swap(own=19_000))
    log("logs/close.log", CLOSE, swap(own=18_000))
    sh("cu-ci baseline save logs/*.log; cp $FIXTURES/history/vault.ndjson history.ndjson")


def needs_a_program(example):
    return "replay" in example.values[0]


@pytest.mark.parametrize("script, output", [each for each in examples("cookbook") if not needs_a_program(each)])
def test_cookbook(project, script, output):
    result = run(script)
    assert result.out == output and "error" not in result.err


@pytest.mark.parametrize("script, output", filter(needs_a_program, examples("cookbook")))
def test_replay_recipes(script, output):
    """In place of Solana's toolchain, `cargo` copies the build that the commit names."""
    till.Till().test()
    for macro in ("", "SLOWER", "ROUNDS_UP"):
        till.build(macro)
    write("cargo", f"#!/bin/sh\ncp builds/$(cat version).so {till.BUILD}\n")
    sh("chmod +x cargo && git init -q")
    for number, (version, subject) in enumerate([("main", "Start"), ("broken", "Tidy"), ("main", "Mend"),
                                                 ("slower", "Count the fee"), ("slower", "Reword")]):
        write("version", version)
        sh(f"git add version && git -c user.name=t -c user.email=t@example.invalid commit -q --allow-empty "
           f"-m '{subject}' && git tag v1.{number}")
    result = run(script)
    assert result.out == output and "error" not in result.err
    assert output or re.search(r"^Sell .* \(\+1,5\d\d\)$", read("builds.txt"), re.M)


@pytest.mark.parametrize("script, output", [example for example in examples("reports") + examples("rules")
                                            if "cu-ci test" not in example.values[0]])
def test_other_pages(project, script, output):
    os.remove(".cu/baseline.json")
    result = run(script)
    assert "error" not in result.err
    assert result.out == output if output else "vault::Swap" in result.out


@pytest.fixture(name="recording_examples")
def real_suite(empty_folder):
    """The examples of docs/reports.md that run the tests, and a suite for them to run."""
    write(lay_suite() / "package.json", '{"scripts": {"test": "node --test"}}')
    page, pprof = (script for script, _ in blocks("reports", "sh") if script.startswith("cu-ci test"))
    return {"page": page, "pprof": pprof}


def test_the_page_of_a_real_suite(recording_examples):
    sh(recording_examples["page"])
    assert 'id="scenario=vault::Withdraw"' in read("report.html")


def test_pprof_of_a_real_suite(recording_examples):
    result = sh(f"set -e\n{recording_examples['pprof']}", GOTOOLCHAIN="local")
    assert re.search(r"^ +\d+ .*% +find_vault$", result.out, re.M)


def test_the_example_rules():
    ((rules, _),) = blocks("rules", "toml")
    configure(rules)
    log("test.log", call("vault::Deposit", 900, call("oracle::Quote", 5_000)), swap(), CLOSE,
        call("vault::Close", 1_401))
    ids = {rule["id"] for rule in tomllib.loads(rules)["rules"]}
    found = {name: {hit["id"] for hit in scenario["diagnostics"]} & ids
             for name, scenario in report("run test.log", 1).scenarios().items()}
    assert found == {"vault::Deposit": {"no_oracle_on_deposit"}, "vault::Close": {"wide_spread"},
                     "vault::Swap": {"unowned"}}


@pytest.mark.parametrize("oracle, code", [(5_000, 0), (9_000, 1)])
def test_the_matrix_gates_its_shards_as_one_run(project, oracle, code):
    jobs = yaml.safe_load(blocks("cookbook", "yaml")[0][0])["jobs"]
    log("logs/swap.log", swap(oracle=oracle), swap(own=19_000))
    sh("cp logs/* .")
    for suite in jobs["test"]["strategy"]["matrix"]["suite"]:
        run(jobs["test"]["steps"][-2]["run"].replace("${{ matrix.suite }}", suite))
    assert "vault::Close" in run(jobs["gate"]["steps"][-1]["run"], code).out


def test_a_shard_that_failed_fails_the_merge(project):
    sh("parallel 'cu-parse {} | cu-tree | cu-budget' ::: logs/*.log missing.log > shards", None,
       HOME=os.getcwd())
    result = sh("cu-budget shards | cu-baseline | cu-render", None)
    assert result.code == 2 and "PASS" not in result.out
