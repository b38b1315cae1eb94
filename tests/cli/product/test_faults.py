"""Whatever goes wrong, nothing stored is lost, and the exit is never 0 with output cut short."""
import gzip
import json
import os
from itertools import count

import pytest
from calls import Call, deposit, log, project, save_then
from harness import BUILD, STAGES, read, sh, write

MANY = [Call(f"N{number}", 100 + number) for number in range(300)]


@pytest.mark.parametrize("command", ["cu-parse a.log", "cu-parse a.log | cu-tree", "cu-ci run a.log", "cu-ci --help",
                                     f"cu-parse a.log | {STAGES} | cu-render --format json",
                                     "cu-ci explain vault::Deposit a.log"])
def test_a_full_disk_under_standard_output(command):
    project()
    assert "No space left" in sh(f"{command} > /dev/full", 5).err


@pytest.mark.parametrize("command, path", [("baseline save a.log", ".cu/baseline.json"),
                                           ("run a.log --allow-missing --format json --output r.json", "r.json"),
                                           ("run a.log --allow-missing --history h.ndjson", "h.ndjson")])
def test_a_full_disk_keeps_the_old_file(command, path):
    project()
    sh(f"cu-ci {command}")
    before = read(path)
    write("a.log", log(*MANY))
    assert path in sh(f"trap '' XFSZ; ulimit -f 4; cu-ci {command}", 5).err
    assert read(path) == before and not sh("find . -name '*.tmp'").out


@pytest.mark.parametrize("command, path", [
    ("cu-ci run a.log --output", "./a.log"), ("cu-ci run - < a.log --output", "a.log"),
    ("cu-ci run a.log --output", "link"), ("cu-ci compare a.log --output", ".cu/baseline.json"),
    ("cu-ci run a.log --output", "cu-profiler.yaml"), ("cu-ci trend history --output", "history"),
    ("cu-render records --output", "records")])
def test_a_report_never_replaces_an_input(command, path):
    project()
    sh(f"cu-ci baseline save a.log; cu-ci run a.log --history history; cu-parse a.log | {STAGES} > records")
    os.symlink("a.log", "link")
    before = read(path)
    assert "is an input of this run" in sh(f"{command} {path}", 2).err
    assert read(path) == before


@pytest.mark.parametrize("flags", ["--format json", "--format json --raw-logs", "--format html", "--format tree"])
def test_a_report_may_lie_among_its_logs(flags):
    write("logs/a.log", log(deposit()))
    command = f"cu-ci run logs --budget 20000 {flags} --output logs/report && cat logs/report"
    assert sh(command).out == sh(command).out


def test_a_kill_in_the_middle_of_a_save():
    """The size limit kills it at a known point: after the first 4 KiB of the new file."""
    project()
    save_then(*MANY)
    before = read(".cu/baseline.json")
    sh("ulimit -c 0 -f 4; cu-ci baseline save a.log; test $? -gt 128")
    assert read(".cu/baseline.json") == before
    sh("cu-ci baseline save a.log && cu-ci compare a.log --allow-missing")


def test_saves_at_once_all_take_effect():
    for number, call in enumerate(MANY[:12]):
        write(f"{number}.log", log(call))
    sh("for log in *.log; do cu-ci baseline save $log & done; wait")
    assert len(json.loads(read(".cu/baseline.json"))["records"]) == 12


@pytest.mark.parametrize("command", [
    "cu-ci baseline save a.log.gz", "cu-ci compare a.log.gz --jobs 2 --format json", "cu-ci run a.log",
    "cu-parse a.log", "cu-tree events", "cu-budget transactions", "cu-render --format html scenarios"])
def test_each_allocation_failing_in_turn(command):
    assert os.path.exists(f"{BUILD}/faults/allocator.so"), "`make test` builds it; without it the loop never ends"
    project("defaults: {budget: 50000}\n")
    save_then(deposit(10_100))
    write("a.log.gz", gzip.compress((read("a.log") + "noise\n" * 60_000).encode()))
    sh(f"cu-parse a.log | tee events | cu-tree | tee transactions | cat > /dev/null; <events {STAGES} > scenarios")
    before = read(".cu/baseline.json")
    wanted = sh(command).out, read(".cu/baseline.json")
    for number in count(1):
        write(".cu/baseline.json", before)
        result = sh(f"FAIL_AT={number} LD_PRELOAD={BUILD}/faults/allocator.so {command}", None)
        if result.code == 0:
            assert (result.out, read(".cu/baseline.json")) == wanted, f"allocation {number}"
        else:
            assert result.code == 5 and "memory" in result.err, f"allocation {number}: {result.err}"
            assert read(".cu/baseline.json") in (before, wanted[1])
        if os.path.exists("not-reached"):
            break
    assert number > 5
