"""`make bench`: the pipeline beside mawk, grep, jq, zcat and cat, as ratios within one run."""
import base64
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 7
TRANSACTIONS = 1_800
BLOCKS = 60
ALPHABET = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
VOTE = "Vote111111111111111111111111111111111111111"
BUDGET = "ComputeBudget111111111111111111111111111111"
TOKEN = "TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA"
LOGGER = "[2026-05-01T10:00:00.123456789Z DEBUG solana_runtime::message_processor::stable_log] "
COLOURED = "\x1b[0m\x1b[38;5;8m[\x1b[0m" + LOGGER[1:].replace("DEBUG", "\x1b[0m\x1b[34mDEBUG\x1b[0m")
OTHER = "[2026-05-01T10:00:00.123456789Z INFO  solana_metrics::metrics] datapoint: bank slot=9i " + "n=1i " * 20
ONE_CORE = f"taskset -c {min(os.sched_getaffinity(0))}"
MAWK = "mawk '/ consumed / { sum[$5] += $7 } END { for (id in sum) print id, sum[id] }'"
RUN = "cu-ci run --format json"
FILTERS = ["cu-parse", "cu-tree", "cu-scope", "cu-budget", "cu-baseline", "cu-diagnose", "cu-render"]


def call(program: str, name: str, units: int, left: int, depth: int, inner: list[str]) -> list[str]:
    return [f"Program {program} invoke [{depth}]", f"Program log: Instruction: {name}", *inner,
            f"Program {program} consumed {units} of {left} compute units", f"Program {program} success"]


def transaction(chance: random.Random, programs: list[str]) -> tuple[list[str], int]:
    """Its lines and cost, in about a mainnet block's mix: 58% votes, and 2.2 CPIs for each other one."""
    if chance.random() < 0.58:
        return [f"Program {VOTE} invoke [1]", f"Program {VOTE} success"], 2_100
    left, calls = chance.randrange(200, 1_400) * 1_000 - 300, chance.choice([0, 0, 1, 2, 8])
    inner = [line for n in range(calls) for line in call(TOKEN, "Transfer", 4_645, left - 6_000 * (n + 1), 2, [])]
    inner.append(f"Program data: {base64.b64encode(chance.randbytes(90)).decode()}")
    units = 6_000 * calls + chance.randrange(1_000, 1_400)
    budget = [f"Program {BUDGET} invoke [1]", f"Program {BUDGET} success"] * 2
    return budget + call(chance.choice(programs), chance.choice(["Swap", "Open"]), units, left, 1, inner), units + 300


def wire(chance: random.Random) -> list[str]:
    data = b"\1" + chance.randbytes(64) + b"\1\0\1\x0c" + chance.randbytes(13 * 32) + b"\1\x0b\0\x40" + bytes(64)
    return [base64.b64encode(data).decode(), "base64"]


