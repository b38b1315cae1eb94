// A suite such as `anchor test` runs, against the node at $NODE_URL. It saves what a refusal prints.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { inspect } from "node:util";
import { Connection, Keypair, PublicKey, Transaction } from "@solana/web3.js";
import { CALLS, keepCharge, PROGRAM } from "./calls.js";

const connection = new Connection(String(process.env.NODE_URL), "confirmed");
const programId = new PublicKey(PROGRAM);
const payer = Keypair.generate();
await connection.requestAirdrop(payer.publicKey, 1_000_000_000);

for (const { name, data, succeeds } of CALLS) {
    test(name, async () => {
        const transaction = new Transaction().add({ programId, keys: [], data: Buffer.from(data) });
        transaction.recentBlockhash = (await connection.getLatestBlockhash()).blockhash;
        transaction.sign(payer);
        if (!succeeds) {
            await assert.rejects(connection.sendRawTransaction(transaction.serialize()), (error) => {
                writeFileSync("error.txt", inspect(error));
                return true;
            });
        }
        const signature = await connection.sendRawTransaction(transaction.serialize(), { skipPreflight: !succeeds });
        const landed = await connection.getTransaction(signature, { maxSupportedTransactionVersion: 1 });
        assert.equal(landed?.meta?.err === null, succeeds);
        keepCharge(landed?.meta?.computeUnitsConsumed);
    });
}
