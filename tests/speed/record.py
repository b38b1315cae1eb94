"""Times suites under cu-record beside their bare commands, and weighs their state: `make bench-record`."""
import base64
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import zlib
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
           "RUST_LOG": "off", "TESTS": str(TESTS[runtime]), "XDG_CACHE_HOME": str(folder)}
    start = os.times()
    subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True, timeout=300)
    end = os.times()
    busy = end.children_user + end.children_system - start.children_user - start.children_system
    return end.elapsed - start.elapsed, busy


def is_program(line: str) -> bool:
    data = json.loads(line).get("cuData")
    return bool(data) and b"\x7fELF" in zlib.decompress(base64.b64decode(data["zlib"]))[:64]


def compare(folder: Path, build: Path, runtime: str, line: str) -> None:
    command = line.split()
    recorder = [str(build / "bin/cu-record"), "--output", "capture", "--"]
    rounds = [timed(folder, runtime, command) + timed(folder, runtime, recorder + command) for _ in range(ROUNDS)]
    tests = FILES * TESTS[runtime]
    lines = (folder / "capture").read_text().splitlines(keepends=True)
    assert sum('"cuState":' in line for line in lines) == 3 * tests
    programs = sum(len(line) for line in lines if is_program(line))
    others = sum(map(len, lines)) - programs
    timed(folder, runtime, [recorder[0], "--no-state", *recorder[1:], *command])
    stateless = (folder / "capture").stat().st_size
    bare, bare_busy, ours, our_busy = (statistics.median(column) for column in zip(*rounds))
    print(f"{runtime:<9} {Path(command[0]).name:<7} {tests:3} tests   bare {bare:5.2f} s   recorded {ours:5.2f} s   "
          f"ratio {ours / bare:.2f}   in processor time {our_busy / bare_busy:.2f}\n"
          f"{'':<17} capture without state {stateless / 1000:.0f} kB   with state {others / 1000:.0f} kB   "
          f"ratio {others / stateless:.2f}   and its programs {programs / 1000:.0f} kB", flush=True)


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
