"""Times cu-bench against a bare LiteSVM script that sends the same transactions: `make bench-executor`."""
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ROUNDS = 21
PLAN = '[programs.demo]\n[[instruction]]\nscenario = "work"\nprogram_id = "demo"\ndata = "0564"\n'


def timed(folder: Path, *command: str | Path) -> tuple[float, str]:
    start = time.perf_counter()
    output = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout
    return time.perf_counter() - start, output


def compare(folder: Path, build: Path, setting: str) -> None:
    (folder / "bench.toml").write_text(PLAN + setting)
    ours, bare = [], []
    for _ in range(ROUNDS):
        seconds, capture = timed(folder, build / "bin/cu-bench", "--program", "demo.so")
        ours.append(seconds)
        (folder / "capture").write_text(capture)
        seconds, total = timed(folder, "node", ROOT / "tests/speed/bare-litesvm.js", "demo.so", "capture")
        bare.append(seconds)
        assert int(total) == sum(json.loads(line)["unitsConsumed"] for line in capture.splitlines()[1:])
    a, b = statistics.median(ours), statistics.median(bare)
    print(f"{setting:<14} cu-bench {a * 1000:4.0f} ms   bare script {b * 1000:4.0f} ms   ratio {a / b:.2f}")


def main(build: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        timed(folder, "clang", "-target", "bpfel", "-mcpu=v2", "-O2", "-ffreestanding", "-fno-jump-tables",
              "-c", ROOT / "fixtures/sbf/demo.c")
        timed(folder, sys.executable, ROOT / "tools/sbf/link.py", "demo.o", "demo.so")
        print(f"Medians of {ROUNDS} alternating runs, start-up included.")
        for setting in ("samples = 100", "seeds = 100"):
            compare(folder, build, setting)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
