"""The state that the Node preload takes from each runtime, as the spool has it."""
import base64
import json

import pytest

from addresses import address_bytes, base58
from harness import FIXTURES, read, transactions, write
from recording import PROGRAM, lay_suite, lines, run

ELF = (FIXTURES / "sbf/demo.v0.so").read_bytes()
CLOCK = "SysvarC1ock11111111111111111111111111111111"
TOKEN_2022 = "TokenzQdBNbLqP5VEhdkAS6EPFLC1PHnBqCXEpPxuEb"
FUNDS, SUM, FEE = 10**10, 10**7, 5000
PAYEE, TABLE, LISTED = (base58(bytes([n]) * 32) for n in (7, 8, 9))
LEDGERS = """
const web3 = require("@solana/web3.js"), { PublicKey, SystemProgram } = web3;
const { PROGRAM, startBankrun } = require("./runtimes.cjs"), { it } = require("node:test");
const ELF = require("node:fs").readFileSync(`${process.env.SBF}/demo.v0.so`);
const LEDGERS = {
    async litesvm() {
        const svm = new (require("litesvm").LiteSVM)();
        const decode = (wire) => require("@solana/kit").getTransactionDecoder().decode(wire);
        svm.warpToSlot(10n);
        return {
            blockhash: () => svm.latestBlockhash(), warp: (slot) => svm.warpToSlot(BigInt(slot)),
            send: (signed) => svm.sendTransaction(decode(signed.serialize())),
            simulate: (signed) => svm.simulateTransaction(decode(signed.serialize())),
            set: (address, { lamports, owner, ...rest }) =>
                svm.setAccount({ address, lamports: BigInt(lamports), programAddress: owner, ...rest }) };
    },
    async bankrun() {
        const context = await startBankrun();
        context.warpToSlot(10n);
        return {
            blockhash: async () => (await context.banksClient.getLatestBlockhash())[0],
            warp: (slot) => context.setClock(new (require("solana-bankrun").Clock)(BigInt(slot), 0n, 0n, 0n, 0n)),
            send: (signed) => context.banksClient.tryProcessTransaction(signed),
            simulate: (signed) => context.banksClient.simulateTransaction(signed),
            set: (address, rest) =>
                context.setAccount(new PublicKey(address), { ...rest, owner: new PublicKey(rest.owner) }) };
    },
    async surfpool() {
        const node = require("@solana/surfpool-linux-x64-gnu").Surfnet.startWithConfig({ offline: true });
        const connection = new web3.Connection(node.rpcUrl, "confirmed");
        const call = (method, ...params) => connection._rpcRequest(method, params);
        return {
            node, blockhash: async () => (await connection.getLatestBlockhash()).blockhash,
            warp: (absoluteSlot) => call("surfnet_timeTravel", { absoluteSlot }),
            send: (signed) => connection.sendTransaction(signed, { skipPreflight: true }),
            simulate: (signed) => connection.simulateTransaction(signed),
            set: (address, rest) => call("surfnet_setAccount", address, { ...rest, data: rest.data.toString("hex") }) };
    },
};
"""
TESTS = """
const opened = LEDGERS[process.env.RUNTIME](), payer = web3.Keypair.generate();
const account = (lamports, data = Buffer.alloc(0), owner = "1".repeat(32)) =>
    ({ lamports, data, owner, executable: false });
const program = (data) => ({ ...account(1e9, data, "BPFLoader2111111111111111111111111111111111"), executable: true });
const pay = (to, lamports = SUM) =>
    SystemProgram.transfer({ fromPubkey: payer.publicKey, toPubkey: new PublicKey(to), lamports });
const call = (...data) => ({ programId: new PublicKey(PROGRAM), keys: [], data: Buffer.from(data) });
const each = (name, body) => it(name, async () => {
    const ledger = await opened;
    await ledger.set(payer.publicKey.toBase58(), account(FUNDS));
    await ledger.set(PAYEE, account(SUM));
    await body(ledger, async (instruction, tables) => {
        const recentBlockhash = await ledger.blockhash();
        const message = { payerKey: payer.publicKey, recentBlockhash, instructions: [instruction] };
        const signed = new web3.VersionedTransaction(new web3.TransactionMessage(message).compileToV0Message(tables));
        signed.sign([payer]);
        return signed;
    });
});
each("together", async (ledger, make) => {
    const all = await Promise.all([1, 2, 3, 4, 5, 6].map((n) => make(pay(PAYEE, n))));
    await Promise.all(all.map(ledger.send));
});
each("simulated", async (ledger, make) => {
    await ledger.simulate(await make(pay(PAYEE, 10)));
    await ledger.send(await make(pay(PAYEE, 20)));
});
each("table", async (ledger, make) => {
    const addresses = [PAYEE, LISTED].map((address) => new PublicKey(address));
    const head = Buffer.alloc(56).fill(255, 4, 12).fill(1, 0, 1);
    const data = Buffer.concat([head, ...addresses.map((address) => address.toBuffer())]);
    await ledger.set(TABLE, account(1e8, data, "AddressLookupTab1e1111111111111111111111111"));
    await ledger.send(await make(pay(LISTED), [{ key: new PublicKey(TABLE), state: { addresses } }]));
});
each("program", async (ledger, make) => {
    await ledger.set(PROGRAM, program(ELF));
    await ledger.send(await make(call(14, 99)));
    await ledger.send(await make(call(10)));
    await ledger.set(PROGRAM, program(Buffer.from(ELF).fill("F", ELF.indexOf("filler"), ELF.indexOf("filler") + 1)));
    await ledger.warp(5000);
    await ledger.send(await make(call(5, 1)));
});
each("upgradeable", async (ledger, make) =>
    ledger.send(await make({ ...call(), programId: new PublicKey(TOKEN_2022) })));
"""


