"""Times suites under cu-record beside their bare commands: `make bench-record`."""
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SUITE = ROOT / "fixtures/suites/node"
ROUNDS = 5
FILES = 4
# In each file. A node is far slower.
TESTS = {"litesvm": 50, "bankrun": 50, "surfpool": 10}
SOURCE = """
const { openAccountAndCall } = require("./cases.cjs");
const { open } = require("./runtimes.cjs");
const { it } = globalThis.it ? globalThis : require("node:test");
let ledger;
for (let n = 0; n < Number(process.env.TESTS); n++)
    it(`test ${n}`, async () => openAccountAndCall(ledger ??= await open(), "", [5, n]));
"""
MOCHA = "node_modules/.bin/mocha --exit --timeout 60000 *.test.cjs"
CASES = [
    ("litesvm", MOCHA),
    ("litesvm", "node_modules/.bin/vitest run --globals --testTimeout 60000"),
    ("litesvm", "node_modules/.bin/jest --testTimeout 60000 --testMatch **/*.test.cjs"),
    ("litesvm", "node --test"),
    ("bankrun", MOCHA),
    ("surfpool", MOCHA),
]


def timed(folder: Path, runtime: str, command: list[str]) -> tuple[float, float]:
    """Seconds on the clock, and on the processors."""
    env = {**os.environ, "RUNTIME": runtime, "SBF": str(ROOT / "fixtures/sbf"), "CHARGED": os.devnull,
           "RUST_LOG": "off", "TESTS": str(TESTS[runtime])}
    start = os.times()
    subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True, timeout=300)
    end = os.times()
    busy = end.children_user + end.children_system - start.children_user - start.children_system
    return end.elapsed - start.elapsed, busy


def compare(folder: Path, build: Path, runtime: str, line: str) -> None:
    command = line.split()
    recorder = [str(build / "bin/cu-record"), "--output", "capture", "--"]
    rounds = [timed(folder, runtime, command) + timed(folder, runtime, recorder + command) for _ in range(ROUNDS)]
    tests = FILES * TESTS[runtime]
    assert (folder / "capture").read_text().count('"meta"') == 3 * tests
    bare, bare_busy, ours, our_busy = (statistics.median(column) for column in zip(*rounds))
    print(f"{runtime:<9} {Path(command[0]).name:<7} {tests:3} tests   bare {bare:5.2f} s   recorded {ours:5.2f} s   "
          f"ratio {ours / bare:.2f}   in processor time {our_busy / bare_busy:.2f}", flush=True)


def main(build: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file in ("cases.cjs", "runtimes.cjs", "package.json"):
            shutil.copy(SUITE / file, folder)
        (folder / "node_modules").symlink_to(SUITE / "node_modules")
        for number in range(FILES):
            (folder / f"{number}.test.cjs").write_text(SOURCE)
        print(f"Tests of 3 transactions. Medians of {ROUNDS} alternating runs, start-up included.")
        for runtime, line in CASES:
            compare(folder, build, runtime, line)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
