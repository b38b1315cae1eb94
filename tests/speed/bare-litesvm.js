// The least that a script can do to send a capture's transactions: they come ready built, nothing is
// signed, and no state is restored. Usage: node bare-litesvm.js PROGRAM.so CAPTURE
import { readFileSync } from "node:fs";
import { partsOf } from "../../tools/cu-bench/executor/ledger.js";
import { Account, LiteSvm } from "../../tools/cu-bench/executor/node_modules/litesvm/dist/internal.js";

const [program, capture] = process.argv.slice(2);
const lines = readFileSync(capture, "utf8").trim().split("\n").slice(1);
const transactions = lines.map((line) => Buffer.from(JSON.parse(line).transaction[0], "base64"));

const svm = new LiteSvm();
svm.setSigverify(false);
svm.setBlockhashCheck(false);
svm.setTransactionHistory(0n);
svm.addProgramFromFile(partsOf(transactions[0]).keys[1], program);
const funds = new Account(10n ** 12n, Buffer.alloc(0), Buffer.alloc(32), false, 0n);
let total = 0n;
for (const transaction of transactions) {
    svm.setAccount(partsOf(transaction).keys[0], funds);
    const result = svm.sendLegacyTransaction(transaction);
    if ("err" in result) throw new Error(result.toString());
    total += result.computeUnitsConsumed();
}
console.log(String(total));
