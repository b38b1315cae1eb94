"""`make bench-binary`: the speed and memory of cu-elf and cu-trace against their yardsticks."""
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pool
import sbf
from harness import read, sh, write
from traces import HEAP, PROGRAM, SCRIPT, limit, own_units, run, script, wire


def measure(command):
    """The least seconds of five runs, and the peak memory in MB."""
    seconds = []
    for _ in range(5):
        start = time.perf_counter()
        subprocess.run(["/usr/bin/time", "-f", "%M", "-o", "peak", *command], stdout=subprocess.DEVNULL,
                       check=True)
        seconds.append(time.perf_counter() - start)
    return min(seconds), int(read("peak")) / 1000


def compare(what, ours, yardstick, most_ratio, most_memory=float("inf"), yardstick_name=None):
    (seconds, memory), (allowed, _) = measure(ours), measure(yardstick)
    holds = seconds <= most_ratio * allowed and memory < most_memory
    print(f"{'ok  ' if holds else 'FAIL'} {ours[0]} on {what}: {seconds:.3f} s and {memory:.1f} MB; "
          f"{seconds / allowed:.2f} of {yardstick_name or yardstick[0]}'s {allowed:.3f} s, "
          f"where the limit is {most_ratio}")
    return holds


def large_program():
    body = " ".join(f"sol_log_(text + {i}, n + {i});" for i in range(25))
    functions = "".join(f"__attribute__((noinline)) void f{i}(long n)"
                        f"{{ {body} {f'f{i - 1}(n + 1);' * (i > 0)} }}\n"
                        for i in range(1260))
    write("large.c", f"void sol_log_(const char *, long); static const char text[32] = {{1}};\n{functions}"
                     "long entrypoint(long n) { f1259(n); return 0; }")
    sbf.build_c("large.c", "large.so", flags="-g0")
    size = Path("large.so").stat().st_size
    return compare(f"{size:,} bytes", ["cu-elf", "large.so"], ["llvm-objdump", "-d", "large.so"], 1)


def long_trace():
    """A loop that loads and stores all over the heap until the transaction's CU are gone."""
    spins = script(*[("spin", 4000, HEAP, 8)] * 60)
    run(".", {PROGRAM: sbf.build_c(SCRIPT, "script.so")},
        {"long": wire([limit(1400000), (PROGRAM, [], spins)])})
    (profile,) = sh("cu-trace --elf script.so --log long/run.txt long").records("profile")
    assert [(PROGRAM, profile["total_units"])] == own_units("long/run.txt")
    return compare(f"{profile['steps']:,} steps", ["cu-trace", "--elf", "script.so", "long"],
                   ["sha256sum", *Path("long").iterdir()], 3, 32)


def profiled_suite():
    """200 transactions of about 6,000 steps each, no two of them alike."""
    Path("pool").mkdir()
    os.chdir("pool")
    pool.C.create()
    loop = "for (volatile u64 i = 0; i < amount % 4096; i++) {}"
    write("fees.h", read("fees.h").replace("BASIS_POINTS;", f"BASIS_POINTS; {loop}"))
    pool.C.build()
    more = "for (let n = 900n; n < 1100n; n++) test(`deposit ${n}`, () => send([DEPOSIT, 4096n * 10n ** 6n + n]));"
    write("pool.test.cjs", read("pool.test.cjs") + more)
    profiled = ["cu-ci", "test", "--profile", "--quiet", "--", "sh", "-c", f"{pool.SUITE} >/dev/null"]
    traced = ["sh", "-c", f"SBF_TRACE_DIR=traces {pool.SUITE} && rm -r traces"]
    return compare("a suite of 202 tests", profiled, traced, 1.3, yardstick_name="the traced suite")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(not all([large_program(), long_trace(), profiled_suite()]))
