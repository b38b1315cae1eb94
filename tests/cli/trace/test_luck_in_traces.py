"""`cu-trace --queue`: each call's searches and luck, held to bumps that are derived here."""
import json
import shutil
import struct
from pathlib import Path

import pytest
import sbf
from addresses import address_bytes
from harness import FIXTURES, read, sh, write
from traces import BUNDLED, PAYER, PROGRAM, SYSTEM, derive, named, own_units, run, wire

WAYS = ["find", "find_and_drop", "hash", "hash_by_calls", "hash_first_apart", "create_each", "stored", "nothing"]
SEEDS = [struct.pack("<Q", number) for number in range(12)]
REJECTED = [255 - derive(PROGRAM, seed)[1] for seed in SEEDS]
MINTS = [named(f"mint {number}") for number in range(5)]


def call(way, number):
    return PROGRAM, [], bytes([WAYS.index(way), 255 - REJECTED[number]]) + SEEDS[number]


def holder(mint):
    return derive(BUNDLED["ata"], address_bytes(PAYER), address_bytes(BUNDLED["token"]), address_bytes(mint))


def create_holder(mint):
    token = BUNDLED["token"]
    return wire([(SYSTEM, [PAYER, mint], struct.pack("<IQQ", 0, 10 ** 7, 82) + address_bytes(token)),
                 (token, [mint], bytes([20, 6]) + address_bytes(PAYER) + b"\0"),
                 (BUNDLED["ata"], [PAYER, holder(mint)[0], PAYER, mint, SYSTEM, token], b"")], [mint])


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("searches")
    transactions = {f"{way}-{number}": wire([call(way, number)]) for way in WAYS for number in range(len(SEEDS))}
    transactions["several"] = wire([call("find_and_drop", number) for number in range(6)])
    transactions |= {mint: create_holder(mint) for mint in MINTS}
    run(folder, {PROGRAM: sbf.build_c(FIXTURES / "programs/searches.c", folder / "searches.so")},
        {f"ready/{name}": each for name, each in transactions.items()})
    return folder


def filtered(world, names, flags="", opening=""):
    for name in names:
        shutil.copytree(world / "ready" / name, Path("queue/ready") / name)
    capture = opening + "".join(json.dumps(
        {"cuTest": name, "cuTraces": name, "logs": read(world / "ready" / name / "run.txt").splitlines()},
        separators=(",", ":")) + "\n" for name in names)
    return [json.loads(line) for line in sh(f"cu-trace --queue queue {flags}", stdin=capture.encode()).out.splitlines()]


def calls(world, names, flags=""):
    return [line["cuCalls"] for line in filtered(world, names, flags) if "cuTest" in line]


@pytest.mark.parametrize("at_hand", [True, False], ids=["with_the_file", "without"])
@pytest.mark.parametrize("way", WAYS[:-2])
def test_own_cost_less_luck_is_the_cost_with_no_rejected_bump(world, way, at_hand):
    assert {0, 1, 2} <= set(REJECTED)
    names = [f"{way}-{number}" for number in range(len(SEEDS))]
    found = [only for (only,) in calls(world, names, f"--elf {world}/searches.so" if at_hand else "")]
    costs = [own_units(world / "ready" / name / "run.txt")[0][1] for name in names]
    lucky = costs[REJECTED.index(0)]
    second_search = (255 - derive(PROGRAM, address_bytes(PROGRAM)[:8])[1]) * 1500 if way == "find_and_drop" else 0
    assert [cost - each["luck"] for cost, each in zip(costs, found)] == [lucky - second_search] * len(SEEDS)
    assert all(("profile" in each) == at_hand for each in found)
    one_try = costs[REJECTED.index(2)] - costs[REJECTED.index(1)]
    for rejected, each in zip(REJECTED, found):
        if way == "create_each" and not rejected:
            assert "searches" not in each
            continue
        (searches,) = each["searches"]
        assert searches["count"] == 1 + (way == "find_and_drop")
        # Until a loop has gone round, its steps are an estimate.
        assert abs(searches["try_cu"] - one_try) <= (0 if rejected > 1 else 0.1 * one_try)


def test_a_stored_bump_is_no_search(world):
    names = [f"{way}-{number}" for way in WAYS[-2:] for number in range(len(SEEDS))]
    assert calls(world, names, f"--luck-only --elf {world}/searches.so") == [[{"luck": 0}]] * len(names)


def test_calls_that_leave_one_trace_each_have_their_own_luck(world):
    assert len(list((world / "ready/several").glob("*.regs"))) == 1
    (found,) = calls(world, ["several"])
    assert [each["luck"] - found[0]["luck"] for each in found] == [1500 * (n - REJECTED[0]) for n in REJECTED[:6]]


def test_two_calls_of_one_cost_that_ran_other_code_have_luck_and_no_profile():
    write("two.c", """unsigned long entrypoint(const char *input) {
        int rounds = input[16], others = 10 - rounds;
        for (volatile int i = 0; i < rounds; i++) {}
        for (volatile int i = 0; i < others; i++) {}
        return 0; }""")
    run("world", {PROGRAM: sbf.build_c("two.c", "two.so", 3)},
        {"ready/both": wire([(PROGRAM, [], bytes([rounds])) for rounds in (2, 7)])})
    assert len(set(own_units("world/ready/both/run.txt"))) == 1
    assert calls(Path("world"), ["both"], "--elf two.so") == [[{"luck": 0}] * 2]


def test_the_associated_token_program_has_luck_without_its_file(world):
    for mint, found in zip(MINTS, calls(world, MINTS)):
        assert len(found) == read(world / "ready" / mint / "run.txt").count(" invoke [")
        assert found[2] == {"luck": (255 - holder(mint)[1]) * 1500, "searches": [{"count": 1, "try_cu": 1500}]}
        assert found[:2] + found[3:] == [{"luck": 0}] * (len(found) - 1)


def test_a_profile_comes_once_before_its_calls_and_other_lines_pass(world):
    opening = [{"cuProvenance": {"runtime": "bankrun 0.4.0", "replayed_on": "litesvm 1.6.0"}}, {"cuTraces2": "x"}]
    lines = filtered(world, ["nothing-0", "nothing-1"], f"--elf {world}/searches.so",
                     "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in opening))
    profile = lines[2]["cuProfile"]
    assert lines[:2] == opening and profile["priced_on"] == "litesvm 1.6.0"
    assert [list(line) for line in lines[3:]] == [["cuTest", "cuCalls", "logs"]] * 2
    assert [line["cuCalls"] for line in lines[3:]] == [[{"profile": profile["id"], "luck": 0}]] * 2
    assert not list(Path("queue/ready").iterdir())

    # Another runtime charged the calls more, and they keep their profile.
    total = profile["total_units"]
    capture = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
    Path("a.ndjson").write_text(capture.replace(f"consumed {total} of", f"consumed {total + 54} of"))
    text = " ".join(sh(f"cu-ci explain {PROGRAM} a.ndjson").out.split())
    assert f"{total} CU of its own" in text and "replayed on litesvm 1.6.0" in text
    stacks = dict(line.rsplit(" ", 1) for line in sh("cu-ci run a.ndjson --format folded").out.splitlines())
    assert sorted(map(int, stacks.values())) == sorted([54, total])
