"""Measures replay, luck and the cost of state, each beside the run that it stands in for: `make bench-replay`."""
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
ROUNDS = 3
# Each test starts its own runtime, as most real suites do.
TESTS = 900
MORE_TESTS = "for (let n = 0; n < Number(process.env.TESTS); n++) test(`sale ${n}`, SELL, 1000 * (n % 40));\n"
SUITE = "node_modules/.bin/mocha --exit --timeout 60000 till.test.cjs"


class Use(NamedTuple):
    seconds: float
    megabytes: float


def measure(line: str, rounds: int = ROUNDS) -> Use:
    """The median time, and the most memory of any one process."""
    uses = []
    for _ in range(rounds):
        subprocess.run(["/usr/bin/time", "-o", "use", "-f", "%e %M", "sh", "-c", line], capture_output=True,
                       timeout=900, check=True)
        seconds, kilobytes = Path("use").read_text().split()
        uses.append(Use(float(seconds), int(kilobytes) / 1024))
    return Use(statistics.median(use.seconds for use in uses), max(use.megabytes for use in uses))


def lay_project() -> None:
    for path in ("suites/node/runtimes.cjs", "programs/till.c", "programs/till.test.cjs"):
        shutil.copy(ROOT / "fixtures" / path, ".")
    Path("node_modules").symlink_to(ROOT / "fixtures/suites/node/node_modules")
    with open("till.test.cjs", "a") as suite:
        suite.write(MORE_TESTS)
    for name, flag in (("till", ""), ("slower", "-DSLOWER")):
        subprocess.run(f"clang -target bpfel -mcpu=v2 -O2 -ffreestanding {flag} -c till.c && "
                       f"{sys.executable} {ROOT}/tools/sbf/link.py till.o {name}.so 0", shell=True, check=True)


def size(path: str) -> int:
    return Path(path).stat().st_size


def main(build: Path) -> None:
    os.environ.update(PATH=f"{build}/bin:{os.environ['PATH']}", RUNTIME="litesvm", ELF="till.so", CHARGED=os.devnull,
                      TESTS=str(TESTS))
    lay_project()
    bare = measure(SUITE, 1).seconds
    recorded = measure(f"cu-record --output state -- {SUITE}", 1).seconds
    measure(f"cu-record --no-state --output plain -- {SUITE}", 1)
    print(f"the suite: {bare:.1f} s bare, and {recorded / bare:.2f} times that recorded")
    growth = (size("state") - size("till.so")) / size("plain")
    print(f"a capture with state: {growth:.1f} times the size, besides its program")
    gates = [measure(f"for n in 1 2 3 4 5 6 7 8 9 10; do cu-ci run {path}; done").seconds
             for path in ("state", "plain")]
    print(f"gating it: {gates[0] / gates[1]:.2f} times as long")
    replay = "cu-ci replay {} --program slower.so --max-regression-pct 1000"
    once = measure(replay.format("state"))
    print(f"cu-ci replay, both sides: {once.seconds:.2f} s, {once.seconds / bare:.2f} of the suite")
    luck = measure("cu-ci baseline save state").seconds
    print(f"a baseline with luck: {luck:.2f} s, {luck / bare:.2f} of the suite")
    with open("more", "w") as more:
        for seed in range(10):
            # A process of its own each time, since LiteSVM does not give an instance's memory back.
            subprocess.run(f"cu-record --seed {seed} -- {SUITE}", shell=True, stdout=more, stderr=subprocess.DEVNULL,
                           check=True, env={**os.environ, "TITLE": f" {seed}"})
    memory = [measure(f"cu-replay --program slower.so --output /dev/null {path}", 1).megabytes
              for path in ("state", "more")]
    print(f"cu-replay's memory: {memory[0]:.0f} MB, and {memory[1]:.0f} MB at ten times the size")


if __name__ == "__main__":
    BUILD = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(BUILD)
