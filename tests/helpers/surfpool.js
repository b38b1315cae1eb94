// Runs Surfpool offline on the loopback address until standard input closes. It prints one line
// of JSON that describes the node, then the payer's signature for each line of hex that it reads.
import { createPrivateKey, sign } from "node:crypto";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

/** @typedef {{rpcUrl: string, wsUrl: string, payer: string, payerSecretKey: number[], drainEvents(): void}} Surfnet */
/** @type {{Surfnet: {startWithConfig(config: {offline: boolean, slotTimeMs: number}): Surfnet}}} */
const { Surfnet } = createRequire(import.meta.url)("@solana/surfpool-linux-x64-gnu");

// RFC 8410: what comes before the 32-byte seed in an Ed25519 private key.
const PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

// Unless it is told otherwise, Surfpool forks mainnet, and its clock is so fast that a bundle can miss its blockhash.
const node = Surfnet.startWithConfig({ offline: true, slotTimeMs: 400 });
// It stops answering while 1,024 events are unread.
setInterval(() => node.drainEvents(), 100);
const seed = Buffer.from(node.payerSecretKey.slice(0, 32));
const key = createPrivateKey({ key: Buffer.concat([PKCS8_PREFIX, seed]), format: "der", type: "pkcs8" });

console.log(JSON.stringify({ url: node.rpcUrl, websocket: node.wsUrl, payer: node.payer }));
for await (const line of createInterface({ input: process.stdin })) {
    console.log(sign(null, Buffer.from(line, "hex"), key).toString("hex"));
}
process.exit(0);
