"""action.yml with a cu-ci on PATH, and the workflow that uses it. Its build is in test_release.py."""
import json
import re
from pathlib import Path

import pytest
import yaml
from github import github
from harness import ROOT, read, sh, write
from runner import Runner, commands_in
from suite import lay_suite, slow_down
from swap_log import swap
from workflows import WORKFLOW, actionlint, gate_step, vendor

GIT = "git -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false"


@pytest.mark.toolchains
def test_actionlint_passes_the_workflow_and_reads_the_action():
    write("test.log", swap(5_000))
    vendor()
    sh("cu-ci init --workflow test.log")
    actionlint()
    write(WORKFLOW, read(WORKFLOW).replace("baseline:", "basline:"))
    assert 'input "basline" is not defined' in actionlint(1).out


@pytest.mark.toolchains
def test_actionlint_passes_the_actions_steps():
    """It does not look into a composite action's steps, so they are given to it as a reusable workflow."""
    action = yaml.safe_load(read(ROOT / "action.yml"))
    write(".github/workflows/steps.yml", yaml.safe_dump({
        "on": {"workflow_call": {"inputs": {name: {"type": "string"} for name in action["inputs"]}}},
        "jobs": {"steps": {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"],
                           "outputs": {name: about["value"] for name, about in action["outputs"].items()}}}}))
    actionlint()


@pytest.mark.toolchains
def test_actionlint_passes_the_manuals_workflows():
    vendor()
    workflows = [block for block in re.findall(r"```yaml\n(.*?)```", read(ROOT / "docs/ci.md"), re.S)
                 if "\njobs:" in block]
    assert workflows
    for number, text in enumerate(workflows):
        write(f".github/workflows/{number}.yml", text)
    actionlint()


@pytest.mark.toolchains
def test_actionlint_passes_the_release_workflow():
    sh(f"cp -R {ROOT}/.github .")
    actionlint()


def test_a_published_action_can_be_named():
    sh("cu-ci init --workflow --action OWNER/REPO@v1")
    assert gate_step()["uses"] == "OWNER/REPO@v1"
    for bad in ("REPO", "OWNER/REPO", "$'o/r@v1\\nrun: x'"):
        assert "--action" in sh(f"cu-ci init --dir other --workflow --action {bad}", 2).err
    assert not Path("other").exists()


def test_the_generated_step_runs_the_tests_and_keeps_reports_and_history():
    project = lay_suite()
    sh("cu-ci test && cu-ci baseline save && cu-ci init --workflow")
    inputs = {**gate_step()["with"], "comment": "false"}
    for run in (1, 2):
        job = Runner(run=run, GITHUB_REF="refs/heads/main", GITHUB_SHA=f"main{run}").run(inputs)
    history = job.artifacts["cu-tools-report"]["history.jsonl"]
    assert [json.loads(line)["commit"] for line in history.splitlines()] == ["main1", "main2"]

    slow_down(project)
    job = Runner(run=3, base_commit="0" * 40, GITHUB_REF="refs/pull/7/merge", GITHUB_SHA="pull").run(inputs, 1)
    reports = job.artifacts["cu-tools-report"]
    assert "Save the history" not in job.ran and "main1" in reports["report.html"]
    write("report.json", reports["report.json"])
    sh("cu-ci baseline approve --all --from report.json && cu-ci test")


def test_the_base_is_the_merge_commits_first_parent():
    """The event's base is from before main's own rise, which must not be shown as the pull request's."""
    def commit(oracle):
        write("test.log", swap(oracle))
        return sh(f"cu-ci baseline save test.log && git add -A && {GIT} commit -qm {oracle} && "
                  "git rev-parse HEAD").out.split()[-1]

    sh("git init -q -b main")
    old = commit(5_000)
    head = sh(f"git checkout -qb pull && {GIT} commit -qm x --allow-empty && git rev-parse HEAD && "
              "git checkout -q main").out.strip()
    commit(9_000)
    sh(f"{GIT} merge -q --no-ff pull && git clone -q --depth 1 file://$PWD shallow")
    inputs = {"logs": "test.log", "baseline": ".cu/baseline.json", "working-directory": "shallow"}
    assert "+16.0%" not in Runner(base_commit=old, head_commit=head).run(inputs).summary
    assert "+16.0%" in Runner(base_commit=old, head_commit=old).run(inputs).summary


