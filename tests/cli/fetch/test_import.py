"""cu-ci import."""
import gzip
import json
from pathlib import Path

import pytest
from addresses import base58
from harness import FIXTURES, read, report, sh, transactions, write
from loopback import Reply, in_turn, serve
from surfpool import MEMO, Instruction, surfpool

HEAP = FIXTURES / "rpc/13_heap_256k.getTransaction.json"
UNKNOWN = base58(b"u" * 64)


def stored():
    return sorted(str(path) for path in Path(".cu").rglob("*") if path.is_file())


def test_the_reported_total_is_kept():
    write("cu-profiler.toml", '[scenario."heap/large"]\nbudget = 1000\n')
    assert ".cu/logs/heap/large.log" in sh(f"cu-ci import {HEAP} --name heap/large").err
    measurement = report("run").only()["measurement"]
    assert measurement["total_cu"] == json.loads(read(HEAP))["result"]["meta"]["computeUnitsConsumed"]
    assert measurement["total_basis"] == "reported"


def test_every_transaction_is_kept():
    paths = sorted(FIXTURES.glob("rpc/*.getTransaction.json"))
    results = [json.loads(read(path))["result"] for path in paths]
    write("in/many.json.gz", gzip.compress(json.dumps(results, indent=2).encode("utf-16")))
    sh("cu-ci import in/many.json.gz --logs-dir kept/")
    assert [(each["total_cu"], each["status"] == "success") for each in transactions("kept/many.log")] == [
        (each["meta"]["computeUnitsConsumed"], each["meta"]["err"] is None) for each in results]


def test_a_simulation_from_standard_input():
    text = read(FIXTURES / "rpc/15_token_ata_create.simulate.json")
    sh("cu-ci import - --name a", stdin=text.encode())
    (transaction,) = transactions(".cu/logs/a.log")
    assert transaction["total_cu"] == json.loads(text)["result"]["value"]["unitsConsumed"]


@pytest.mark.parametrize("text", ["", "error: could not compile\n", '{"jsonrpc": "2.0", "result": null}'])
def test_input_with_no_transaction_leaves_the_old_log(text):
    write(".cu/logs/a.log", "old")
    write("a.json", text)
    result = sh("cu-ci import a.json", 5)
    assert "a.json" in result.err and ".tmp" not in result.err
    assert (stored(), read(".cu/logs/a.log")) == ([".cu/logs/a.log"], "old")


def test_a_signature_from_a_real_node():
    with surfpool() as node:
        signature = node.send([Instruction(MEMO, b"hello")])
        charged = node.call("getTransaction", signature)["meta"]["computeUnitsConsumed"]
        sh(f"cu-ci import --signature {signature} --rpc {node.url}")
        assert "has no transaction" in sh(f"cu-ci import --signature {UNKNOWN} --rpc {node.url}", 3).err
    assert stored() == [f".cu/logs/tx_{signature[:8]}.log"]
    (transaction,) = transactions(stored()[0])
    assert (transaction["signature"], transaction["total_cu"]) == (signature, charged)


def test_the_nodes_flags_are_passed_on_and_its_key_is_not_printed():
    with serve(in_turn(Reply({}, 429, {"Retry-After": 0}))) as server:
        result = sh(f"cu-ci import --signature {UNKNOWN} --rpc '{server.url}/?key=s3cret' "
                    "--commitment finalized --retries 1 --trace", 3)
    assert [each.json["params"][1]["commitment"] for each in server.requests] == ["finalized"] * 2
    assert result.err.count("error: ") == 1 and "s3cret" not in result.err and not stored()


@pytest.mark.parametrize("arguments, said", [
    ("", "one FILE or --signature"),
    (f"{HEAP} {HEAP}", "one FILE or --signature"),
    ("-", "needs --name"),
    ("missing.json", "missing.json"),
    *((f"{HEAP} --name '{name}'", "cannot name")
      for name in ("", "../a", "a/../../b", "/a", "./a", "a\\b")),
])
def test_bad_arguments(arguments, said):
    assert said in sh(f"cu-ci import {arguments}", 2).err and not stored()
