"""The rules that keep the code in its rooms, and what the programs say of their own flags."""
import re
import sys

import pytest
from harness import ROOT, read, sh, write

FILTERS = ["cu-parse", "cu-tree", "cu-scope", "cu-budget", "cu-baseline", "cu-diagnose", "cu-render"]


@pytest.mark.parametrize("includes, said", [
    ({"lib/io/a.c": "base/b.h", "tools/cu-ci/a.c": "cu-tree/tree.h", "tools/cu-tree/a.c": "io/c.h"}, ""),
    ({"lib/base/a.c": "io/c.h"}, "lib/base uses only"),
    ({"lib/sbf/a.c": "cu-tree/tree.h"}, "lib uses no tool"),
    ({"tools/cu-scope/a.c": "cu-tree/tree.h"}, "no other tool"),
    ({"tools/cu-scope/a.c": "../cu-tree/tree.h"}, "no other tool"),
    ({"tools/cu-ci/a.c": "cu-tree/idl.h"}, "no other tool"),
    ({"tools/cu-tree/tree.c": "idl.h", "tools/cu-tree/idl.c": "tree.h"}, "in a circle"),
])
def test_the_include_rule(includes, said):
    for header in ("lib/base/b.h", "lib/io/c.h", "tools/cu-tree/tree.h", "tools/cu-tree/idl.h"):
        write(header, "")
    for file, header in includes.items():
        write(file, f'#include "{header}"\n')
    assert said in sh(f"{sys.executable} {ROOT}/tests/include_rule.py .", 1 if said else 0).err


def flags_of(command):
    return set(re.findall(r"^  --([\w-]+)", sh(f"{command} --help").out, re.M))


@pytest.mark.parametrize("owner", FILTERS)
def test_a_flag_given_to_the_wrong_filter_names_its_owner(owner):
    for flag in flags_of(owner) - flags_of("cu-scope"):
        assert re.search(f"is a flag of .*{owner}", sh(f"cu-scope --{flag}", 2).err), f"add {flag} to lib/cli/owners.c"


def test_the_help_fits_a_screen_and_leads_to_each_commands():
    lines = sh("cu-ci --help").out.splitlines()
    assert len(lines) <= 30 and any("cu-ci COMMAND --help" in line for line in lines)
    commands = [found[1] for line in lines if (found := re.match(r"  (baseline \w+|\w+)  +\S", line))]
    assert {"test", "baseline save", "explain"} <= set(commands)
    for command in commands:
        assert "May repeat. May" not in " ".join(sh(f"cu-ci {command} --help").out.split())
    assert "--budget" in sh("cu-ci run --help").out


def test_a_flag_of_another_command_names_it():
    assert "`cu-ci run`" in sh("cu-ci baseline save --history h", 2).err


@pytest.mark.parametrize("command", ["test", "replay", "init", "run", "ci", "bench", "comment", "baseline save",
                                     "baseline approve", "baseline prune"])
def test_a_commands_help_leads_with_its_usual_flags(command):
    text = sh(f"cu-ci {command} --help").out
    first = re.search(r"^(\S.*):\n((?:  .*\n)+)", text, re.M)
    assert first[1] == "The usual options" and 5 <= len(re.findall(r"^  --", first[2], re.M)) <= 11
    listed = re.findall(r"^  --([\w-]+)", text, re.M)
    assert len(listed) == len(set(listed))


def test_the_config_describes_the_limits_that_the_help_leaves_out():
    limits = ["warn-at-budget-pct", "min-margin-pct", "max-cpi-count", "max-cpi-depth", "max-unattributed-pct",
              "instrumentation-overhead-warn-pct", "max-frame-bytes", "max-heap-bytes"]
    assert "Each other limit in cu-config(5)" in sh("cu-ci test --help").out
    assert "Each other limit" not in sh("cu-ci baseline save --help").out
    for flag in limits:
        assert flag.replace("-", "_") in read(ROOT / "man/cu-config.5")
        assert f"--{flag} must be" in sh(f"cu-ci run --{flag} x", 2).err
        assert "is a flag of cu-budget" in sh(f"cu-scope --{flag}", 2).err


def test_a_flag_that_means_nothing_to_a_command_is_refused():
    assert "`cu-ci run`" in sh("cu-ci baseline save --max-cpi-count 3", 2).err
    assert "`cu-ci run`" in sh("cu-ci test --follow -- true", 2).err
    assert "queue" not in sh("cu-trace --help; cu-trace --completions bash; cu-trace --completions man").out
