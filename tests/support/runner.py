"""Enough of GitHub's runner to run the steps of action.yml, after its documentation."""
import re
import shutil
from pathlib import Path
from urllib.parse import quote

import yaml
from github import TOKEN
from harness import ROOT, environment, read, sh, write


def commands_in(text):
    """The workflow commands that the runner would obey."""
    lines = (line.lstrip() for line in re.split("[\r\n]", text))
    return [line for line in lines if line.startswith("::") or "##[" in line]


def pairs_in(path):
    return dict(line.split("=", 1) for line in read(path).splitlines())


class Runner:
    """One job. `cache` is a folder that outlives it."""

    def __init__(self, action=ROOT, cache="cache", base_commit="", head_commit="", run=1, **env):
        self.action, self.cache, self.env = Path(action).resolve(), Path(cache).resolve(), env
        self.env.setdefault("PATH", environment()["PATH"])
        self.temporary = Path("runner").resolve()
        self.values = {"github.token": TOKEN, "github.event.pull_request.base.sha": base_commit,
                       "github.event.pull_request.head.sha": head_commit, "github.run_id": str(run),
                       "github.event.repository.default_branch": "main", "runner.temp": str(self.temporary)}
        self.artifacts = {}
        self.code, self.log, self.summary, self.ran, self.outputs = 0, "", "", [], {}

    def expand(self, text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: self.values.get(found[1], ""), text)

    def holds(self, condition):
        terms = [term for term in condition.removeprefix("${{ ").removesuffix(" }}").split(" && ") if term]
        comparisons = [re.fullmatch(r"(\S+) ([=!])= '(.*)'", term).groups()
                       for term in terms if term != "!cancelled()"]
        return (self.code == 0 or "!cancelled()" in terms) and all(
            (self.values.get(name, "") == text) == (sign == "=") for name, sign, text in comparisons)

    def use_action(self, step):
        given = {name: self.expand(str(value)) for name, value in step["with"].items()}
        path = Path(given["path"])
        if step["uses"].startswith("actions/upload-artifact@"):
            self.artifacts[given["name"]] = {file.name: read(file) for file in path.iterdir()}
            return {}
        stored = self.cache / quote(given["key"], safe="")
        if step["uses"].startswith("actions/cache/save@"):
            sh(f"mkdir -p {self.cache} && cp -RT {path} {stored}")
            return {}
        prefix = quote(given.get("restore-keys", given["key"]), safe="")
        for newest in sorted(self.cache.glob(f"{prefix}*"))[-1:]:
            sh(f"cp -RT {newest} {path}")
        return {"cache-hit": "true"} if stored.exists() else {}

    def run_script(self, step):
        files = {name: str(self.temporary / name)
                 for name in ("GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STEP_SUMMARY")}
        for path in files.values():
            write(path, "")
        write(self.temporary / "step.sh", step["run"])
        given = {name: self.expand(value) for name, value in step.get("env", {}).items()}
        result = sh(f"cd '{self.expand(step.get('working-directory', '.'))}' && "
                    f"bash -eo pipefail {self.temporary}/step.sh", None, GITHUB_ACTIONS="true",
                    GITHUB_ACTION_PATH=str(self.action), RUNNER_TEMP=str(self.temporary),
                    **files, **self.env, **given)
        self.code = self.code or result.code
        self.log += result.out + result.err
        self.summary += read(files["GITHUB_STEP_SUMMARY"])
        for folder in read(files["GITHUB_PATH"]).splitlines():
            self.env["PATH"] = f"{folder}:{self.env['PATH']}"
        return pairs_in(files["GITHUB_OUTPUT"])

    def run(self, inputs, code=0):
        action = yaml.safe_load(read(self.action / "action.yml"))
        assert set(inputs) <= set(action["inputs"])
        for name, about in action["inputs"].items():
            value = inputs.get(name, self.expand(about["default"]))
            self.values[f"inputs.{name}"] = "true" if value is True else value
        shutil.rmtree(self.temporary, ignore_errors=True)
        for step in action["runs"]["steps"]:
            if self.holds(step.get("if", "")):
                self.ran.append(step["name"])
                outputs = self.use_action(step) if "uses" in step else self.run_script(step)
                self.values |= {f"steps.{step.get('id')}.outputs.{key}": value
                                for key, value in outputs.items()}
        self.outputs = {name: self.expand(about["value"]) for name, about in action["outputs"].items()}
        assert self.code == code, self.log
        return self
