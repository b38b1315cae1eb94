"""The filters as filters, and seeded properties of the whole."""
import gzip
import json
import random

import pytest
from calls import (LABELS, LOGGER, VAULT, Call, deposit, frames, log, project, random_transactions, record, reply,
                   save_then, text, transaction)
from harness import STAGES, report, sh, transactions, validate, write

pytestmark = pytest.mark.usefixtures("both_builds")
FORMATS = ["table", "json", "markdown", "junit", "csv", "tree", "html", "folded", "flamegraph", "limits"]


def random_capture(seed, count=40):
    chance = random.Random(seed)
    forms = [lambda lines: record(lines, chance.getrandbits(60)), reply, lambda lines: text(lines, LOGGER)]
    return "".join(chance.choice(forms)(transaction(*calls, limit=900_000))
                   for calls in random_transactions(seed, count))


@pytest.mark.parametrize("seed", range(4))
def test_own_units_add_up(seed):
    sent = random_transactions(seed, 60)
    write("a.log", "".join(record(transaction(*calls, limit=900_000), n) for n, calls in enumerate(sent)))
    for calls, found in zip(sent, transactions("a.log"), strict=True):
        assert found["total_cu"] == sum(call.cost for call in calls)
        assert sum(frame["self_units"] for frame in frames(found["instructions"])) == found["total_cu"]
        for frame in frames(found["instructions"]):
            assert frame["units_consumed"] == sum(inner["self_units"] for inner in frames([frame]))


@pytest.mark.parametrize("seed", range(2))
def test_the_pipe_equals_cu_ci(seed):
    write("cu-profiler.yaml", LABELS + "defaults: {budget: 9000, warn_at_budget_pct: 50}\n")
    write("a.log", random_capture(seed))
    sh("cu-ci baseline save a.log $FIXTURES/runtime/4[3-9]*")
    write("a.log", random_capture(seed + 100))
    sh(f"cu-parse a.log $FIXTURES/runtime $FIXTURES/rpc $FIXTURES/captures | {STAGES} > records")
    for form in FORMATS:
        whole = sh(f"cu-ci run a.log $FIXTURES/runtime $FIXTURES/rpc $FIXTURES/captures --format {form}", 3)
        assert sh(f"cu-render records --format {form}", 3).out == whole.out, form


@pytest.mark.parametrize("seed", range(3))
def test_shards_merge_to_the_whole(seed):
    chance = random.Random(seed)
    project("defaults: {budget: 9000}\nscenario: {quiet: {match: {log: amount}}}\n")
    for n in range(3):
        wide = [Call("Wide", chance.randrange(10**chance.randint(1, 6))) for _ in range(900)]
        write(f"{n}.log", random_capture(10 * seed + n) + log(*wide) + log(deposit())[:-99 * n or None])
    shard = "cu-parse %s | cu-tree | cu-scope | cu-budget"
    whole = sh(shard % "0.log 1.log 2.log")
    merged = sh(f"({shard % '2.log'}; ({shard % '0.log'}; {shard % '1.log'}) | cu-budget) | cu-budget")
    assert merged.records("scenario") == whole.records("scenario")
    assert any(scenario["state"].get("dropped_bits") for scenario in whole.records("scenario"))


@pytest.mark.parametrize("name", ["a.log", "a.log.gz"])
def test_jobs_give_the_same_bytes(name):
    content = (random_capture(1, 400) + reply(deposit().lines(), data="x" * 700_000) + "\n" * 9_000).encode() * 3
    write(name, gzip.compress(content, 1) if name.endswith("gz") else content)
    outputs = {sh(f"cu-parse {name} {jobs} | cksum").out for jobs in ("", "--jobs 1", "--jobs 2", "--jobs 5")}
    assert len(outputs) == 1 and len(content) > 8 * 256 * 1024


def test_every_record_and_file_fits_its_schema():
    project("scenario: {vault::Deposit: {budget: 5, metadata: {a: [1]}}, gone: {}}\nrules: {id: r, when: 'true'}\n")
    sh("cu-ci baseline save a.log", 3)
    write("a.log", log(deposit(20_000)))
    stages = f"cu-parse --provenance a=b a.log $FIXTURES/r[up]*/*[1359]_* $FIXTURES/captures | {STAGES}".split(" | ")
    seen = set()
    for last in (1, 3, 6):
        written = sh(" | ".join(stages[:last])).records()
        for found in {json.dumps(r)[:400 if last > 1 else 24]: r for r in written}.values():
            validate(found["type"], found)
            seen.add(found["type"])
    assert {"invoke", "close", "cut", "provenance", "transaction", "run", "scenario", "totals", "end"} <= seen
    validate("report", report("run a.log --raw-logs --history h.ndjson", 3).json())
    validate("limits", sh("cu-ci run a.log --format limits", 3).json())
    validate("baseline", sh("cat .cu/baseline.json").json())
    validate("history", sh("cat h.ndjson").json())


