"""Makes register traces on LiteSVM, and reads from its logs what they should add up to."""
import hashlib
import json
import re
import struct

from addresses import address_bytes, base58
from harness import ROOT, read, sh

SYSTEM = "11111111111111111111111111111111"
BUDGET = "ComputeBudget111111111111111111111111111111"
RENT = "SysvarRent111111111111111111111111111111111"
BUNDLED = {"token": "TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA",
           "token2022": "TokenzQdBNbLqP5VEhdkAS6EPFLC1PHnBqCXEpPxuEb",
           "ata": "ATokenGPvbdGVxr1b2hvZbsiqW5xWH25efTNsLJA8knL",
           "memo1": "Memo1UhkJRfHyvLMcVucJwxXeuD728EqVDDwQDxFMNo",
           "memo3": "MemoSq4gqABAXKb96qnH8TysNcWxMyWCqXgDLGmfcHr",
           "lookup": "AddressLookupTab1e1111111111111111111111111",
           "stake": "Stake11111111111111111111111111111111111111"}
SCRIPT = ROOT / "tests/sbf/script.c"
ACTIONS = ["store", "load_byte", "copy_key", "spin", *re.findall(r"X\((\w+)\)", read(SCRIPT))]
HEAP, INPUT = 3 << 32, 4 << 32


def named(name):
    return base58(hashlib.sha256(name.encode()).digest())


PAYER, PROGRAM = named("payer"), named("program")


def derive(program, *seeds):
    """find_program_address: the first bump from 255 down whose hash is no point of ed25519."""
    prime = 2 ** 255 - 19
    d = -121665 * pow(121666, -1, prime)
    for bump in range(255, 0, -1):
        key = hashlib.sha256(b"".join([*seeds, bytes([bump]), address_bytes(program),
                                       b"ProgramDerivedAddress"])).digest()
        y = int.from_bytes(key, "little") % 2 ** 255
        if pow((y * y - 1) * pow(d * y * y + 1, -1, prime), prime // 2, prime) > 1:
            return base58(key), bump
    raise AssertionError("no bump")


def wire(instructions, signers=()):
    """Each instruction is (program, accounts, data). Every account is writable, and none really signs."""
    def sized(items):
        count = len(items)
        return (bytes([count]) if count < 128 else bytes([count & 127 | 128, count >> 7])) + bytes(items)

    signers = [PAYER, *signers]
    keys = list(dict.fromkeys([*signers,
                               *(key for program, keys, _ in instructions for key in [*keys, program])]))
    message = bytes([len(signers), 0, 0, len(keys)]) + b"".join(map(address_bytes, keys)) + bytes(32)
    message += bytes([len(instructions)]) + b"".join(
        bytes([keys.index(program)]) + sized([keys.index(key) for key in accounts]) + sized(data)
        for program, accounts, data in instructions)
    return (bytes([len(signers)]) + b"\1" * 64 * len(signers) + message).hex()


def limit(units):
    return BUDGET, [], struct.pack("<BI", 2, units)


def script(*steps):
    """Instruction data for tests/sbf/script.c. A step is an action's name and its arguments."""
    words = []
    for action, *arguments in steps:
        words += [ACTIONS.index(action) | len(arguments) << 8]
        words += [argument >> 32 << 28 | argument & 0xFFFFFFF for argument in arguments]
    return struct.pack(f"<{len(words)}I", *words)


def stores(address, *values):
    return [("store", address + 8 * i, value) for i, value in enumerate(values)]


def account(size, owner=PROGRAM):
    return {"owner": owner, "lamports": 10 ** 12, "data": bytes(size).hex()}


def run(folder, programs=None, transactions=None, accounts=None, all_features=False):
    """Leaves NAME.so for each bundled program, and NAME/ with traces and run.txt for each transaction."""
    job = {"programs": {address: str(path) for address, path in (programs or {}).items()},
           "accounts": {PAYER: account(0, SYSTEM), **(accounts or {})},
           "transactions": {f"{folder}/{name}": bytes_ for name, bytes_ in (transactions or {}).items()},
           "allFeatures": all_features,
           "bundled": {address: f"{folder}/{name}.so" for name, address in BUNDLED.items()}}
    sh(f"mkdir -p '{folder}' && node $ROOT/tests/helpers/litesvm_trace.js", stdin=json.dumps(job).encode(),
       SBF_TRACE_DIR=f"{folder}/pending")


def own_units(log):
    """(program, own CU) of each SBF frame, straight from the runtime's lines."""
    frames, callees = [], [0]
    for line in read(log).splitlines():
        if invoked := re.fullmatch(r"Program (\w+) invoke \[\d+\]", line):
            callees[-1] += 150 if invoked[1] == SYSTEM else 0
            callees.append(0)
        elif consumed := re.fullmatch(r"Program (\w+) consumed (\d+) of \d+ compute units", line):
            frames.append((consumed[1], int(consumed[2]) - callees[-1]))
            callees[-2] += int(consumed[2])
        elif re.match(r"Program \w+ (success|failed)", line):
            callees.pop()
    return frames
