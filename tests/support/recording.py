"""Lays out the suite of fixtures/suites/node, and holds a recording to the charges that the suite wrote down."""
import base64
import json
import os
import shutil
from pathlib import Path

from harness import FIXTURES, read, sh, transactions, write

SUITES = FIXTURES / "suites"
NEWER_NODE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "cu-tools/node-tools"
# `make test-newest` names a folder with the newest packages.
PACKAGES = Path(os.environ.get("CU_NODE_PACKAGES", SUITES / "node")) / "node_modules"
PROGRAM = "5Z6Ay5NEcbg3xhopc522sBCRXQujkTiuDRnHGfQdcnSf"
FILES = "deposits.test.cjs withdrawals.test.cjs"
BIN = "node_modules/.bin"
MOCHA = f"{BIN}/mocha --exit --timeout 60000"  # Unless it is told otherwise, mocha allows a test two seconds.
RUNNERS = {
    "node:test": "node --test --test-force-exit",
    "mocha": f"{MOCHA} '*.test.*'",
    "mocha --parallel": f"{MOCHA} --parallel --jobs 2 '*.test.*'",
    "jest": f"{BIN}/jest --forceExit --silent --testTimeout 60000 --maxWorkers 2 --testMatch '**/*.test.cjs'",
    "vitest forks": f"{BIN}/vitest run --globals --silent --testTimeout 60000 --pool forks",
    "vitest threads": f"{BIN}/vitest run --globals --silent --testTimeout 60000 --pool threads",
    "ava": f"env RUNNER=ava {BIN}/ava --timeout 60s '*.test.*'",
    "ava processes": f"env RUNNER=ava {BIN}/ava --timeout 60s --no-worker-threads '*.test.*'",
}
LITTLE, MORE, REFUSAL = 584, 1144, 312  # what the runtimes charge for demo.c: 20 rounds, 100 rounds, and case 10
PRELUDE = """
const { PROGRAM, open } = require("./runtimes.cjs");
const work = async (rounds, ledger) => (ledger ?? await open()).send([[PROGRAM, [], Buffer.from([5, rounds])]]);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
"""
# One suite's words in each runner's dialect.
DIALECTS = {
    "node:test": 'const { describe, it, before, beforeEach, afterEach, after } = require("node:test");',
    "ava": 'const it = require("ava").default ?? require("ava");',
    "mocha": "",
    "jest": "const before = beforeAll, after = afterAll;",
    "vitest": "const before = beforeAll, after = afterAll;",
}


def cost(rounds):
    return LITTLE + 7 * (rounds - 20)


def write_test(runner, body, name="a.test.cjs"):
    write(name, PRELUDE + DIALECTS.get(runner.split()[0], "") + body)


def lay_suite(packages="node", tests=True):
    for path in (SUITES / "node").glob("*.cjs"):
        if tests or ".test." not in path.name:
            shutil.copy(path, ".")
    shutil.copy(SUITES / "node/package.json", ".")
    Path("node_modules").symlink_to(PACKAGES if packages == "node" else SUITES / packages / "node_modules")


def run(command, code=0, **env):
    """Runs a line with what the suite needs in its environment."""
    usual = {"SBF": str(FIXTURES / "sbf"), "RUNTIME": "litesvm", "RUST_LOG": "off", "CHARGED": "/dev/null",
             "XDG_CACHE_HOME": f"{Path.cwd()}/.cache"}
    return sh(command, code, **{**usual, **env})


def lines(path="capture"):
    return [json.loads(line) for line in read(path).splitlines()]


def samples(path="capture"):
    return [line for line in lines(path) if "cuTest" in line]


def costs(path="capture"):
    found = {}
    for transaction in transactions(path):
        found.setdefault(transaction["test"], []).append(transaction["total_cu"])
    return found


def record(command, code=0, flags="", **env):
    """Each test's costs."""
    run(f"cu-record {flags} --output capture -- {command}", code, **env)
    return costs()


def record_exactly(command, **env):
    Path("charged.tsv").unlink(missing_ok=True)
    found = record(command, CHARGED=f"{Path.cwd()}/charged.tsv", **env)
    charged = {}
    for group, name, units in (line.split("\t") for line in read("charged.tsv").splitlines()):
        charged.setdefault((group, name), []).append(int(units))
    assert len(found) == len(charged) > 0, list(found)
    for (group, name), units in charged.items():
        assert [found[test] for test in found if group in test and name in test] == [units], (group, name)
    return found


def keys(path="capture"):
    """Each test's fee payers."""
    found = {}
    for line in samples(path):
        wire = base64.b64decode(line["transaction"][0])
        message = wire[1 + 64 * wire[0]:]
        start = 5 if message[0] == 0x80 else 4
        found.setdefault(line["cuTest"], []).append(message[start:start + 32].hex())
    return found


def check_exact_and_repeatable(command, **env):
    """The second run has a new test in front of the others."""
    first, first_keys = record_exactly(command, **env), keys()
    second, second_keys = record_exactly(command, EXTRA="1", **env), keys()
    assert {test: second[test] for test in first} == first
    assert {test: second_keys[test] for test in first} == first_keys
    assert len({payers[0] for payers in second_keys.values()}) == len(second)
    return first
