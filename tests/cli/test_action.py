"""action.yml with a cu-ci on PATH, and the workflow that uses it. Its build is in test_release.py."""
import os
import re
from pathlib import Path

import pytest
import yaml
from github import github
from harness import ROOT, read, sh, write
from runner import Runner, commands_in
from test_github import swap

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
WORKFLOW = ".github/workflows/cu-profiler.yml"
GIT = "git -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false"


def actionlint(code=0):
    return sh(f'git init -q && PATH="$PATH:{CACHE}/cu-tools/actionlint/bin" actionlint', code)


def vendor():
    Path(".github/actions").mkdir(parents=True)
    Path(".github/actions/cu-tools").symlink_to(ROOT)


def gate_step():
    return yaml.safe_load(read(WORKFLOW))["jobs"]["compute-units"]["steps"][-1]


def test_actionlint_passes_the_workflow_and_reads_the_action():
    write("test.log", swap(5_000))
    vendor()
    sh("cu-ci init --workflow test.log")
    actionlint()
    write(WORKFLOW, read(WORKFLOW).replace("baseline:", "basline:"))
    assert 'input "basline" is not defined' in actionlint(1).out


def test_actionlint_passes_the_actions_steps():
    """It does not look into a composite action's steps, so they are given to it as a reusable workflow."""
    action = yaml.safe_load(read(ROOT / "action.yml"))
    write(".github/workflows/steps.yml", yaml.safe_dump({
        "on": {"workflow_call": {"inputs": {name: {"type": "string"} for name in action["inputs"]}}},
        "jobs": {"steps": {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"],
                           "outputs": {name: about["value"] for name, about in action["outputs"].items()}}}}))
    actionlint()


def test_actionlint_passes_the_manuals_workflows():
    vendor()
    workflows = [block for block in re.findall(r"```yaml\n(.*?)```", read(ROOT / "docs/ci.md"), re.S)
                 if "\njobs:" in block]
    assert workflows
    for number, text in enumerate(workflows):
        write(f".github/workflows/{number}.yml", text)
    actionlint()


def test_a_published_action_can_be_named():
    sh("cu-ci init --workflow --action OWNER/REPO@v1")
    assert gate_step()["uses"] == "OWNER/REPO@v1"
    actionlint()
    for bad in ("REPO", "OWNER/REPO", "$'o/r@v1\\nrun: x'"):
        assert "--action" in sh(f"cu-ci init --dir other --workflow --action {bad}", 2).err
    assert not Path("other").exists()


def test_the_generated_step_through_the_life_of_a_pull_request():
    write("test.log", swap(5_000))
    sh("cu-ci init --workflow test.log && rm cu-profiler.*")
    inputs = gate_step()["with"]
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
])
def test_bad_inputs_fail(inputs, said):
    write("a.log", swap(5_000))
    job = Runner().run(inputs, 2)
    assert said in job.log and job.outputs["exit-code"] == "2"


def test_a_command_of_two_words():
    write("a.log", swap(5_000))
    Runner().run({"command": "baseline save", "logs": "a.log", "baseline": "b.json"})
    assert "25000" in read("b.json")
