"""cu-record itself. A shell script stands for the hooks, and writes the spool of tools/cu-record/README.md."""
import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from harness import read, running, sh, write

pytestmark = pytest.mark.usefixtures("both_builds")
COPY = """sh -c 'cp spool/* "$CU_RECORD_DIR"'"""


def sample(test, units, kind="sent", **more):
    record = {"meta": {"computeUnitsConsumed": units}}
    return {"test": test, "runtime": "litesvm 1", "kind": kind, **more, "record": record}


def spool(name, *lines):
    write(f"spool/{name}", "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))


def assembled():
    lines = [json.loads(line) for line in sh(f"cu-record -- {COPY}").out.splitlines()]
    return [(line["cuTest"], line["meta"]["computeUnitsConsumed"] if "meta" in line else "lost")
            for line in lines[2:-1]]


def test_the_capture_opens_and_closes():
    spool("a.ndjson", sample('a "quoted" ,"record":{ é', 1), {**sample("b", 2), "runtime": "bankrun 2"},
          {"loaded": "other 3"})
    assert [json.loads(line) for line in sh(f"cu-record --seed s -- {COPY} $'\\xff'").out.splitlines()] == [
        {"cuCommand": {"argv": ["sh", "-c", 'cp spool/* "$CU_RECORD_DIR"', "\ufffd"]}},
        {"cuProvenance": {"runtime": "bankrun 2, litesvm 1", "seed": "s"}},
        {"cuTest": 'a "quoted" ,"record":{ é', "meta": {"computeUnitsConsumed": 1}},
        {"cuTest": "b", "meta": {"computeUnitsConsumed": 2}},
        {"cuCommand": {"exit": 0}}]


def test_tests_are_sorted_and_keep_their_own_order():
    spool("1.ndjson", sample("c", 9), sample("a", 3), sample("c", 8), sample("a", 1))
    spool("2.ndjson", sample("b", 5))
    assert assembled() == [("a", 3), ("a", 1), ("b", 5), ("c", 9), ("c", 8)]


def test_only_the_last_attempt_counts():
    spool("1.ndjson", sample("a", 1), {"test": "a", "kind": "pending"}, sample("a", 3, attempt=2), sample("b", 4))
    spool("2.ndjson", sample("a", 2, attempt=1))
    assert assembled() == [("a", 3), ("b", 4)]


def test_a_simulation_counts_unless_it_is_then_sent():
    spool("1.ndjson", sample("a", 1, "simulated", id="x"), sample("a", 2, "simulated", id="y"), sample("a", 3, id="x"),
          sample("a", 4, "simulated", id="x"), sample("b", 5, id="y"))
    assert assembled() == [("a", 2), ("a", 3), ("a", 4), ("b", 5)]


def test_a_refusal_that_ran_gives_way_only_to_its_own_signature():
    spool("1.ndjson", sample("a", 1, "simulated", id="x"), sample("a", 2, "refused", id="x", signature="s"),
          sample("a", 3, id="x", signature="t"),
          sample("b", 4, "refused", id="x", signature="s"), sample("b", 5, id="x", signature="s"),
          sample("c", 0, "refused", id="x"), sample("c", 6, id="x", signature="t"))
    assert assembled() == [("a", 2), ("a", 3), ("b", 5), ("c", 6)]


def test_what_was_seen_and_not_captured_is_kept_as_lost():
    spool("1.ndjson", {"test": "a", "kind": "pending"}, {"test": "a", "kind": "pending"}, sample("a", 1, settles=True))
    write("spool/2.ndjson", '{"test":"b","kind":"sent","record":{"meta":{"compu')
    write("spool/3.broken", "")
    write("spool/4.ndjson", "{not json}\n")
    assert assembled() == [("(recorder)", "lost")] * 3 + [("a", 1), ("a", "lost")]


def test_a_problem_is_told_once():
    for name in ("1.ndjson", "2.ndjson"):
        spool(name, {"problem": "Something \x1b[31mbroke."}, sample("a", 1))
    told = sh(f"cu-record -q -- {COPY}").err
    assert told.count("broke.") == 1 and "\x1b" not in told


@pytest.mark.parametrize("command, cause", [
    ("true", "no runtime was loaded"), ("./bun test", "Bun and Deno"), ("./npm test", "Bun and Deno"),
    ("./pytest", "Python"), ("./npm run all", "cache hit"),
    ("./cargo test", "RUSTC_WRAPPER"), (COPY, "loaded litesvm 1, and sent it no transaction")])
def test_it_says_why_nothing_was_recorded(command, cause):
    for name in ("bun", "npm", "cargo", "pytest"):
        Path(name).symlink_to("/usr/bin/true")
    write("package.json", '{"scripts": {"test": "deno test -A", "all": "turbo run check"}}')
    spool("1.ndjson", {"loaded": "litesvm 1"})
    assert cause in sh(f"cu-record -- {command}").err


def test_failed_tests_are_told_that_seeding_may_be_why():
    spool("1.ndjson", sample("a", 1))
    failing = """sh -c 'cp spool/* "$CU_RECORD_DIR"; exit 1'"""
    assert "--no-seed" in sh(f"cu-record -- {failing}", 1).err
    assert sh(f"cu-record --no-seed -- {failing}", 1).err == sh(f"cu-record -- {COPY}").err == ""


def test_the_command_keeps_its_streams_arguments_and_exit_code():
    command = """sh -c 'cat; echo "$1" >&2; exit 7' sh '$HOME *'"""
    result = sh(f"cu-record --output capture -- {command}", 7, stdin=b"typed\n")
    assert (result.out, result.err) == ("", "typed\n$HOME *\n")
    assert read("capture").endswith('{"cuCommand":{"exit":7}}\n')


def test_mistakes_are_exit_2_and_leave_nothing():
    os.mkdir("tmp")
    assert "no-such-program" in sh("cu-record --output capture -- no-such-program", 2, TMPDIR="tmp").err
    assert "npm test" in sh("cu-record", 2).err
    assert "--no-seed" in sh("cu-record --seed 1 --no-seed -- true", 2).err
    assert os.listdir() == ["tmp"] and not os.listdir("tmp")
    assert "TMPDIR" in sh("cu-record -- true", 5, TMPDIR="missing").err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_reaches_the_command_and_spoils_the_recording(number):
    """Even when the command then exits 0."""
    script = "trap 'echo stopping; exit 0' INT TERM HUP; echo ready; while :; do sleep 0.05; done"
    with running(["cu-record", "--", "sh", "-c", script], text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                 preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
        assert process.stderr.readline() == "ready\n"
        process.send_signal(number)
        out, err = process.communicate()
    assert process.returncode == 128 + number and err.endswith("stopping\n")
    assert json.loads(out.splitlines()[-1]) == {"cuCommand": {"exit": 128 + number}}


def test_memory_does_not_grow_with_transactions():
    def peak(count):
        spool("1.ndjson", *(sample(f"t{n % 7}", n, id=str(n)) for n in range(count)))
        result = sh(f"/usr/bin/time -f 'peak %M' cu-record -- {COPY} | wc -l", ASAN_OPTIONS="quarantine_size_mb=0")
        assert int(result.out) == count + 3
        return int(re.search(r"peak (\d+)", result.err)[1])
    assert peak(100_000) < peak(1000) + 1024