def in_block(chance: random.Random, lines: list[str], units: int) -> dict[str, object]:
    balances = [chance.randrange(10**10) for _ in range(12)]
    tokens = [{"accountIndex": n, "mint": TOKEN, "owner": TOKEN, "uiTokenAmount": {"amount": "5", "decimals": 6}}
              for n in range(len(lines) // 3)]
    return {"meta": {"computeUnitsConsumed": units, "err": None, "fee": 5_000, "logMessages": lines,
                     "preBalances": balances, "postBalances": balances, "preTokenBalances": tokens,
                     "postTokenBalances": tokens}, "transaction": wire(chance)}


def write_suites(chance: random.Random, sent: list[tuple[list[str], int]]) -> None:
    """The same tests, of ten transactions each, as cu-record and as nextest write them."""
    with open("recorded.ndjson", "w") as recorded, open("nextest.log", "w") as nextest:
        for number in range(len(sent) // 10):
            test = sent[10 * number:10 * number + 10]
            for lines, units in test:
                meta = {"err": None, "logMessages": lines, "computeUnitsConsumed": units}
                print(json.dumps({"cuTest": f"swap.ts > case {number}", "transaction": wire(chance), "meta": meta},
                                 separators=(",", ":")), file=recorded)
            nextest.write(f"        PASS [   0.012s] vault::swap case_{number}\n  stdout ───\n\n    running 1 test\n"
                          f"    test case_{number} ... ok\n\n    test result: ok. 1 passed\n\n  stderr ───\n")
            nextest.writelines(f"    {LOGGER}{line}\n" for lines, _ in test for line in lines)


def generate() -> int:
    """Writes the inputs, and returns what dense.log cost in all."""
    chance = random.Random(1)
    programs = ["".join(chance.choices(ALPHABET, k=44)) for _ in range(65)]
    sent = [transaction(chance, programs) for _ in range(TRANSACTIONS * BLOCKS)]
    lines = [f"{LOGGER}{line}\n" for logs, _ in sent for line in logs]
    Path("dense.log").write_text("".join(lines))
    Path("sparse.log").write_text("".join(line + f"{OTHER}\n" * 19 for line in lines[:len(lines) // 20]))
    Path("small.log").write_text("".join(f"{line}\n" for line in call(programs[0], "Swap", 900, 200_000, 1, [])))
    with open("blocks.json", "w") as file:
        for start in range(0, 10 * TRANSACTIONS, TRANSACTIONS):
            block = [in_block(chance, *each) for each in sent[start:start + TRANSACTIONS]]
            print(json.dumps({"result": {"transactions": block}}, separators=(",", ":")), file=file)
    Path("coloured.log").write_text("".join(line.replace(LOGGER, COLOURED) for line in lines[:len(lines) // 5]))
    write_suites(chance, [each for each in sent[:10 * TRANSACTIONS] if len(each[0]) > 2])
    for count in (2_000, 20_000):
        named = (call(programs[0], f"N{number}", 900, 200_000, 1, []) for number in range(count))
        Path(f"{count}.log").write_text("".join(f"{line}\n" for logs in named for line in logs))
    for number in range(9):
        os.link("dense.log", f"dense-{number}.log")
    run("gzip -1 < dense.log > dense.log.gz")
    return sum(units for _, units in sent)


def run(command: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["bash", "-o", "pipefail", "-c", command], capture_output=True, check=True)


def race(work: str, ours: str, peer: str, peer_name: str, total: int | None = None) -> None:
    best = [float("inf")] * 2
    for _ in range(ROUNDS):
        for side, command in enumerate((ours, peer)):
            start = time.perf_counter()
            output = run(command).stdout
            best[side] = min(best[side], time.perf_counter() - start)
            if side == 0 and total is not None and json.loads(output)["summary"]["input"]["transactions_cu"] != total:
                sys.exit(f"{work}: the answer is wrong")
    print(f"{work:<34}{best[1] / best[0]:6.2f} x {peer_name:<24}{best[0]:7.3f} s {best[1]:7.3f} s", flush=True)


def peak_memory(copies: int) -> float:
    feed = "cat" + " dense.log" * copies
    measured = [f"/usr/bin/time -f 'peak %M' {program}" for program in [*FILTERS, f"{RUN} -"]]
    errors = run(f"{feed} | {' | '.join(measured[:-1])}; {feed} | {measured[-1]}").stderr
    return max(int(kilobytes) for kilobytes in re.findall(rb"peak (\d+)", errors)) / 1024


def main() -> None:
    total = generate()
    piped = " | ".join(FILTERS).replace("cu-parse", "cu-parse dense.log") + " --format json"
    summed = "jq '[.result.transactions[].meta.computeUnitsConsumed] | add'"
    print(f"{'work':<34}{'speed':>6}   {'of':<24}{'ours':>9}{'theirs':>10}")
    race("dense log, one core", f"{ONE_CORE} {RUN} dense.log", f"{ONE_CORE} {MAWK} dense.log", "mawk", total)
    for name in ("dense", "sparse"):
        race(f"{name} log, one core", f"{ONE_CORE} {RUN} {name}.log", f"{ONE_CORE} grep -c ' consumed ' {name}.log",
             "grep -c")
    for name in ("coloured", "nextest"):
        race(f"{name} log, one core", f"{ONE_CORE} {RUN} {name}.log", f"{ONE_CORE} {MAWK} {name}.log", "mawk")
    race("a recording, one core", f"{ONE_CORE} {RUN} recorded.ndjson",
         f"{ONE_CORE} jq -n '[inputs.meta.computeUnitsConsumed] | add' recorded.ndjson", "jq")
    race("seven processes", piped, f"{MAWK} dense.log", "mawk", total)
    race("getBlock JSON, one core", f"{ONE_CORE} {RUN} blocks.json", f"{ONE_CORE} {summed} blocks.json", "jq")
    race("gzip", f"{RUN} dense.log.gz", "zcat dense.log.gz > /dev/null", "zcat", total)
    repeated = "for _ in {1..200}; do %s small.log; done"
    race("a small log, 200 times", repeated % "cu-ci run", repeated % "cat", "cat")
    race("two jobs", f"{RUN} --jobs 2 dense.log", f"{RUN} dense.log", "one job", total)
    tenfold = "dense.log dense-?.log"
    race("two jobs, ten times the input", f"{RUN} --jobs 2 {tenfold}", f"{RUN} {tenfold}", "one job", 10 * total)
    race("ten times the input", f"{RUN} {tenfold}", f"{RUN} dense.log", "the input once", 10 * total)
    race("20,000 scenarios", f"{RUN} 20000.log", f"{RUN} 2000.log", "2,000 scenarios")
    print(f"peak memory of any program: {peak_memory(1):.1f} MB, and {peak_memory(10):.1f} MB at ten times the input")


if __name__ == "__main__":
    os.environ["PATH"] = f"{Path(sys.argv[1]).resolve()}/bin:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
