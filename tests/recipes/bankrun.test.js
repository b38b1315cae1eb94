// A suite such as a bankrun user has. It prints nothing itself: the runtime logs to stderr.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PublicKey, Transaction } from "@solana/web3.js";
import { start } from "solana-bankrun";
import { CALLS, keepCharge, PROGRAM } from "./calls.js";

const programId = new PublicKey(PROGRAM);
const { banksClient, payer, lastBlockhash } = await start([{ name: "demo", programId }], []);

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
