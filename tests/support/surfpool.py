"""A real JSON-RPC node for tests: Surfpool, offline, on 127.0.0.1.

    with surfpool() as node:
        node.load_program(address, elf)
        signature = node.send([Instruction(address, b"\\x05\\x64")])
        sh(f"cu-fetch --rpc {node.url} --signature {signature}")
"""
import base64
import json
import subprocess
import urllib.request
from contextlib import contextmanager
from typing import NamedTuple

from addresses import address_bytes
from harness import ROOT, running

SYSTEM = "11111111111111111111111111111111"
LOADER_2 = "BPFLoader2111111111111111111111111111111111"
MEMO = "MemoSq4gqABAXKb96qnH8TysNcWxMyWCqXgDLGmfcHr"


def counted(items):
    """Solana's short vector: a count in 7-bit groups, then the items, which are bytes or byte strings."""
    count = len(items)
    head = bytes([count]) if count < 128 else bytes([count & 127 | 128, count >> 7])
    return head + (items if isinstance(items, bytes) else b"".join(items))


class Instruction(NamedTuple):
    program: str
    data: bytes
    accounts: tuple = ()


class Node:
    def __init__(self, process):
        self.process = process
        line = process.stdout.readline()
        assert line, "Surfpool did not start; has `make test-deps` been run?"
        about = json.loads(line)
        self.url, self.websocket, self.payer = about["url"], about["websocket"], about["payer"]
        assert self.url.startswith("http://127.0.0.1:")

    def ask(self, body):
        request = urllib.request.Request(self.url, json.dumps(body).encode(), {"Content-Type": "application/json"})
        # Tests share a node. If it stops answering, each of them would otherwise wait for its whole deadline.
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as reply:
            return json.load(reply)

    def call(self, method, *params):
        answer = self.ask({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        assert "result" in answer, answer
        return answer["result"]

    def set_account(self, address, data=b"", owner=SYSTEM, lamports=10**9, executable=False):
        self.call("surfnet_setAccount", address,
                  {"lamports": lamports, "data": data.hex(), "owner": owner, "executable": executable})

    def load_program(self, address, elf):
        self.set_account(address, elf, LOADER_2, 10**10, executable=True)

    def transaction(self, instructions):
        """Signed by the payer, in base64. Every account that is not a program is writable."""
        programs = list(dict.fromkeys(each.program for each in instructions))
        named = [self.payer] + [key for each in instructions for key in each.accounts if key not in programs]
        keys = list(dict.fromkeys(named)) + programs
        message = (bytes([1, 0, len(programs)]) + counted([address_bytes(key) for key in keys])
                   + address_bytes(self.call("getLatestBlockhash")["value"]["blockhash"])
                   + counted([bytes([keys.index(each.program)])
                              + counted(bytes(map(keys.index, each.accounts))) + counted(each.data)
                              for each in instructions]))
        print(message.hex(), file=self.process.stdin, flush=True)
        signature = bytes.fromhex(self.process.stdout.readline())
        return base64.b64encode(counted([signature]) + message).decode()

    def send(self, instructions):
        """Lands the transaction, even one that fails, and returns its signature."""
        return self.call("sendTransaction", self.transaction(instructions),
                         {"encoding": "base64", "skipPreflight": True})


@contextmanager
def surfpool():
    with running(["node", ROOT / "tests/helpers/surfpool.js"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                 text=True) as process:
        yield Node(process)
