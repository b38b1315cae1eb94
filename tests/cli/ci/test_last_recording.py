"""Commands that are given no file, after a program has been built again."""
import os
import time

import pool
from calls import deposit, log
from harness import read, sh, write

KEPT = ".cu/capture.ndjson"
REFUSING = ["run", "compare", "ci", "baseline save", "baseline approve --all", "baseline prune",
            "init --force --budgets"]


def test_a_recording_of_an_older_build_is_refused():
    project = pool.C.create()
    assert "last recording" not in sh(f"cu-ci test -- {pool.SUITE}").err
    sh("cu-ci baseline save")
    baseline = read(".cu/baseline.json")
    project.build()
    os.utime(pool.PROGRAM, (time.time() + 60,) * 2)
    assert f"reading the last recording, {KEPT}, made at 2" in sh("cu-ci compare").err

    project.add_loop()
    for command in REFUSING:
        assert f"{pool.PROGRAM} has been rebuilt" in sh(f"cu-ci {command}", 3).err, command
    assert read(".cu/baseline.json") == baseline
    name = next(iter(sh(f"cu-ci compare {KEPT} --format json").scenarios()))
    result = sh(f"cu-ci explain {name}")
    assert "is old" in result.out + result.err
    write("cu-profiler.toml", f'inputs = ["./{KEPT}"]')
    sh("cu-ci compare", 3)
    os.remove(pool.PROGRAM)
    sh("cu-ci compare")


def test_without_hashes_the_times_of_the_files_decide():
    write("target/deploy/a.so", "older")
    write(KEPT, log(deposit()))
    sh("cu-ci run")
    os.utime("target/deploy/a.so", (time.time() + 60,) * 2)
    assert "target/deploy/a.so has been rebuilt" in sh("cu-ci run", 3).err
    write("a.log", log(deposit()))
    write("cu-profiler.toml", 'inputs = ["a.log"]')
    assert "recording" not in sh("cu-ci run").err
