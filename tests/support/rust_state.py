"""Reads the state of a capture's transactions, and holds it to what the Rust suite's tests did."""
import base64
import json
import re
import zlib

from harness import FIXTURES, read, sh, transactions

CLOCK = "SysvarC1ock11111111111111111111111111111111"
# The test of each runtime that warps to slot 777, and ends with a call that returns its own data.
WARPS = {"litesvm": "pays_through_a_lookup_table", "mollusk": "calls_an_upgradeable_program",
         "program-test": "has_its_own_budget"}


def states(test):
    """Those of one test, with each list of accounts by address, and their data as bytes."""
    lines = [json.loads(line) for line in read("capture.ndjson").splitlines()]
    data = {line["cuData"]["id"]: line["cuData"]["zlib"] for line in lines if "cuData" in line}
    accounts = {line["cuAccount"]["id"]: line["cuAccount"] for line in lines if "cuAccount" in line}

    def opened(ids):
        return {account["address"]: {
            "lamports": int(account.get("lamports", 0)),
            "data": zlib.decompress(base64.b64decode(data[account["data"]])) if "data" in account else b"",
        } for account in map(accounts.get, ids)}

    found = (line["cuState"] for line in lines if line.get("cuTest", "").endswith(f" > {test}"))
    return [{**state, "before": opened(state["before"]), "after": opened(state.get("after", []))} for state in found]


def balances(state):
    """Before and after, for each account that changed."""
    return sorted((state["before"][address]["lamports"], left["lamports"]) for address, left in state["after"].items())


def check_state(runtime):
    """For a recording of all of that runtime's tests."""
    assert all('"cuState"' in line for line in read("capture.ndjson").splitlines() if line.startswith('{"cuTest"'))
    state = states(WARPS[runtime])[-1]
    assert int.from_bytes(state["before"][CLOCK]["data"][:8], "little") == 777
    assert base64.b64decode(state["return_data"]) == bytes([14, 1, 2])
    elf = (FIXTURES / "sbf/demo.v0.so").read_bytes()
    assert sum(account["data"].endswith(elf) for account in state["before"].values()) == 1
    creation = [state for state in states("little_work") if state["after"]][0]
    assert {"lamports": 10_000_000, "data": bytes(82)} in creation["after"].values()
    assert creation.get("no_fee", False) == (runtime == "mollusk")
    if runtime == "litesvm":
        assert balances(state) == [(5_000_000, 5_000_001), (10_000_000_000, 10_000_000_000 - 5_001)]
        codes = ([account["data"] for account in state["before"].values()] for state in states("replaces_its_program"))
        assert [any(b"Filler" in data for data in each) for each in codes] == [False, True]
    else:
        assert states("has_its_own_budget")[0]["compute_limit"] == 4_321
    if runtime == "mollusk":
        assert balances(states("moves_a_few_lamports")[0]) == [(0, 4), (9, 5)]


def check_replay():
    """A CPI has another price on another runtime, so only the costs of the tests that make none are compared."""
    assert re.search(r": (\d+) of \1 transactions are verified", sh("cu-replay capture.ndjson > again.ndjson").err)
    direct = re.compile("ways > (?!sends_from_threads)").search
    recorded, again = ([found["total_cu"] for found in transactions(file) if direct(found["test"])]
                       for file in ("capture.ndjson", "again.ndjson"))
    assert again == recorded != []
