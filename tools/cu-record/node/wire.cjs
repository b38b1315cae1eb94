// Reads a transaction's wire bytes: legacy, version 0, and version 1 (SIMD-0385).
"use strict";

const { createHash } = require("node:crypto");

const VERSION_0 = 0x80;
const VERSION_1 = 0x81;
const ALPHABET = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
const COMPUTE_BUDGET = fromBase58("ComputeBudget111111111111111111111111111111");

/**
 * @typedef {object} Message
 * @property {Buffer} header the numbers of signers, of those that are read-only, and of other read-only keys
 * @property {Buffer[]} keys
 * @property {{table: Buffer, index: number, isWritable: boolean}[]} lookups which are numbered after the keys
 * @property {{program: number, accounts: Buffer, data: Buffer}[]} calls
 */

/** @param {Uint8Array} bytes */
function toBase58(bytes) {
    let text = "";
    for (let n = BigInt(`0x0${Buffer.from(bytes).toString("hex")}`); n; n /= 58n)
        text = ALPHABET[Number(n % 58n)] + text;
    for (let i = 0; bytes[i] === 0; i++) text = `1${text}`;
    return text;
}

/** @param {string} text */
function fromBase58(text) {
    const bytes = [];
    let n = [...text].reduce((sum, digit) => sum * 58n + BigInt(ALPHABET.indexOf(digit)), 0n);
    for (; n > 0; n >>= 8n) bytes.push(Number(n & 255n));
    for (let i = 0; text[i] === "1"; i++) bytes.push(0);
    return Buffer.from(bytes.reverse());
}

/** Past the end it gives nothing, so bytes that are no transaction make an empty message. */
class Reader {
    /** @param {Buffer} bytes */
    constructor(bytes) {
        this.bytes = bytes;
        this.at = 0;
    }

    /** @param {number} count */
    take(count) {
        this.at += count;
        return this.bytes.subarray(this.at - count, this.at);
    }

    byte() {
        return this.bytes[this.at++] ?? 0;
    }

    /** A compact-u16. */
    length() {
        let value = 0;
        for (const shift of [0, 7, 14]) {
            const byte = this.byte();
            value |= (byte & 0x7f) << shift;
            if (byte < 0x80) break;
        }
        return Math.min(value, this.bytes.length);
    }

    /**
     * @template T
     * @param {() => T} item
     */
    list(item, length = this.length()) {
        return Array.from({ length }, item);
    }
}

/**
 * @param {Reader} reader
 * @returns {Message}
 */
function readVersion0(reader) {
    reader.take(64 * reader.length());
    if (reader.bytes[reader.at] === VERSION_0) reader.take(1);
    const header = reader.take(3);
    const keys = reader.list(() => reader.take(32));
    reader.take(32);
    const bytes = () => reader.take(reader.length());
    const calls = reader.list(() => ({ program: reader.byte(), accounts: bytes(), data: bytes() }));
    const tables = reader.list(() => ({ table: reader.take(32), writable: bytes(), readonly: bytes() }));
    const lookups = [
        ...tables.flatMap(({ table, writable }) => [...writable].map((index) => ({ table, index, isWritable: true }))),
        ...tables.flatMap(({ table, readonly }) => [...readonly].map((index) => ({ table, index, isWritable: false }))),
    ];
    return { header, keys, lookups, calls };
}

/**
 * @param {Reader} reader
 * @returns {Message}
 */
function readVersion1(reader) {
    const header = reader.take(4).subarray(1);
    const settingsMask = [...reader.take(4)].map((byte) => byte.toString(2)).join("");
    reader.take(32);
    const callCount = reader.byte();
    const keys = reader.list(() => reader.take(32), reader.byte());
    reader.take(4 * settingsMask.replaceAll("0", "").length);
    const calls = reader
        .list(() => reader.take(4), callCount)
        .map(([program, accountCount, low, high]) => ({
            program,
            accounts: reader.take(accountCount),
            data: reader.take(low + 256 * high),
        }));
    return { header, keys, lookups: [], calls };
}

/** @param {Buffer} wire */
function readMessage(wire) {
    const { header, keys, lookups, calls } = (wire[0] === VERSION_1 ? readVersion1 : readVersion0)(new Reader(wire));
    const [signers, readonlySigners, readonlyOthers] = header;
    const isWritable = (/** @type {number} */ index) => {
        if (index >= keys.length) return lookups[index - keys.length].isWritable;
        return index < (index < signers ? signers - readonlySigners : keys.length - readonlyOthers);
    };
    return { keys, lookups, calls, isWritable };
}

/**
 * Equal for two transactions that differ only in blockhash, signatures and budget, as a simulation does from what is
 * sent after it.
 * @param {Buffer} wire
 */
function instructionsId(wire) {
    const { keys, lookups, calls } = readMessage(wire);
    const addresses = [...keys, ...lookups.map(({ table, index }) => Buffer.from([...table, index]))];
    const hash = createHash("sha256");
    for (const { program, accounts, data } of calls) {
        if (addresses[program]?.equals(COMPUTE_BUDGET)) continue;
        for (const index of [program, ...accounts]) hash.update(addresses[index] ?? "");
        hash.update(data).update(`${accounts.length},${data.length};`);
    }
    return hash.digest("base64");
}

/** @param {Buffer} wire */
function signatureOf(wire) {
    const start = wire[0] === VERSION_1 ? wire.length - 64 * wire[1] : 1;
    return wire.subarray(start, start + 64);
}

module.exports = { toBase58, fromBase58, readMessage, instructionsId, signatureOf };
