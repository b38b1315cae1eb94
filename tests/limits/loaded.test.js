// Each test ends with a transaction that has the least loaded accounts' data size that the runtime accepts.
import assert from "node:assert/strict";
import { test } from "node:test";
import { mintThroughTable, send, TESTED } from "./wallet.js";

for (const [kind, makers] of Object.entries({ several: TESTED.several, table: [mintThroughTable] }))
    test(kind, async () => {
        let wallets = 0;
        const fits = (/** @type {number} */ loadedAccountsDataSize) =>
            send(makers, `${kind} ${wallets++}`, () => ({ loadedAccountsDataSize }));
        let [refused, accepted] = [0, 1 << 20];
        while (accepted - refused > 1) {
            const middle = (refused + accepted) >> 1;
            if (await fits(middle)) accepted = middle;
            else refused = middle;
        }
        assert.ok(await fits(accepted));
    });
