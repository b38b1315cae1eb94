"""Times the gate on suites of 10,000 and 100,000 tests, beside the same transactions with no test names."""
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAM = "GYVb4hWw8D22pkScWSZZB1QjT7jmuFkPCR1a9DCe1GjY"
TOKEN = "TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA"
INSTRUCTIONS = 40


def transaction(number: int, more: int, named: bool) -> str:
    units = 9_000 + 37 * (number % 4_000) + more
    logs = [f"Program {PROGRAM} invoke [1]", f"Program log: Instruction: I{number % INSTRUCTIONS}",
            f"Program {TOKEN} invoke [2]", f"Program {TOKEN} consumed 3000 of 197000 compute units",
            f"Program {TOKEN} success", f"Program {PROGRAM} consumed {units} of 200000 compute units",
            f"Program {PROGRAM} success"]
    name = {"cuTest": f"tests/suite.ts > case {number}"} if named else {}
    return json.dumps({**name, "meta": {"err": None, "logMessages": logs}}) + "\n"


def measure(folder: Path, command: list[str]) -> tuple[float, float]:
    """Seconds and peak megabytes. A child of Python would count Python's memory, so GNU time starts it."""
    start = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "-f", "%M", *command, "--quiet"], cwd=folder, check=True,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    return time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024


def gate(folder: Path, program: str, tests: int, named: bool) -> list[tuple[float, float]]:
    for name, more in (("main", 0), ("branch", 6)):
        (folder / name).write_text("".join(transaction(number, more, named) for number in range(tests)))
    (folder / "baseline").unlink(missing_ok=True)
    return [measure(folder, [program, "baseline", "save", "main", "--baseline", "baseline"]),
            measure(folder, [program, "compare", "branch", "--baseline", "baseline"])]


def main() -> None:
    program = os.path.abspath(f"{sys.argv[1]}/bin/cu-ci")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for tests in (10_000, 100_000):
            bare = gate(folder, program, tests, named=False)
            named = gate(folder, program, tests, named=True)
            size = (folder / "baseline").stat().st_size / 1e6
            for step, (seconds, peak), (bare_seconds, bare_peak) in zip(("save", "compare"), named, bare):
                print(f"{step:<8}{tests:>7} tests  {seconds:.2f} s, {seconds / bare_seconds:.1f}x the time without"
                      f" names   {peak:.0f} MB, beside {bare_peak:.0f} MB   baseline {size:.1f} MB")


if __name__ == "__main__":
    main()
