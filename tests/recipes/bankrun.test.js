// A suite such as a bankrun user has. It prints nothing itself: the runtime logs to stderr.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { PublicKey, Transaction } from "@solana/web3.js";
import { start } from "solana-bankrun";
import { CALLS, keepCharge, PROGRAM } from "./calls.js";

const programId = new PublicKey(PROGRAM);
const owner = new PublicKey("BPFLoader2111111111111111111111111111111111");
const context = await start([], []); // Its arguments can be collected while it reads them.
context.setAccount(programId, { lamports: 1e9, data: readFileSync("demo.so"), owner, executable: true });
const { banksClient, payer, lastBlockhash } = context;

for (const { name, data, succeeds } of CALLS) {
    test(name, async () => {
        const transaction = new Transaction().add({ programId, keys: [], data: Buffer.from(data) });
        transaction.recentBlockhash = lastBlockhash;
        transaction.sign(payer);
        const { result, meta } = await banksClient.tryProcessTransaction(transaction);
        assert.equal(result === null, succeeds);
        keepCharge(meta?.computeUnitsConsumed);
    });
}
