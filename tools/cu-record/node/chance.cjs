// Seeds Math.random, randomInt and randomUUID, which make no keys and still choose amounts and names.
"use strict";

const crypto = require("node:crypto");
const { draw, findCallers, isSeeded } = require("./seed.cjs");
const { guarded } = require("./spool.cjs");
const { countEntries, currentScope } = require("./tests.cjs");
const { wrap } = require("./wrap.cjs");

const PACKAGE = /.*node_modules[\\/](@[^\\/]+|[^\\/]+)/;
const RUNNER = /^@?(jest|expect|vitest|vite|mocha|ava|source-map|jridgewell|cspotcode)\b/;
/** A look at the stack costs as much as 500 draws, so after this many in a row from one place, they go without. */
const LOOP_DRAWS = 64;
const STACK_DEPTH = 16;
const BLOCK_BYTES = 4096;

/**
 * Runners and RPC clients draw ids as timing has it, and must move nothing. So a draw is seeded only when the project's
 * code makes it, by itself or through one package such as lodash, and each package has a stream of its own.
 * @returns {string | undefined} the package's name, which is empty for the project
 */
function findDrawer() {
    if (!currentScope()) return undefined;
    let through = "";
    for (const site of findCallers(STACK_DEPTH)) {
        const file = site.getFileName();
        if (!file || file === "node:internal/util") continue; // A builtin such as Array.from, or promisify.
        const name = PACKAGE.exec(file)?.[1];
        if (file.startsWith("node:") || site.isAsync()) return undefined;
        if (!name) return through;
        if (RUNNER.test(name) || (through && through !== name)) return undefined;
        through = name;
    }
    return undefined;
}

/**
 * @param {string} use
 * @param {number} length
 */
function drawFor(use, length, drawer = findDrawer()) {
    return drawer === undefined ? undefined : draw(`${use} ${drawer}`, length);
}

/**
 * @param {Buffer} bytes
 * @returns {number} in [0, 1), with all 53 bits
 */
function fractionIn(bytes, at = 0) {
    return ((bytes.readUInt32LE(at) >>> 11) * 2 ** 32 + bytes.readUInt32LE(at + 4)) / 2 ** 53;
}

/**
 * The calls of Math.random from one place, since the thread last waited or entered a scope.
 * @type {{count: number, drawer?: string, entry?: number, block?: Buffer}}
 */
let run = { count: 0 };

function drawFraction() {
    if (!run.count) Promise.resolve().then(() => (run = { count: 0 }));
    const entry = countEntries();
    if (run.count < LOOP_DRAWS || run.entry !== entry) {
        const drawer = findDrawer();
        run = { drawer, entry, count: drawer === run.drawer && entry === run.entry ? run.count + 1 : 1 };
        const bytes = drawer === undefined ? undefined : drawFor("fraction", 8, drawer);
        return bytes && fractionIn(bytes);
    }
    if (run.drawer === undefined) return undefined;
    const at = (8 * (run.count++ - LOOP_DRAWS)) % BLOCK_BYTES;
    if (!at) run.block = drawFor("fractions", BLOCK_BYTES, run.drawer);
    return run.block && fractionIn(run.block, at);
}

/** @param {Math} math of this thread, or of a runner's sandbox */
function seedMath(math) {
    if (isSeeded) wrap(math, "random", (original) => guarded(drawFraction) ?? original());
}

/** @param {Buffer} bytes */
function uuidOf(bytes) {
    bytes[6] = (bytes[6] & 0x0f) | 0x40;
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    return bytes.toString("hex").replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

function seedChance() {
    if (!isSeeded) return;
    seedMath(Math);
    for (const owner of [crypto, Object.getPrototypeOf(crypto.webcrypto)]) {
        wrap(owner, "randomUUID", (original, self, args) => {
            const random = original.apply(self, args);
            const bytes = guarded(() => drawFor("UUID", 16));
            return bytes ? uuidOf(bytes) : random;
        });
    }
    wrap(crypto, "randomInt", (original, self, args) => {
        const bytes = guarded(() => drawFor("integer", 8));
        if (!bytes) return original.apply(self, args);
        const callback = typeof args.at(-1) === "function" ? args.pop() : undefined;
        original.apply(self, args); // For its checks of the range.
        const [min, max] = args[1] === undefined ? [0, args[0]] : args;
        const value = min + Number(bytes.readBigUInt64LE() % BigInt(max - min));
        return callback ? process.nextTick(callback, undefined, value) : value;
    });
}

module.exports = { seedChance, seedMath };
