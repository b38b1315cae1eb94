"""Times suites under cu-record beside their bare commands: `make bench-record`."""
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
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


def timed(folder: Path, runtime: str, command: list[str]) -> float:
    env = {**os.environ, "RUNTIME": runtime, "SBF": str(ROOT / "fixtures/sbf"), "CHARGED": os.devnull,
           "RUST_LOG": "off", "TESTS": str(TESTS[runtime])}
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True, timeout=300)
    return time.perf_counter() - start


def compare(folder: Path, build: Path, runtime: str, line: str) -> None:
    command = line.split()
    recorder = [str(build / "bin/cu-record"), "--output", "capture", "--"]
    pairs = [(timed(folder, runtime, command), timed(folder, runtime, recorder + command)) for _ in range(ROUNDS)]
    assert (folder / "capture").read_text().count('"meta"') == 3 * FILES * TESTS[runtime]
    bare, ours = (statistics.median(column) for column in zip(*pairs))
    print(f"{runtime:<9} {Path(command[0]).name:<7} {FILES * TESTS[runtime]:3} tests   "
          f"bare {bare:5.2f} s   recorded {ours:5.2f} s   "
          f"ratio {ours / bare:.2f}   added {ours - bare:+.2f} s", flush=True)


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
