// Usage: node users.js MODULE COUNT. Sends each transaction from COUNT new wallets, with the limit that the
// module's computeUnitLimit gives, and prints how many of each failed.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { send, TRANSACTIONS } from "./wallet.js";

const [modulePath, count] = process.argv.slice(2);
const { computeUnitLimit } = await import(pathToFileURL(modulePath).href);

const failures = [];
for (const names of TRANSACTIONS) {
    const limit = computeUnitLimit(names);
    assert.ok(limit, `no limit for ${names}`);
    let failed = 0;
    for (let user = 0; user < Number(count); user++) if (!(await send(names, limit))) failed++;
    failures.push(failed);
}
console.log(JSON.stringify(failures));