def accounts(entries, contents):
    """By address: lamports and data, or None for one that is absent."""
    found = {base58(base64.b64decode(each[0])): (int(each[2]), contents[each[4]]) if each[1:] else None
             for each in entries}
    assert len(found) == len(entries)
    return found


def record_states(runtime):
    lay_suite(tests=False)
    names = {"FUNDS": FUNDS, "SUM": SUM, "PAYEE": PAYEE, "TABLE": TABLE, "LISTED": LISTED, "TOKEN_2022": TOKEN_2022}
    write("a.test.cjs", "".join(f"const {name} = {value!r};" for name, value in names.items()) + LEDGERS + TESTS)
    tests = 'node --test --test-force-exit && cat "$CU_RECORD_DIR"/*.ndjson >spool'
    run(f"cu-record --output capture -- sh -c '{tests}'", RUNTIME=runtime)
    contents, states = {0: b""}, {}
    for line in map(json.loads, read("spool").splitlines()):
        if "content" in line:
            contents[line["content"]] = base64.b64decode(line["data"])
        if "record" in line and line["kind"] != "lost":
            state = line["state"]
            sides = {side: accounts(state[side], contents) for side in state.keys() & {"before", "after"}}
            states.setdefault(line["test"].split(" > ")[1], []).append({**state, **sides})
    assert list(contents.values()).count(ELF) == 1
    return states


def balances(side):
    """The payer's and the payee's."""
    return next(iter(side.values()))[0], side[PAYEE][0]


@pytest.mark.parametrize("runtime", ["litesvm", "bankrun", "surfpool"])
def test_each_transaction_has_the_accounts_that_it_met_and_left(runtime):
    states = record_states(runtime)

    together = sorted((balances(state["before"]), balances(state["after"])) for state in states["together"])[::-1]
    assert together[0][0] == (FUNDS, SUM) and together[-1][1] == (FUNDS - 21 - 6 * FEE, SUM + 21)
    assert all(earlier[1] == later[0] for earlier, later in zip(together, together[1:]))

    simulated, sent = states["simulated"]
    assert balances(simulated["before"]) == balances(sent["before"]) == (FUNDS, SUM)
    assert balances(sent["after"]) == (FUNDS - 20 - FEE, SUM + 20)
    assert simulated["after"][PAYEE][0] == SUM + 10 if runtime == "litesvm" else "after" not in simulated

    (table,) = states["table"]
    assert table["before"][TABLE][1][56:] == address_bytes(PAYEE) + address_bytes(LISTED)
    assert PAYEE not in table["before"] and table["before"][LISTED] is None
    assert table["after"][LISTED] == (SUM, b"") and TABLE not in table["after"]

    returning, failing, replaced = states["program"]
    assert base64.b64decode(returning["returnData"]) == bytes([14, 99])
    assert returning["before"][PROGRAM][1] == failing["before"][PROGRAM][1] == ELF and "after" not in failing
    assert replaced["before"][PROGRAM][1] == ELF.replace(b"filler", b"Filler", 1)
    assert [int.from_bytes(state["before"][CLOCK][1][:8], "little") >= 5000 for state in states["program"]] == [
        False, False, True]

    (upgradeable,) = states["upgradeable"]
    assert upgradeable["before"][base58(upgradeable["before"][TOKEN_2022][1][4:])][1][45:49] == b"\x7fELF"
    assert "13 of 13 transactions are verified" in run("cu-replay -v capture").err


@pytest.mark.parametrize("runtime", ["litesvm", "bankrun", "surfpool"])
def test_a_lookup_tables_addresses_are_the_same_in_a_recording_and_its_replay(runtime):
    record_states(runtime)
    run("cu-replay --output replayed capture")
    digests = set()
    for path in ("capture", "replayed"):
        (line,) = (line for line in lines(path) if line.get("cuTest") == "a.test.cjs > table")
        assert line["meta"]["loadedAddresses"] == {"writable": [LISTED], "readonly": []}
        digests |= {each["accounts_digest"] for each in transactions(path) if each["test"] == line["cuTest"]}
    assert len(digests) == 1
