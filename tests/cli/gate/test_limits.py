"""Input past a stated limit is refused, in bounded memory."""
import re

import pytest
from calls import VAULT, Call, record, signature, text
from harness import sh, write


@pytest.mark.parametrize("source, named", [
    ("tr '\\0' x < /dev/zero", "16 MiB"), ("yes 'x y' | tr -d '\\n'", "16 MiB"), ("yes [ | tr -d '\\n'", "256 levels"),
    (f"yes 'Program {VAULT} invoke [99]'", "64 calls"), (f"yes 'Program {VAULT} invoke [2]'", "4096 frames"),
    (f"(echo 'Program {VAULT} invoke [1]'; yes 'Program log: x')", "4 MiB"),
    (f"(echo 'Program {VAULT} invoke [1]'; yes 'Program consumption: 5 units remaining' | head -n 40000)",
     "16384 scopes")])
def test_endless_input_is_refused(source, named):
    result = sh(f"{source} | /usr/bin/time -f 'peak %M' cu-ci run -", 5)
    assert named in result.err and int(re.search(r"peak (\d+)", result.err)[1]) < 64 * 1024


@pytest.mark.parametrize("line", ["invoke [1]", "success", "consumed 1 of 2 compute units"])
def test_a_million_stray_lines_stay_small(line):
    lines = f"yes 'Program {VAULT} {line}' | head -n 1000000"
    result = sh(f"{lines} | /usr/bin/time -f 'peak %M' cu-ci run - --budget 9", 3)
    assert int(re.search(r"peak (\d+)", result.err)[1]) < 32 * 1024


def test_the_number_of_scenarios():
    write("a.log", text(line for number in range(100_001) for line in Call(f"N{number}", 5).lines()))
    assert "100000 scenarios" in sh("cu-ci run a.log", 5).err


def test_signatures_are_remembered_for_65536_transactions():
    one = record(Call("A", 5).lines())
    others = [one.replace(signature(1), f"{signature(2)[:70]}{number:06}") for number in range(65_536)]
    for between, counted in ((others[1:], 65_536), (others, 65_538)):
        write("a.log", one + "".join(between) + one)
        assert sh("cu-ci run a.log --format json").json()["summary"]["input"]["transactions"] == counted
