"""Writes recordings of made-up test suites."""
import json

from calls import VAULT, base58
from harness import report, sh, write

FINISHED = '{"cuCommand":{"exit":0}}\n'


def sent(test, call, key=None):
    """One transaction of a test. `key` stands for the accounts that the test drew."""
    error = {"InstructionError": [0, "ProgramFailedToComplete"]} if call.error else None
    line = {"cuTest": test, "meta": {"err": error, "logMessages": call.lines(1_400_000)}}
    if key is not None:
        instruction = {"programIdIndex": 1, "accounts": [0], "data": ""}
        line["transaction"] = {"message": {"accountKeys": [base58(bytes([key]) * 32), VAULT],
                                           "instructions": [instruction]}}
    return json.dumps(line) + "\n"


def suite(**tests):
    """Each test is a call, or a list of them."""
    return "".join(sent(name, call) for name, calls in tests.items()
                   for call in (calls if isinstance(calls, list) else [calls])) + FINISHED


def gate(main, branch, code, flags=""):
    write("main.log", main)
    write("branch.log", branch)
    sh("rm -rf .cu; cu-ci baseline save main.log")
    return report(f"compare branch.log {flags}", code)
