"""cu-fetch against a real node. Its faults are in test_fetch_faults.py."""
import base64
import json
import struct
from pathlib import Path

import pytest
from addresses import address_bytes, base58
from harness import read, sh, transactions, write
from loopback import Reply, serve
from sbf import build_c
from surfpool import MEMO, SYSTEM, Instruction, surfpool

PROGRAM = base58(b"p" * 32)
UPGRADEABLE = "BPFLoaderUpgradeab1e11111111111111111111111"
TOKEN = "TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA"


def work(rounds):
    return [Instruction(PROGRAM, bytes([5, rounds]))]


@pytest.fixture(scope="module")
def elf(tmp_path_factory):
    return build_c(output=tmp_path_factory.mktemp("program") / "demo.so").read_bytes()


@pytest.fixture(scope="module")
def node(elf):
    """Its `landed` are seven calls of PROGRAM, oldest first. The last one failed."""
    with surfpool() as node:
        node.load_program(PROGRAM, elf)
        signatures = [node.send(work(rounds)) for rounds in range(10, 70, 10)]
        signatures.append(node.send([Instruction(PROGRAM, bytes([10]))]))
        node.landed = [node.call("getTransaction", signature, {"commitment": "confirmed"})
                       for signature in signatures]
        yield node


def signature_of(transaction):
    return transaction["transaction"]["signatures"][0]


def costs(landed):
    return [(signature_of(each), each["meta"]["computeUnitsConsumed"], "reported") for each in landed]


def measured(path):
    return [(each["signature"], each["total_cu"], each["total_basis"]) for each in transactions(path)]


def fetch(node, arguments, code=0, **more):
    return sh(f"cu-fetch --rpc {node.url} {arguments}", code, **more)


def test_signatures_give_the_nodes_own_totals(node):
    first, *others = map(signature_of, node.landed)
    result = fetch(node, f"--signature {first} {' '.join(others)}")
    assert [json.loads(line)["result"] for line in result.out.splitlines()] == node.landed
    assert result.err == ""
    write("a.json", result.out)
    assert measured("a.json") == costs(node.landed)
    assert [each["status"] for each in transactions("a.json")] == ["success"] * 6 + ["failed"]


def test_the_url_may_come_from_the_environment(node):
    result = sh(f"cu-fetch --signature {signature_of(node.landed[0])}", CU_RPC_URL=node.url)
    assert result.json()["result"] == node.landed[0]


def test_an_unknown_signature_leaves_the_old_file(node):
    write("out/a.json", "old")
    unknown = base58(b"u" * 64)
    result = fetch(node, f"--signature {signature_of(node.landed[0])} {unknown} --output out/a.json", 3)
    assert f"has no transaction {unknown}" in result.err
    assert (list(Path("out").iterdir()), read("out/a.json")) == ([Path("out/a.json")], "old")


def test_a_range_of_blocks(node):
    first, last = node.landed[1]["slot"], node.landed[4]["slot"]
    fetch(node, f"--block {first}..{last} --output new/blocks.json")
    assert len(read("new/blocks.json").splitlines()) == last - first + 1
    assert measured("new/blocks.json") == costs(each for each in node.landed if first <= each["slot"] <= last)


def test_a_block_of_the_future(node):
    assert "no confirmed block at slot 99999999 yet" in fetch(node, "--block 99999999", 3).err


def test_an_address_newest_first(node):
    fetch(node, f"--address {PROGRAM} --limit 3 > a.json")
    assert measured("a.json") == costs(node.landed[:3:-1])
    assert "only 7 transactions" in fetch(node, f"--address {PROGRAM} > a.json").err
    assert measured("a.json") == costs(node.landed[::-1])
    assert "no confirmed transaction that mentions" in fetch(node, f"--address {base58(b'q' * 32)}", 3).err


def test_paging_through_a_provider_with_short_pages(node):
    def provider(request):
        if request.json["method"].startswith("surfnet_"):
            return Reply({"jsonrpc": "2.0", "id": 1, "error": {"code": -32601, "message": "Method not found"}})
        method, (subject, options) = request.json["method"], request.json["params"]
        if method == "getSignaturesForAddress":
            options = {**options, "limit": min(options["limit"], 2)}
        return Reply({"jsonrpc": "2.0", "id": 1, "result": node.call(method, subject, options)})

    with serve(provider) as server:
        fetch(server, f"--address {PROGRAM} --limit 5 > a.json")
    assert measured("a.json") == costs(node.landed[:1:-1])
    pages = [each.json["params"][1] for each in server.requests if "Address" in each.json["method"]]
    assert [(page["limit"], page.get("before")) for page in pages] == [
        (5, None), (3, signature_of(node.landed[5])), (1, signature_of(node.landed[3]))]
    assert len({each.connection for each in server.requests}) == 1


