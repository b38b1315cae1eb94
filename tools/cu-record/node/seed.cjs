// Gives each test random bytes that depend only on the seed and the test's name.
"use strict";

const crypto = require("node:crypto");
const { isProxy } = require("node:util").types;
const { roundOf } = require("./reruns.cjs");
const { guarded, write } = require("./spool.cjs");
const { currentScope } = require("./tests.cjs");
const { wrap, afterLoad } = require("./wrap.cjs");

const { createHash, createPrivateKey, webcrypto } = crypto;
const SEED = process.env.CU_RECORD_SEED;
const KEY_BYTES = 32;
const CURVE = { kty: "OKP", crv: "Ed25519" };
/** What stands before an Ed25519 secret in PKCS #8 (RFC 8410). */
const PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");
const LIBRARY = /^node:|node_modules(?!.*(@noble|tweetnacl))/;

let hasDrawnUnseededKey = false;

/**
 * @param {string} text
 * @param {number} outputLength
 */
function expand(text, outputLength) {
    return createHash("shake256", { outputLength }).update(text).digest();
}

/**
 * Each use and length has a stream of its own, so that a draw of another kind moves no key.
 * @param {import("./tests.cjs").Scope} scope
 * @param {string} use
 * @param {number} length
 */
function advance(scope, use, length) {
    const round = roundOf(scope.name);
    const stream = JSON.stringify([SEED, scope.name, use, length, ...(round ? [round] : [])]);
    const count = scope.test.draws.get(stream) ?? 0;
    scope.test.draws.set(stream, count + 1);
    return { stream, count };
}

/**
 * @param {string} use
 * @param {number} length
 * @returns {Buffer | undefined} nothing outside a test, and under --no-seed
 */
function draw(use, length) {
    if (SEED === undefined) return undefined;
    const scope = currentScope();
    hasDrawnUnseededKey ||= !scope && length === KEY_BYTES;
    if (!scope) return undefined;
    const { stream, count } = advance(scope, use, length);
    return expand(`${stream}${count}`, length);
}

/**
 * `PublicKey.unique` counts through the whole process, so a new test would move the later ones. Here it counts within
 * each test, and its addresses still rise.
 * @param {any} web3
 */
function seedUniqueAddresses({ PublicKey }) {
    if (SEED === undefined || !PublicKey?.unique || isProxy(PublicKey.unique)) return;
    wrap(PublicKey, "unique", (original, self, args) => {
        const scope = currentScope();
        if (!scope) return original.apply(self, args);
        const { stream, count } = advance(scope, "unique", KEY_BYTES);
        const address = expand(stream, KEY_BYTES);
        address.writeUInt32BE(count, KEY_BYTES - 4);
        return new PublicKey(address);
    });
}

/** The calls on the stack that are outside this folder, nearest first. */
function findCallers(depth = 10) {
    const { prepareStackTrace, stackTraceLimit } = Error;
    Error.prepareStackTrace = (_, sites) => sites;
    Error.stackTraceLimit = depth;
    const sites = /** @type {NodeJS.CallSite[]} */ (/** @type {unknown} */ (new Error().stack));
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
    // While another stack is being formatted, as by a runner's source maps, V8 gives only text.
    if (!Array.isArray(sites)) return [];
    return sites.filter((site) => !site.getFileName()?.startsWith(__dirname));
}

/**
 * Libraries draw request ids and temporary names as timing has it, so only their keys are seeded.
 * @param {unknown} length
 */
function drawBytes(length) {
    if (typeof length !== "number" || !Number.isInteger(length) || length <= 0 || length > 65536) return undefined;
    if (length !== KEY_BYTES && (!currentScope() || LIBRARY.test(findCallers()[0]?.getFileName() ?? "")))
        return undefined;
    return draw("bytes", length);
}

/** @param {any} algorithm */
function drawSecret(algorithm) {
    if (String(algorithm?.name ?? algorithm).toLowerCase() !== "ed25519") return undefined;
    // Kit makes one key in each process to see whether it can, in whichever test comes first.
    if (findCallers().some((site) => site.getFunctionName() === "isEd25519CurveSupported")) return undefined;
    return draw("key pair", KEY_BYTES);
}

/**
 * OpenSSL takes a millisecond to read PKCS #8, which is longer than a transaction takes.
 * @param {Buffer} secret
 */
function privateKeyOf(secret) {
    try {
        return createPrivateKey({ key: { ...CURVE, d: secret.toString("base64url"), x: "" }, format: "jwk" });
    } catch {
        // Node has so far derived `x` itself, but may come to check it.
        return createPrivateKey({ key: Buffer.concat([PKCS8_PREFIX, secret]), format: "der", type: "pkcs8" });
    }
}

/** @param {Buffer} secret */
function publicKeyOf(secret) {
    return Buffer.from(privateKeyOf(secret).export({ format: "jwk" }).x ?? "", "base64url");
}

/**
 * @param {Buffer} secret
 * @param {boolean} extractable
 * @param {KeyUsage[]} usages
 */
async function importPair(secret, extractable, usages) {
    const address = publicKeyOf(secret);
    const key = { ...CURVE, d: secret.toString("base64url"), x: address.toString("base64url") };
    const verifies = usages.filter((usage) => usage === "verify");
    const others = usages.filter((usage) => usage !== "verify");
    return {
        publicKey: await webcrypto.subtle.importKey("raw", address, "Ed25519", true, verifies),
        privateKey: await webcrypto.subtle.importKey("jwk", key, "Ed25519", extractable, others),
    };
}

function seedKeys() {
    if (SEED === undefined) return;
    afterLoad(/@solana\/web3\.js\/lib\/index\.cjs\.js$/, seedUniqueAddresses);
    wrap(Object.getPrototypeOf(webcrypto), "getRandomValues", (original, self, args) => {
        const array = original.apply(self, args);
        guarded(() => drawBytes(array.byteLength)?.copy(new Uint8Array(array.buffer, array.byteOffset)));
        return array;
    });
    wrap(crypto, "randomBytes", (original, self, args) => {
        const bytes = guarded(() => drawBytes(args[0]));
        if (!bytes) return original.apply(self, args);
        return args[1] ? process.nextTick(args[1], null, bytes) : bytes;
    });
    wrap(Object.getPrototypeOf(webcrypto.subtle), "generateKey", (original, self, args) => {
        const secret = guarded(() => drawSecret(args[0]));
        return secret ? importPair(secret, args[1], [...args[2]]) : original.apply(self, args);
    });
}

/** For a script that has just shown itself to be a test. */
function warnOfEarlyKeys() {
    if (!hasDrawnUnseededKey || !currentScope()) return;
    hasDrawnUnseededKey = false;
    write({
        problem:
            `${currentScope()?.name} made a key before it was known to be a test, so that key is random. ` +
            "To have it seeded, load the runtime first, or run the file with `node --test`.",
    });
}

module.exports = {
    seedKeys,
    seedUniqueAddresses,
    draw,
    findCallers,
    publicKeyOf,
    warnOfEarlyKeys,
    isSeeded: SEED !== undefined,
};
