"""`cu-ci test` on Cargo projects: the command that it chooses, and a run through stand-ins for Solana's commands."""
import os
import re
import shutil
from pathlib import Path

import pytest
import sbf
from harness import FIXTURES, ROOT, read, sh, write
from pool import line_of
from rust_suite import cargo_sh

GIT = "git -c user.name=test -c user.email=test@example.invalid"
SOURCE = "program/src/lib.rs"
LOOP = "    for round in 0..200 { black_box(round); }"

WORKSPACE = '[workspace]\nmembers = ["crates/*"]\n'
PROGRAM = '[package]\nname = "p"\n[lib]\ncrate-type = ["cdylib", "lib"]\n'
TESTS = '[package]\nname = "t"\n'
MOLLUSK, PROGRAM_TEST = (f'[dev-dependencies]\n{name} = "1"\n' for name in ("mollusk-svm", "solana-program-test"))


@pytest.mark.parametrize("manifests, folder, calls", [
    ({".": PROGRAM + PROGRAM_TEST}, ".", ["test-sbf in ., no folder"]),
    ({".": WORKSPACE, "crates/p": PROGRAM + PROGRAM_TEST, "crates/t": TESTS}, ".", ["test-sbf in ., no folder"]),
    ({".": WORKSPACE, "crates/p": PROGRAM, "crates/t": TESTS + MOLLUSK}, ".",
     ["build-sbf in ., target/deploy", "test in ., target/deploy"]),
    ({".": WORKSPACE, "crates/p": PROGRAM, "crates/t": TESTS + PROGRAM_TEST + "[features]\ntest-sbf = []"}, ".",
     ["build-sbf in ., no folder", "test --features test-sbf in ., target/deploy"]),
    ({".": PROGRAM + WORKSPACE, "crates/t": TESTS + '[dependencies]\nsvm = {package = "litesvm"}'}, ".",
     ["build-sbf --workspace in ., no folder", "test --workspace in ., no folder"]),
    ({".": WORKSPACE, "crates/p": PROGRAM, "crates/t": TESTS + MOLLUSK}, "crates/t",
     ["build-sbf in ., target/deploy", "test in crates/t, target/deploy"])])
def test_the_chosen_command_runs_the_tests_crate(tmp_path, manifests, folder, calls):
    for path, text in manifests.items():
        write(f"{path}/Cargo.toml", text)
    write("bin/cargo-test-sbf", "")
    write("bin/cargo", f"""#!/usr/bin/env python3
import os, sys
where = [os.path.relpath(path, "{tmp_path}") for path in (".", os.environ.get("SBF_OUT_DIR")) if path] + ["no folder"]
print(*sys.argv[1:], "in", ", ".join(where[:2]), file=open("{tmp_path}/calls", "a"))""")
    sh(f'git init -q && chmod +x bin/* && cd {folder} && PATH="{tmp_path}/bin:$PATH" cu-ci test', 3)
    assert read("calls").splitlines() == calls


def test_mollusk_gets_its_folder_under_any_command_unless_the_user_gave_one(tmp_path):
    write("Cargo.toml", PROGRAM + MOLLUSK)
    for env, folder in (({}, f"{tmp_path}/target/deploy"), ({"CARGO_TARGET_DIR": "out"}, f"{tmp_path}/out/deploy"),
                        ({"SBF_OUT_DIR": "mine"}, "mine")):
        assert folder in sh("cu-ci test -- printenv SBF_OUT_DIR", 3, **env).err.splitlines()


def test_a_profile_keeps_the_user_s_own_settings():
    shown = sh("cu-ci test --profile -- printenv CARGO_PROFILE_RELEASE_DEBUG CARGO_PROFILE_RELEASE_STRIP", 3,
               CARGO_PROFILE_RELEASE_DEBUG="1").err
    assert "\n1\nnone\n" in shown


@pytest.fixture
def run(tmp_path, monkeypatch):
    """In a repository of fixtures/suites/sbf, whose manifest strips its programs."""
    os.mkdir("bin")
    for name in ("cargo-build-sbf", "cargo-test-sbf"):
        Path("bin", name).symlink_to(ROOT / "tests/sbf/cargo_sbf.py")
    monkeypatch.chdir(shutil.copytree(FIXTURES / "suites/sbf", "project"))
    write(".gitignore", "target\n")
    env = {"CU_SBF_RUST": str(sbf.RUST), "XDG_CACHE_HOME": str(tmp_path / "cache"),
           "NODE_PATH": str(ROOT / "tools/cu-bench/executor/node_modules")}
    return lambda command, code=0: cargo_sh(f'PATH="{tmp_path}/bin:$PATH"; {command}', code, **env)


def commit(run):
    run(f"git init -q -b main; cargo generate-lockfile --offline && git add -A && {GIT} commit -qm next")


def add_loop():
    write(SOURCE, read(SOURCE).replace("\n    0\n", f"\n{LOOP}\n    0\n"))


@pytest.mark.toolchains
def test_a_rise_is_traced_to_its_line_and_a_second_base_compiles_only_what_changed(run):
    commit(run)
    add_loop()
    first = run("cu-ci test --profile --against main", 1)
    assert "running `cargo test-sbf`" in first.err and f"{SOURCE}:{line_of(SOURCE, LOOP)}" in first.out
    commit(run)
    second = run("cu-ci test --profile --against main --max-regression-units 0")
    compiled = [set(re.findall(r"Compiling (\S+)", result.err.partition("the merge base with")[2]))
                for result in (first, second)]
    assert compiled == [{"fees", "rates", "litesvm-by-node"}, {"fees"}]


@pytest.mark.toolchains
def test_a_crate_of_tests_alone_is_run_on_a_fresh_build(run):
    program = read("program/Cargo.toml")
    write("program/Cargo.toml", program[:program.index("[dev-")])
    write("checks/Cargo.toml", f'[package]\nname = "checks"\nedition = "2021"\n{program[program.index("[dev-"):]}')
    shutil.move("program/tests", "checks")
    write("Cargo.toml", read("Cargo.toml").replace('"program"', '"program", "checks"'))
    commit(run)
    run("cu-ci test -- cargo test-sbf", 3)
    add_loop()
    assert "running `cargo build-sbf && cargo test`" in run("cu-ci test --against main", 1).err