def test_a_fork_gives_only_its_own_transactions(node):
    def fork(request):
        result = node.call(request.json["method"], *request.json["params"])
        if request.json["method"] == "getSignaturesForAddress":
            result.append({"signature": base58(b"r" * 64)})
        return Reply({"jsonrpc": "2.0", "id": 1, "result": result})

    with serve(fork) as server:
        assert "left out" in fetch(server, f"--address {PROGRAM} > a.json").err
    assert measured("a.json") == costs(node.landed[::-1])


def test_a_simulation_keeps_its_instruction_data(node):
    write("sent.txt", node.transaction([Instruction(TOKEN, b"\x09")]))
    fetch(node, "--simulate sent.txt > a.json")
    assert transactions("a.json")[0]["instructions"][0]["instruction"] == "CloseAccount"
    assert "is an input" in fetch(node, "--simulate sent.txt --output sent.txt", 2).err


def test_the_rate_of_rent(node):
    rate = int(fetch(node, "--rent").out)
    assert (128 + 1000) * rate == node.call("getMinimumBalanceForRentExemption", 1000)


def test_a_simulation_costs_what_landing_did(node):
    lines = [node.transaction(work(10)), node.transaction([Instruction(PROGRAM, bytes([10]))])]
    write("sent.txt", f"\ufeff# two calls\r\n{lines[0]}\r\n\r\n  {lines[1]}")
    fetch(node, "--simulate sent.txt > a.json")
    assert [(each["total_cu"], each["status"]) for each in transactions("a.json")] == [
        (node.landed[0]["meta"]["computeUnitsConsumed"], "success"),
        (node.landed[6]["meta"]["computeUnitsConsumed"], "failed")]
    piped = fetch(node, "--simulate -", stdin=node.transaction([Instruction(MEMO, b"hi")]).encode())
    assert "Program log: hi" in piped.json()["result"]["value"]["logs"]


def test_the_node_refuses_bytes_that_are_no_transaction(node):
    write("sent.txt", base64.b64encode(b"\xff" * 100))
    assert "simulateTransaction at" in fetch(node, "--simulate sent.txt", 3).err


def test_snapshots_of_more_accounts_than_one_call_takes(node):
    addresses = [base58(bytes([number + 1]) + b"s" * 31) for number in range(101)]
    for number, address in enumerate(addresses):
        node.set_account(address, bytes(range(number)), PROGRAM, 2**53 + number)
    lines = fetch(node, f"--accounts {' '.join(addresses)}").out.splitlines()
    epoch = node.call("getAccountInfo", addresses[0], {"encoding": "base64"})["value"]["rentEpoch"]
    assert list(map(json.loads, lines)) == [
        {"pubkey": address, "account": {
            "lamports": 2**53 + number, "data": [base64.b64encode(bytes(range(number))).decode(), "base64"],
            "owner": PROGRAM, "executable": False, "rentEpoch": epoch, "space": number}}
        for number, address in enumerate(addresses)]


def test_a_missing_account(node):
    missing = base58(b"m" * 32)
    result = fetch(node, f"--accounts {node.payer} {missing} --output a.json", 3)
    assert f"has no account {missing}" in result.err and not list(Path().iterdir())


def test_a_program_of_loader_2(node, elf):
    fetch(node, f"--program {PROGRAM} --output a.so")
    assert Path("a.so").read_bytes() == elf


def test_an_upgradeable_program_loses_its_padding(node, elf):
    program, data = base58(b"a" * 32), base58(b"d" * 32)
    node.set_account(data, struct.pack("<IQB32x", 3, 0, 0) + elf + bytes(5000), UPGRADEABLE)
    node.set_account(program, struct.pack("<I", 2) + address_bytes(data), UPGRADEABLE, executable=True)
    fetch(node, f"--program {program} --output a.so")
    assert Path("a.so").read_bytes() == elf


def test_the_saved_token_program_runs(node):
    fetch(node, f"--program {TOKEN} --output token.so")
    copy = base58(b"t" * 32)
    node.load_program(copy, Path("token.so").read_bytes())
    results = [node.call("simulateTransaction", node.transaction([Instruction(program, b"\x03")]),
                         {"encoding": "base64"})["value"] for program in (TOKEN, copy)]
    assert results[0]["unitsConsumed"] == results[1]["unitsConsumed"] > 0


def test_what_is_no_program(node):
    for address in (SYSTEM, node.payer):
        assert "holds no ELF file" in fetch(node, f"--program {address} --output a.so", 3).err
    assert not Path("a.so").exists()


def test_a_full_disk(node):
    result = fetch(node, f"--signature {signature_of(node.landed[0])} > /dev/full", 5)
    assert "cannot write standard output" in result.err
