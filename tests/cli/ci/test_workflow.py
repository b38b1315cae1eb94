"""The workflow of `cu-ci init --workflow`, for projects as teams lay them out."""
import json
import re
from dataclasses import dataclass, field

import pytest
import yaml
from calls import deposit
from harness import read, sh, write
from runner import Runner
from workflows import WORKFLOW, actionlint, gate_step, steps, vendor


def package(**members):
    return json.dumps({"scripts": {"test": "vitest run"}, **members})


def capture(*command, runtime="litesvm 1.6.0", seed="0", file=None):
    lines = [{"cuCommand": {"argv": command}}, {"cuProvenance": {"runtime": runtime, "seed": seed}},
             *([{"cuProgram": {"address": "1" * 32, "hash": "0" * 16, "file": file}}] if file else []),
             {"cuTest": "t", "meta": {"err": None, "logMessages": deposit().lines()}}, {"cuCommand": {"exit": 0}}]
    return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)


@dataclass
class Project:
    files: dict
    said: list
    unsaid: list
    inputs: dict = field(default_factory=dict)
    folder: str = "."


KEPT = ".cu/capture.ndjson"
ANCHOR_LOCK = '[[package]]\nname = "ahash"\nversion = "9"\n[[package]]\nname = "anchor-lang"\nversion = "{}"'
WITH_TOOLS = {"devDependencies": {"cu-tools": "file:cu-tools-1.0.0.tgz"}}
PROJECTS = {
    "npm": Project({"package.json": package(**WITH_TOOLS), "package-lock.json": "{}", ".nvmrc": "24"},
                   ["npm ci", "node-version-file: \".nvmrc\"", "uses: ./node_modules/cu-tools"], ["cargo", "anza"],
                   {"test": "npm test"}),
    "native": Project({"Cargo.toml": '[workspace.metadata.cli]\nsolana = "2.3.4"', "package.json": "{}"},
                      ["/v2.3.4/install", "cargo build-sbf"], ["npm", "setup-node", "anchor", "cargo install"],
                      {"test": "cargo test"}),
    "new agave": Project({"Cargo.toml": '[workspace.metadata.cli]\nsolana = "4.5.1"',
                          KEPT: capture("cargo", "nextest", "run", file="target/deploy/a.so")},
                         ["cargo install cargo-build-sbf --locked --version '~4.5'", "cargo install cargo-nextest"],
                         ["Costs change", "a.so"], {"command": "test"}),
    "anchor with rust": Project({"Anchor.toml": '[scripts]\ntest = "cargo test"', "Cargo.toml": "[workspace]",
                                 "Cargo.lock": ANCHOR_LOCK.format("1.0.2"), "package.json": package()},
                                ["TODO: Costs change", "/stable/install", "cargo install cargo-build-sbf",
                                 "--tag v1.0.2", "anchor build --ignore-keys", "surfpool"], ["npm", "setup-node"],
                                {"test": "anchor test"}),
    "anchor with no node": Project({"Anchor.toml": 'skip_local_validator = true\n[scripts]\ntest = "cargo test"',
                                    "Cargo.lock": ANCHOR_LOCK.format("1.1.2")}, ["--tag v1.1.2"], ["surfpool"]),
    "old anchor": Project({"Anchor.toml": '[toolchain]\nanchor_version = "0.32.1"\nsolana_version = "1; reboot"\n'
                                          '[scripts]\ntest = "yarn run ts-mocha"\n[provider]\nwallet = "keys/id.json"',
                           "package.json": package(), "pnpm-lock.yaml": "",
                           KEPT: capture("anchor", "test", runtime="solana-core 2.3.0")},
                          ["pnpm install", "libudev-dev", "--tag v0.32.1", "anchor build\n", "--outfile keys/id.json",
                           "TODO: The project names no version of Node"], ["surfpool", "reboot", "to a node"]),
    "configured": Project({"cu-profiler.toml": '[test]\ncommand = "make check"'}, ["TODO: Add the steps"], ["npm"],
                          {"command": "test"}),
    "own node": Project({"cu-profiler.toml": '[test]\ncommand = "make check"', "package.json": package(),
                         KEPT: capture("sh", "-c", "npx mocha '*.js'", runtime="surfpool 1.5.0", seed="none",
                                       file="dumps/amm.so")},
                        ["TODO: The tests sent transactions to a node (surfpool 1.5.0)",
                         "TODO: The tests load dumps/amm.so"], [],
                        {"test": "sh -c 'npx mocha '\\''*.js'\\'''", "args": "--no-seed"}),
    "subfolder": Project({"Cargo.toml": "[workspace]", "pnpm-workspace.yaml": "", "pnpm-lock.yaml": "",
                          "package.json": "{}",
                          "clients/js/package.json": package(engines={"node": ">=24"}, **WITH_TOOLS),
                          f"clients/js/{KEPT}": capture("pnpm", "test:chain", file="../../target/deploy/a.so")},
                         ['node-version: ">=24"', "uses: ./clients/js/node_modules/cu-tools",
                          "packages\n        run", "programs\n        run"], ["a.so"],
                         {"working-directory": "clients/js", "command": "test"}, "clients/js"),
    "own lock": Project({"yarn.lock": "", "package.json": "{}", "my app/package-lock.json": "{}",
                         "my app/package.json": package(volta={"node": "20.1.0"})},
                        ["working-directory: my app\n        run: |\n          npm ci", '"20.1.0"'], ["yarn"],
                        {"working-directory": "my app", "test": "npm test"}, "my app"),
}


