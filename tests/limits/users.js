// Usage: node users.js MODULE COUNT VERSION. Sends each kind of transaction from COUNT new wallets, with what the
// module's transactionLimits gives. Prints each kind's limit, the most that a wallet needed, and how many failed.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { send, TESTED, UNTESTED } from "./wallet.js";

const [modulePath, count] = process.argv.slice(2);
const version = process.argv[4] === "1" ? 1 : 0;
const { transactionLimits } = await import(pathToFileURL(modulePath).href);

/** @type {Record<string, { limit: number, most: number, failed: number }>} */
const results = {};
for (const [kind, makers] of Object.entries({ ...TESTED, ...UNTESTED })) {
    const result = (results[kind] = { limit: 0, most: 0, failed: 0 });
    const limitsOf = (/** @type {unknown[]} */ instructions) => {
        const limits = transactionLimits(instructions, version);
        assert.ok(limits, `no limit for ${kind}`);
        result.limit = limits.units;
        return limits;
    };
    for (let user = 0; user < Number(count); user++) {
        const units = await send(makers, `${kind} user ${user}`, limitsOf, version);
        if (units === undefined) result.failed++;
        else result.most = Math.max(result.most, units);
    }
}
console.log(JSON.stringify(results));