def test_a_log_through_the_life_of_a_pull_request():
    write("test.log", swap(5_000))
    inputs = {"logs": "test.log", "baseline": ".cu/baseline.json", "comment": True}
    with github() as hub:
        env = {"GITHUB_API_URL": hub.url, "GITHUB_REPOSITORY": "o/r", "GITHUB_REF": "refs/pull/7/merge"}
        job = Runner(**env).run(inputs, 4)
        assert "baseline" in job.log and job.outputs["exit-code"] == "4" and not hub.comments

        base = sh(f"cu-ci baseline save test.log && git init -q && git add .cu && {GIT} commit -qm base && "
                  "git rev-parse HEAD").out.split()[-1]
        job = Runner(base_commit=base, **env).run(inputs)
        assert (job.outputs["status"], job.outputs["total-cu"]) == ("pass", "25000")
        assert "Build cu-tools" not in job.ran and not commands_in(job.log)

        write("test.log", swap(9_000))
        job = Runner(base_commit=base, **env).run(inputs, 1)
        assert read(job.outputs.pop("reports") + "/report.json") == job.artifacts["cu-tools-report"]["report.json"]
        assert read(job.outputs.pop("report")) == job.summary
        assert job.outputs == {"status": "fail", "exit-code": "1", "scenarios": "1", "failed": "1",
                               "warned": "0", "total-cu": "29000"}
        assert [each["body"] for each in hub.comments] == ["<!-- cu-profiler-report -->\n" + job.summary]
        assert "+4,000" in job.summary

        # A shallow checkout, as actions/checkout makes, lacks the base commit.
        sh(f"cu-ci baseline save test.log && {GIT} commit -qam approve && "
           "git clone -q --depth 1 file://$PWD shallow && cp test.log shallow")
        Runner(base_commit=base, **env).run({**inputs, "working-directory": "shallow"})
        (comment,) = hub.comments
        assert "approved" in comment["body"].lower() and "+16.0%" in comment["body"]


def test_each_artifact_has_its_own_comment_and_a_merge_queue_none():
    write("a.log", swap(5_000))
    with github() as hub:
        for ref, artifact in (("refs/heads/gh-readonly-queue/main/pr-7-0", "queue"), ("refs/pull/7/merge", "one"),
                              ("refs/pull/7/merge", "other"), ("refs/pull/7/merge", "one")):
            job = Runner(GITHUB_API_URL=hub.url, GITHUB_REPOSITORY="o/r", GITHUB_REF=ref)
            job.run({"logs": "a.log", "comment": True, "artifact": artifact})
    assert [each["body"].splitlines()[0] for each in hub.comments] == ["<!-- one -->", "<!-- other -->"]


def test_a_fork_gets_the_report_and_passes():
    write("a.log", swap(5_000))
    with github(read_only=True) as hub:
        job = Runner(GITHUB_API_URL=hub.url, GITHUB_REPOSITORY="o/r", GITHUB_REF="refs/pull/7/merge")
        job.run({"logs": "a.log", "comment": True})
    assert "read-only" in job.log and "25,000" in job.summary


def test_logs_take_quotes_and_globs_and_nothing_is_run():
    for name, quote in (("in/my log.txt", 1_000), ("in/a/b/1.log", 2_000), ("in/$(touch ran)", 3_000)):
        write(name, swap(quote))
    job = Runner().run({"working-directory": "in", "logs": "'my log.txt'\r\n**/*.log\n'$(touch ran)'\n",
                        "args": "--by file --output '`touch ran`.md'"})
    assert (job.outputs["scenarios"], job.outputs["total-cu"]) == ("3", "66000")
    assert Path("in/`touch ran`.md").exists() and not Path("in/ran").exists()


@pytest.mark.parametrize("inputs, said", [
    ({"logs": "a.log none/*.log"}, "none/*.log"),
    ({"logs": "a.log", "args": "--tag 'open"}, "`args` has a quote"),
    ({"logs": "a.log", "test": "npm test"}, "not both"),
])
def test_bad_inputs_fail(inputs, said):
    write("a.log", swap(5_000))
    job = Runner().run(inputs, 2)
    assert said in job.log and job.outputs["exit-code"] == "2"


def test_a_command_of_two_words():
    write("a.log", swap(5_000))
    Runner().run({"command": "baseline save", "logs": "a.log", "baseline": "b.json"})
    assert "25000" in read("b.json")
