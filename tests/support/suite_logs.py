"""Writes recordings of made-up test suites."""
import json

from addresses import base58
from calls import BUILTINS, VAULT
from harness import report, sh, write

FINISHED = '{"cuCommand":{"exit":0}}\n'


def invoked(call):
    yield call
    for inner in call.calls:
        yield from invoked(inner)


def sent(test, call, key=None, data=b"", build=None, luck=None):
    """One transaction of a test. `key` stands for the accounts that the test drew, and `build` for the hash of the
    call's own program. `luck` is that of the call itself, or a list with one figure for each `invoke` line."""
    error = {"InstructionError": [0, "ProgramFailedToComplete"]} if call.error else None
    line = {"cuTest": test, "meta": {"err": error, "logMessages": call.lines(1_400_000)}}
    calls = list(invoked(call))
    if key is not None:
        instruction = {"programIdIndex": 1, "accounts": [0], "data": base58(data)}
        line["transaction"] = {"message": {"accountKeys": [base58(address(key)), VAULT], "instructions": [instruction]}}
    if build is not None:
        line["cuPrograms"] = {inner.program: (build.encode() if inner.program == call.program else
                                              inner.program.encode()).ljust(8)[:8].hex()
                              for inner in calls if inner.program not in BUILTINS}
    if luck is not None:
        figures = luck if isinstance(luck, list) else [luck] + [0] * (len(calls) - 1)
        line["cuCalls"] = [{"luck": figure} for figure in figures]
    return json.dumps(line) + "\n"


def address(key):
    return bytes([key]) * 32 if isinstance(key, int) else key


def suite(**tests):
    """Each test is a call, or a list of them."""
    return "".join(sent(name, call) for name, calls in tests.items()
                   for call in (calls if isinstance(calls, list) else [calls])) + FINISHED


def changes(scenario):
    return {test["name"]: (test["change"], test.get("delta_units", 0)) for test in scenario["tests"]}


def gate(main, branch, code, flags=""):
    write("main.log", main)
    write("branch.log", branch)
    sh("rm -rf .cu; cu-ci baseline save main.log")
    return report(f"compare branch.log {flags}", code)
