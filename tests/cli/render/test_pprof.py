"""--format pprof, as Go's pprof reads it."""
import re

from binary_records import records
from harness import sh
from vault_project import PROGRAMS, call, configure, log, swap

PROFILE = {"type": "profile", "program": "vault", "program_id": PROGRAMS["vault"], "total_units": 20_000,
           "scenario": "vault::Swap", "calls": 3,
           "stacks": [{"stack": "entrypoint", "units": 5_000},
                      {"stack": "entrypoint;<Pool as Hash>::hash", "units": 15_000}]}


def top(command, flags=""):
    """The flat and cumulative figures of each function."""
    sh(f"{command} --format pprof > cu.pb.gz && gzip -t cu.pb.gz")
    result = sh(f"go tool pprof -top -nodefraction=0 {flags} cu.pb.gz", GOTOOLCHAIN="local")
    assert result.err == ""
    rows = re.findall(r"^ *(\d+)B? +\S+% +\S+% +(\d+)B? +\S+% +(.*)$", result.out, re.M)
    return {name: (int(flat), int(total)) for flat, total, name in rows}


def test_scenarios_are_their_calls():
    configure()
    log("a.log", swap(), call("vault::Close", 700, call("oracle::Quote", 30)))
    assert top("cu-ci run a.log") == {"vault::Swap": (20_000, 28_000), "oracle::Quote": (5_030, 5_030),
                                      "ledger::Post": (3_000, 3_000), "vault::Close": (700, 730)}


def test_profiles_count_their_calls_and_carry_their_scenario():
    command = records(PROFILE, {**PROFILE, "scenario": "vault::Close", "calls": 1})
    assert top(command) == {"entrypoint": (20_000, 80_000), "<Pool as Hash>::hash": (60_000, 60_000)}
    assert top(command, "-tagfocus scenario=Close")["entrypoint"] == (5_000, 20_000)


def test_a_program_is_in_bytes():
    program = {"type": "program", "name": "vault", "size": 1000, "sections": [{"name": ".text", "size": 800}]}
    assert top(records(program)) == {"vault": (200, 1000), ".text": (800, 800)}