def test_jq_may_sit_between_any_stages():
    project()
    save_then(deposit(20_000))
    shuffle = " | jq -cS '(.. | objects | select(has(\"depth\") or has(\"type\"))) += {mine: [1]}, {type: \"x\"}' | "
    piped = f"cu-parse a.log{shuffle}{STAGES.replace(' | ', shuffle)}{shuffle}cu-render"
    assert sh(piped, 1).out == sh("cu-ci run a.log", 1).out
    kept = sh(f"cu-parse $FIXTURES/runtime/48* | cu-tree{shuffle}cu-scope").records("transaction")[0]
    assert kept["scopes"] and kept["mine"] == kept["instructions"][0]["mine"] == [1]


def test_streams_need_no_begin_or_end():
    project()
    assert "16,000" in sh("cu-parse a.log | cu-tree | grep transaction | cu-budget | cu-render").out


@pytest.mark.parametrize("command, code, part", [
    ("cu-parse a.log | cu-tree | sed '$d' | cu-budget | cu-render", 5, "`end`"),
    ("cu-parse a.log | cu-tree | head -c 300 | cu-scope | cu-budget | cu-render", 5, "standard input:2"),
    ("cu-parse a.log | cu-tree | jq . | cu-budget", 5, "-c"),
    ("cu-parse a.log | cu-tree | sed 's/16000/\"x\"/' | cu-budget", 5, "total_cu"),
    ("cu-parse a.log | sed 's/version\":1/version\":2/' | cu-tree", 5, "upgrade"),
    ("cu-tree a.log", 5, "cu-parse"), ("true | cu-render", 5, "no record"),
    ("cu-parse a.log absent | cu-tree | cu-budget | cu-render", 2, "absent"),
    ("cu-parse a.log | cu-scope", 2, "cu-tree"), ("cu-parse a.log | cu-tree | cu-diagnose", 2, "cu-budget"),
    ("cu-parse a.log | cu-tree | cu-render --format junit", 2, "cu-budget"),
    ("cu-parse a.log | cu-tree --budget 5 | cu-budget | cu-render", 2, "flag of cu-budget"),
    ("cu-ci run a.log --budgte 5", 2, "--budget"), ("cu-ci run a.log --budget", 2, "needs a value"),
    ("cu-ci run a.log --format pdf", 2, "junit"), ("cu-ci run --quiet -v a.log", 2, "--quiet"),
    ("cu-ci baseline a.log", 2, "baseline save"), ("cu-ci rnu a.log", 2, "`run`"), ("cu-ci", 2, "no input")])
def test_errors_name_their_cause(command, code, part):
    project()
    result = sh(command, code)
    assert part in result.err and "PASS" not in result.out


@pytest.mark.parametrize("config, missing", [("defaults: {max_regression_pct: 1}", "cu-baseline"),
                                             ("defaults: {fail_on_low_confidence: true}", "cu-diagnose"),
                                             ("rules: {id: r, when: 'true'}", "cu-diagnose")])
def test_a_gate_needs_its_stage(config, missing):
    project(config)
    assert missing in sh("cu-parse a.log | cu-tree | cu-budget | cu-render", 2).err


def test_file_names_that_are_not_utf8():
    write(b"caf\xe9.log".decode(errors="surrogateescape"), log(deposit()))
    assert list(report("run caf*.log --by file").scenarios()) == ["caf\ufffd"]
    assert f"{VAULT}::Deposit" in sh("cu-ci run caf*.log --format csv").out


def test_memory_does_not_grow_with_traced_calls():
    profile = {"type": "profile", "id": "p", "program_id": VAULT, "total_units": 10}
    traced = {"program_id": VAULT, "status": "success", "units_consumed": 10, "annotation": {"profile": "p"}}
    sent = {"type": "transaction", "source": {"file": "a", "line": 1}, "status": "success",
            "instructions": [{**traced, "children": [traced] * 32}]}

    def peak(count):
        write("records", "".join(json.dumps(each) + "\n" for each in [profile] + [sent] * count))
        result = sh("/usr/bin/time -f 'peak %M' cu-budget records", ASAN_OPTIONS="quarantine_size_mb=0")
        assert [used["calls"] for used in result.records("profile")] == [33 * count]
        return int(result.err.split("peak ")[1])
    assert peak(2000) < peak(100) + 1024
