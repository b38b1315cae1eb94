"""Input that has not ended, and terminals."""
import os
import signal
import subprocess

import pytest
from calls import deposit, log, record
from harness import on_terminal, running, sh, write


def started(command):
    return running(["bash", "-c", command], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)


def read_until(process, wanted):
    seen = b""
    while wanted not in seen:
        piece = process.stdout.read(65536)
        assert piece, f"only {seen!r} came"
        seen += piece
    return seen


def test_a_transaction_is_drawn_when_the_next_begins():
    with started("cu-parse | cu-tree | cu-scope | cu-render") as process:
        process.stdin.write((record(deposit().lines(), 1) + record(deposit(20_000).lines(), 2)).encode())
        assert b"26,000" not in read_until(process, b"SPL Token::Transfer")


@pytest.mark.parametrize("printed", [record, lambda lines: log(deposit())])
def test_follow_draws_the_last_one(printed):
    with started("cu-parse --follow | cu-tree | cu-render") as process:
        process.stdin.write(printed(deposit().lines()).encode())
        assert b"16,000 CU" in read_until(process, b"SPL Token::Transfer")


def test_ctrl_c_prints_the_report_so_far():
    with started("exec cu-ci run - --history h.ndjson") as process:
        # More than any pipe holds, so the program is reading by the time this returns.
        process.stdin.write(log(deposit()).encode() + b"noise\n" * 400_000)
        process.send_signal(signal.SIGINT)
        assert b"16,000" in read_until(process, b"not gated")
        assert process.wait() == 130 and not os.path.exists("h.ndjson")


@pytest.mark.parametrize("trap", ["", "trap '' PIPE;"])
def test_a_closed_pipe_ends_quietly(trap):
    write("a.log", log(deposit()) * 20_000)
    result = sh(f"{trap} cu-parse a.log | cu-tree | head -n 1; echo ${{PIPESTATUS[1]}}")
    assert (result.err, result.out.split()[-1]) == ("", "141")


def test_colour_and_progress_only_on_a_terminal():
    write("a.log", log(deposit()))
    long_input = "(cat a.log; yes 'a line of another module' | head -c 70000000) | cu-ci run -"
    shown = on_terminal(long_input, NO_COLOR="")
    assert b"\x1b[32mPASS" in shown and b"read 64 MiB" in shown
    assert b"\x1b" not in on_terminal("cu-ci run a.log", NO_COLOR="1")
    piped = sh(long_input)
    assert "\x1b" not in piped.out and not piped.err
