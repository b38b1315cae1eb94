// The suite that is recorded. It sends each transaction once, so it sees one draw of each bump.
import assert from "node:assert/strict";
import { test } from "node:test";
import { send, TRANSACTIONS } from "./wallet.js";

for (const names of TRANSACTIONS) test(names.join(", "), async () => assert.ok(await send(names)));
