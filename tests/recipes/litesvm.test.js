// A suite such as a LiteSVM user has. It also saves what other ways of printing a result give.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { test } from "node:test";
import { inspect } from "node:util";
import * as kit from "@solana/kit";
import { FailedTransactionMetadata, LiteSVM } from "litesvm";
import { CALLS, keepCharge, PROGRAM } from "./calls.js";
import { record } from "./record.js";

const svm = new LiteSVM();
const programAddress = kit.address(PROGRAM);
const payer = await kit.generateKeyPairSigner();
svm.addProgramFromFile(programAddress, "demo.so");
svm.airdrop(payer.address, kit.lamports(1_000_000_000n));

for (const { name, data, succeeds } of CALLS) {
    test(name, async () => {
        const transaction = await kit.pipe(
            kit.createTransactionMessage({ version: 0 }),
            (message) => kit.setTransactionMessageFeePayerSigner(payer, message),
            (message) => svm.setTransactionMessageLifetimeUsingLatestBlockhash(message),
            (message) =>
                kit.appendTransactionMessageInstruction({ programAddress, data: new Uint8Array(data) }, message),
            (message) => kit.signTransactionMessageWithSigners(message),
        );
        const result = record(svm.sendTransaction(transaction));
        const meta = result instanceof FailedTransactionMetadata ? result.meta() : result;
        assert.equal(meta === result, succeeds);
        keepCharge(meta.computeUnitsConsumed());
        appendFileSync("array.txt", `${inspect(meta.logs())}\n`);
        appendFileSync("pretty.txt", meta.prettyLogs());
        appendFileSync("debug.txt", `${result}\n`);
    });
}
