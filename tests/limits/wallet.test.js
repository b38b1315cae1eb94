// The suite that is recorded. It sends each transaction once, so it sees one draw of each bump, which DRAW changes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { send, TESTED } from "./wallet.js";

const version = process.env.MESSAGE_VERSION === "1" ? 1 : 0;
const ample = version === 1 ? { units: 400_000, loadedAccountsDataSize: 1 << 26 } : {};

for (const [kind, makers] of Object.entries(TESTED)) {
    const limits = { ...ample, heapBytes: kind === "heap" ? 64 * 1024 : undefined };
    test(kind, async () => assert.ok(await send(makers, `${kind} ${process.env.DRAW}`, () => limits, version)));
}