def lay_project(name):
    project = PROJECTS[name]
    for path, text in project.files.items():
        write(path, text)
    sh(f"git init -q && cu-ci init --workflow --dir '{project.folder}'")
    return project


@pytest.mark.parametrize("name", PROJECTS)
def test_the_workflow_is_made_from_the_project(name):
    project = lay_project(name)
    text = read(WORKFLOW)
    assert [part for part in project.said if part not in text] == [], text
    assert [part for part in project.unsaid if part in text] == [], text
    assert project.inputs.items() <= gate_step()["with"].items()
    assert "merge_group" in yaml.safe_load(text)[True]  # YAML 1.1 reads `on` so


@pytest.mark.toolchains
@pytest.mark.parametrize("name", PROJECTS)
def test_actionlint_passes_each_kind_of_workflow(name):
    lay_project(name)
    vendor()
    actionlint()


def test_each_package_of_a_repository_gets_its_own_workflow():
    for folder in ("a", "b/c"):
        write(f"{folder}/package.json", package())
    sh("git init -q && for folder in a b/c a b/c; do cu-ci init --workflow --force --dir $folder; done")
    second = WORKFLOW.replace(".yml", "-b-c.yml")
    assert len(sh("ls .github/workflows").out.split()) == 2
    assert [gate_step(path)["with"]["working-directory"] for path in (WORKFLOW, second)] == ["a", "b/c"]
    assert "compute-units-b-c:" in read(second) and gate_step(second)["with"]["artifact"] == "cu-tools-report-b-c"


def test_the_recorded_words_reach_the_tests_as_text():
    words = ["it's", "$(touch ran)", "a: b # c", '"']
    write("cu-profiler.toml", "")
    write(KEPT, capture("sh", "-c", 'printf "%s\\n" "$@" > words', "-", *words))
    sh("cu-ci init --workflow")
    Runner().run({"test": gate_step()["with"]["test"]}, 3)
    assert read("words").splitlines() == words

    write(KEPT, capture("echo", "${{ secrets.KEY }}", file="a\nrun: b"))
    sh(f"rm {WORKFLOW} && cu-ci init --workflow")
    assert re.findall(r"\$\{\{(.*?)\}\}", gate_step()["with"]["test"]) == [" '${{' "]
    assert not any("run" in step for step in steps())
