"""`make bench-rust`: a LiteSVM suite under cu-record, beside the bare command."""
import time

from rust_suite import suite_in

ROUNDS = 5
TEST = "cargo test --locked -p on-litesvm"
MANY = f"{TEST} --test ways sends_many -- --ignored"
RECORD = "cu-record --output /dev/null --"


def test_time_and_memory():
    with suite_in() as suite:
        def seconds(command):
            start = time.perf_counter()
            suite.run(command, COUNT="300")
            return time.perf_counter() - start

        for name, command in (("the suite", TEST), ("300 transactions", MANY)):
            rounds = [(seconds(command), seconds(f"{RECORD} {command}")) for _ in range(ROUNDS)]
            bare, recorded = (min(times) for times in zip(*rounds))
            print(f"\nRust, {name}: {bare:.2f} s bare, {recorded:.2f} s recorded, {recorded / bare:.2f} times")
        for count in (100, 1_000):
            peak = suite.run(f'{RECORD} {MANY}', COUNT=str(count),
                             CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="/usr/bin/time -f peak=%M",
                             CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="/usr/bin/time -f peak=%M").err
            print(f"Rust, {count:,} transactions: the test process peaks at {peak.split('peak=')[1].split()[0]} KiB")
