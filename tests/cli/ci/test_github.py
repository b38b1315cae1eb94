"""`cu-ci ci` under GitHub Actions, and `cu-ci comment`."""
import json
import shutil
from pathlib import Path

import pool
from github import TOKEN, github
from harness import BUILD, read, sh, write
from runner import commands_in, pairs_in
from swap_log import ORACLE, VAULT, swap

ACTIONS = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": "summary.md", "GITHUB_OUTPUT": "outputs"}


def project(log, config=""):
    write("cu-profiler.yaml", f"program_labels: {{{VAULT}: vault, {ORACLE}: oracle}}\n{config}")
    write("a.log", log)


def ci(arguments="", code=0):
    result = sh(f"cu-ci ci a.log {arguments}", code, **ACTIONS)
    return commands_in(result.out + "\n" + result.err)


def test_a_regression_is_summed_up_and_annotated():
    project(swap(5_000))
    sh("cu-ci baseline save a.log")
    project(swap(9_000))
    write("summary.md", "earlier")
    write("outputs", "earlier=1\n")
    (annotation,) = ci(code=1)
    assert annotation.startswith("::error title=vault%3A%3ASwap::")
    assert "16.0%25" in annotation and "%0A+4,000 CU in " in annotation and "Quote" in annotation
    assert read("summary.md") == "earlier\n\n" + sh("cu-ci compare a.log --format markdown", 1).out
    assert pairs_in("outputs") == {"earlier": "1", "status": "fail", "exit-code": "1", "scenarios": "1",
                                   "failed": "1", "warned": "0", "total-cu": "29000"}


def test_a_pass_has_no_annotation_and_a_near_miss_warns():
    project(swap(5_000))
    assert ci("--budget 30000 --warn-at-budget-pct 90") == []
    (annotation,) = ci("--budget 26000 --warn-at-budget-pct 90")
    assert annotation.startswith("::warning title=vault%3A%3ASwap::") and "26,000" in annotation
    assert pairs_in("outputs")["status"] == "warn"


def test_a_failure_whose_gate_is_off_is_a_warning():
    project(swap(5_000), "defaults: {budget: 100, fail_on_budget: false}")
    assert [line.split()[0] for line in ci()] == ["::warning"]


def test_what_was_not_measured_is_an_error_with_no_total():
    project(swap(5_000), "scenario: {gone: {budget: 5}}")
    (annotation,) = ci("--scenario gone", 3)
    assert annotation.startswith("::error title=gone::")
    assert [pairs_in("outputs")[key] for key in ("status", "failed", "total-cu")] == ["unknown", "1", ""]


def test_nothing_is_reported_elsewhere_or_by_other_commands():
    project(swap(5_000))
    for command, env in (("ci", {**ACTIONS, "GITHUB_ACTIONS": ""}), ("run", ACTIONS)):
        result = sh(f"cu-ci {command} a.log --budget 1", 1, **env)
        assert not commands_in(result.out + result.err)
    assert not Path("summary.md").exists() and not Path("outputs").exists()


def test_json_on_standard_output_stays_json():
    project(swap(5_000, outcome="failed: ##[error]"))
    assert "##[error]" in json.dumps(sh("cu-ci ci a.log --format json", **ACTIONS).json())


def test_githubs_limits():
    project("".join(swap(1_000, f"Swap{number}") for number in range(25)))
    write("summary.md", "x" * (2**20 - 1_200))
    annotations = ci("--budget 1", 1)
    assert len(annotations) == 10 and annotations[-1].endswith("::16 more: see the job summary.")
    assert len(Path("summary.md").read_bytes()) <= 2**20 and "cut short" in read("summary.md")


def test_a_summary_that_cannot_be_written_fails():
    project(swap(5_000))
    assert "/dev/full" in sh("cu-ci ci a.log", 5, **{**ACTIONS, "GITHUB_STEP_SUMMARY": "/dev/full"}).err


def test_text_from_a_log_is_no_workflow_command():
    failure = "failed: ##[error]one %0A::error::two " + "::error::three " * 40
    names = ("::error::a", "\u00a0::error::b", "##[error]c,file=x")
    project("".join(f"CU_SCENARIO {name}\n{swap(5_000, outcome=failure)}" for name in names))
    annotations = ci("--budget 1", None)
    assert len(annotations) == 3
    for line in annotations:
        head, message = line[2:].split("::", 1)
        assert head.startswith("error title=") and "," not in head and "##[" not in line
        assert "one %0A" not in message
    for command in ("run", "run --format tree", "run --format markdown", "explain -- ::error::a"):
        result = sh(f"cu-ci {command} a.log", None, **ACTIONS)
        assert "error::a" in result.out and not commands_in(result.out + result.err)


def test_comment_posts_a_file_or_a_fresh_report():
    project(swap(5_000))
    sh("cu-ci baseline save a.log")
    project(swap(9_000))
    with github() as hub:
        result = sh("echo saved | cu-ci comment --input - --pr 7 --marker m -vv", **hub.env)
        assert TOKEN not in result.out + result.err and "HTTP 201" in result.err
        sh("cu-ci comment a.log --pr 7", **hub.env)
    fresh = "<!-- cu-profiler-report -->\n" + sh("cu-ci compare a.log --format markdown", 1).out
    assert [each["body"] for each in hub.comments] == ["<!-- m -->\nsaved\n", fresh]
    assert sh("cu-ci comment a.log --dry-run").out == fresh


def test_comment_passes_failures_on():
    project(swap(5_000))
    with github() as hub:
        assert sh("cu-ci comment a.log --pr 8", 3, **hub.env).err.count("error: ") == 1
        assert "--marker" in sh("cu-ci comment a.log --pr 7 --marker=", 2, **hub.env).err
        assert "--input" in sh("cu-ci comment a.log --input a.log --pr 7", 2, **hub.env).err
        sh("cu-ci comment /dev/null --pr 7", 5, **hub.env)
        shutil.copy(BUILD / "bin/cu-ci", "cu-ci")
        assert "cannot start cu-comment" in sh("PATH=. cu-ci comment a.log --pr 7", 3, **hub.env).err
    assert not hub.comments


def test_an_annotation_has_the_path_from_the_top_of_the_repository(monkeypatch):
    top = Path.cwd()
    (top / "programs/pool").mkdir(parents=True)
    monkeypatch.chdir("programs/pool")
    pool.C.create()
    record = f"cu-ci test --profile -- {pool.SUITE}"
    sh(f"{record} && cu-ci baseline save")
    line = pool.C.add_loop()
    result = sh(record, 1, GITHUB_WORKSPACE=str(top), **ACTIONS)
    assert f"::error file=programs/pool/{pool.C.helper},line={line},title=" in result.err
