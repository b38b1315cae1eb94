"""cu.mk, under GNU make."""
import json
import os
from pathlib import Path

import pytest
from harness import BUILD, ROOT, read, sh, write
from vault_project import call, configure, log, swap

REPORTS = [f"cu-report.cu.{ending}" for ending in "txt md json xml csv html svg folded".split()]


@pytest.fixture(autouse=True)
def project(empty_folder):
    configure()
    log("logs/swap.log", swap())
    log("logs/close.log", call("vault::Close", 700))
    sh("gzip logs/close.log")
    write("Makefile", "CU_LOGS = $(wildcard logs/*.log logs/*.log.gz)\n"
          f"include {ROOT}/tools/share/cu.mk\nmine:\n\t@echo my own goal\n")


def files():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def change(path, *calls):
    """Makes all else older, since a coarse clock could give the new log its target's time."""
    sh("find . -type f -exec touch -t 200001010000 {} +")
    log(path, *calls)


def test_the_default_goal_stays_the_users():
    assert sh("make -s").out == "my own goal\n"


def test_parallel_make_draws_what_one_run_does():
    sh(f"make -j8 {' '.join(REPORTS)} logs/swap.cu.folded")
    whole = sh("cu-ci run logs/*.log logs/*.log.gz --format json").json()
    assert json.loads(read("cu-report.cu.json"))["scenarios"] == whole["scenarios"]
    assert "Close" not in read("logs/swap.cu.folded")
    assert all("Swap" in read(name) and "Close" in read(name) for name in REPORTS)
    assert not [name for name in files() if name.endswith(".tmp")]


def test_only_what_changed_is_made_again():
    sh("make -j cu-report.cu.folded")
    change("logs/swap.log", swap(own=1_000))
    kept = os.stat("logs/close.cu.ndjson").st_mtime_ns
    sh("make -j cu-report.cu.folded")
    assert "vault::Swap 1000\n" in read("cu-report.cu.folded")
    assert os.stat("logs/close.cu.ndjson").st_mtime_ns == kept
    made = os.stat("cu-report.cu.folded").st_ino
    sh("make -j cu-report.cu.folded")
    assert os.stat("cu-report.cu.folded").st_ino == made


def test_a_regression_gets_its_report_and_fails_every_check():
    assert sh("make -j cu-save").out == ""
    sh("make -j cu-check")
    change("logs/swap.log", swap(oracle=9_000))
    sh("make -j cu-report.cu.md")
    assert "+4,000" in read("cu-report.cu.md")
    for _ in range(2):
        assert "Error 1" in sh("make -j cu-check", 2).err


def test_a_log_that_has_gone_is_noticed():
    sh("make -j cu-save && rm logs/close.log.gz")
    assert "Error 3" in sh("make -j cu-check", 2).err


def test_no_log_is_an_error():
    assert "CU_LOGS" in sh("make cu-check CU_LOGS=", 2).err


@pytest.mark.parametrize("fault", ["CU_TREE_FLAGS=--nonsense", "CU_RENDER_FLAGS=--nonsense",
                                   "CU_BASELINE_FLAGS='--baseline missing.json'"])
def test_an_error_leaves_no_report(fault):
    sh(f"make -j cu-report.cu.json {fault}", 2)
    assert not [name for name in files() if name.endswith((".tmp", ".cu.json"))]


def test_a_stage_that_dies_half_way_leaves_the_old_targets():
    sh("make -j cu-report.cu.json")
    change("logs/swap.log", swap(own=1_000))
    write("bin/cu-parse", f'#!/bin/sh\n{BUILD}/bin/cu-parse "$@" | head -n 6\n')
    before = files()
    sh('chmod +x bin/*; PATH="$PWD/bin:$PATH" make -j cu-report.cu.json', 2)
    assert files() == before


def test_clean_removes_only_what_was_made():
    before = files()
    sh(f"make -j {' '.join(REPORTS)} logs/close.cu.html && make cu-clean")
    assert files() == before
