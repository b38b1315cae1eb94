"""Which files a run reads, and which it must not replace or leave behind."""
import bz2
import signal
import subprocess
from pathlib import Path

import pytest
from calls import Call, log
from harness import read, report, running, sh, wait_for, write


def files(**costs):
    for path, units in costs.items():
        write(path, log(Call(own=units)))


def total(arguments):
    result = report(f"run {arguments}")
    return result.json()["summary"]["input"]["transactions_cu"], result.err


def test_a_file_that_is_reached_twice_is_read_once():
    files(**{"logs/z.log": 1, "logs/.store/c": 20, "logs/sub/b.log": 300})
    sh("ln -s .store/c logs/c.log; ln -s z.log logs/a.log; ln -s .. logs/sub/up; mkfifo logs/pipe; touch logs/.keep")
    units, notes = total("logs ./logs/z.log logs/sub/")
    assert units == 321
    for said in ("logs/.store is skipped: it is hidden", "logs/a.log is skipped: it is the same file as logs/z.log",
                 "logs/pipe is skipped", "logs/sub/up is skipped"):
        assert said in notes
    assert ".keep" not in notes


@pytest.mark.parametrize("pattern, units", [
    ("logs/**/*.log", 321), ("**/b.log", 20), ("logs/**/deep/**/*.log", 300), ("logs/*/*.log", 20), ("x[1].log", 5000)])
def test_a_pattern_as_an_operand_and_in_the_config(pattern, units):
    files(**{"logs/a.log": 1, "logs/[s]/b.log": 20, "logs/[s]/deep/er/c.log": 300, "logs/.old/d.log": 4000,
             "x[1].log": 5000})
    assert total(f"'{pattern}'")[0] == units
    write("cu-profiler.yaml", f"inputs: ['{pattern}']\n")
    assert total("")[0] == units


def test_a_pattern_that_matches_nothing():
    assert "`logs/**/*.log` matches no file" in sh("cu-ci run 'logs/**/*.log'", 2).err


def test_bzip2_of_any_level_is_named():
    write("a.bz2", bz2.compress(log(Call(own=1)).encode(), 1))
    assert "bzcat" in sh("cu-ci run a.bz2", 5).err


def test_half_a_surrogate_pair_is_replaced():
    write("a.log", log(Call(own=7, steps=["a\ud800b"])).encode("utf-16", "surrogatepass"))
    assert sh("cu-parse a.log").records("log")[0]["text"] == "a\ufffdb"


def test_a_new_history_is_not_replaced_by_the_report():
    files(**{"a.log": 900})
    assert "would replace it" in sh("cu-ci run a.log --history h --output ./h", 2).err
    assert read("h").count("\n") == 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_temporary_file(number):
    files(**{"a.log": 900})
    records = sh("cu-parse a.log | cu-tree | head -n 2").out
    with running(["cu-render", "--output", "out/trees"], stdin=subprocess.PIPE,
                 preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
        process.stdin.write(records.encode())
        process.stdin.flush()
        wait_for(lambda: process.poll() is not None or list(Path().glob("out/*")))
        process.send_signal(number)
        assert process.wait() == -number
    assert not list(Path("out").iterdir())
