// Says which accounts make up a transaction's state, and writes their data to the spool once.
"use strict";

const { createHash } = require("node:crypto");
const { write } = require("./spool.cjs");
const { fromBase58, readMessage } = require("./wire.cjs");

/**
 * Addresses are base64 here, as in the spool.
 * @typedef {object} Account
 * @property {unknown[]} entry as the spool has it
 * @property {boolean} [isCode] whether it is a program, or holds one
 * @property {number} [slot] if it is the clock
 * @property {Buffer} [table] the addresses, if it is a lookup table
 * @property {string} [programData] where the code is, if it is an upgradeable program
 *
 * @typedef {{owner: Uint8Array, lamports: bigint | string, executable: boolean, data: Uint8Array}} Fields
 * @typedef {{before: Account[], writable: string[]}} Snapshot
 */

/** @param {Uint8Array} bytes */
const toBase64 = (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64");
/** @param {string} text base58 */
const addressOf = (text) => toBase64(fromBase58(text));

const INSTRUCTIONS = addressOf("Sysvar1nstructions1111111111111111111111111");
const TABLE_PROGRAM = addressOf("AddressLookupTab1e1111111111111111111111111");
const UPGRADEABLE_LOADER = addressOf("BPFLoaderUpgradeab1e11111111111111111111111");
const CLOCK = addressOf("SysvarC1ock11111111111111111111111111111111");
/** These are large, and change with each slot. */
const HISTORIES = [
    addressOf("SysvarS1otHashes111111111111111111111111111"),
    addressOf("SysvarStakeHistory1111111111111111111111111"),
];
/** Programs read these by syscall, so they need not be among the keys. */
const SYSVARS = [
    CLOCK,
    addressOf("SysvarRent111111111111111111111111111111111"),
    addressOf("SysvarEpochSchedu1e111111111111111111111111"),
    addressOf("SysvarEpochRewards1111111111111111111111111"),
    addressOf("SysvarLastRestartS1ot1111111111111111111111"),
    ...HISTORIES,
];
const ALL_SYSVARS = [
    ...SYSVARS,
    addressOf("SysvarRecentB1ockHashes11111111111111111111"),
    addressOf("SysvarS1otHistory11111111111111111111111111"),
];
const TABLE_HEADER_BYTES = 56;
const LOADER_TAGS = { program: 2, programData: 3 };
const MAX_REMEMBERED = 50_000;

/** The number of each content in this thread's file, by its hash. @type {Map<string, number>} */
const contents = new Map();
let contentCount = 0;

/** @param {Uint8Array} data */
function contentOf(data) {
    if (!data.length) return 0;
    const hash = createHash("sha256").update(data).digest("base64");
    if (!contents.has(hash)) {
        if (contents.size === MAX_REMEMBERED) contents.clear();
        contents.set(hash, ++contentCount);
        write({ content: contentCount, data: toBase64(data) });
    }
    return contents.get(hash);
}

/**
 * @param {string} address
 * @param {Fields | null | undefined} fields
 * @returns {Account}
 */
function accountOf(address, fields) {
    if (!fields || !BigInt(fields.lamports)) return { entry: [address] };
    const { lamports, executable, data } = fields;
    const owner = toBase64(fields.owner);
    const entry = [address, owner, String(lamports), executable, contentOf(data)];
    if (address === CLOCK && data.length >= 8) return { entry, slot: Number(Buffer.from(data).readBigUInt64LE()) };
    if (owner === TABLE_PROGRAM) return { entry, table: Buffer.from(data.subarray(TABLE_HEADER_BYTES)) };
    if (owner !== UPGRADEABLE_LOADER) return { entry, isCode: executable };
    const programData = data[0] === LOADER_TAGS.program ? toBase64(data.subarray(4, 36)) : undefined;
    return { entry, isCode: executable || data[0] === LOADER_TAGS.programData, programData };
}

/**
 * Yields the addresses that it needs next, and is given their accounts, so that it serves runtimes that answer at once
 * and those that answer later.
 * @param {Buffer} wire
 * @param {string[]} sysvars
 * @returns {Generator<string[], Snapshot, Account[]>}
 */
function* gather(wire, sysvars) {
    /** @type {Map<string, Account>} */
    const found = new Map();
    /**
     * @param {string[]} addresses
     * @returns {Generator<string[], void, Account[]>}
     */
    function* read(addresses) {
        const wanted = [...new Set(addresses)].filter((address) => address !== INSTRUCTIONS && !found.has(address));
        if (wanted.length) (yield wanted).forEach((account, index) => found.set(wanted[index], account));
    }
    const { keys, lookups, isWritable } = readMessage(wire);
    const addresses = keys.map(toBase64);
    yield* read([...addresses, ...lookups.map(({ table }) => toBase64(table)), ...sysvars]);
    for (const { table, index } of lookups) {
        const address = found.get(toBase64(table))?.table?.subarray(32 * index, 32 * index + 32);
        // The runtime refuses a transaction whose table lacks an address. The table itself keeps the place.
        addresses.push(toBase64(address?.length === 32 ? address : table));
    }
    yield* read(addresses);
    yield* read([...found.values()].flatMap(({ programData }) => programData ?? []));
    const writable = addresses.filter((address, index) => isWritable(index) && address !== INSTRUCTIONS);
    return { before: [...found.values()], writable: [...new Set(writable)] };
}

/**
 * @param {Buffer} wire
 * @param {(address: string) => Account} read
 */
function snapshotNow(wire, read) {
    const steps = gather(wire, SYSVARS);
    let step = steps.next();
    while (!step.done) step = steps.next(step.value.map(read));
    return step.value;
}

/**
 * @param {Buffer} wire
 * @param {(addresses: string[]) => Promise<Account[]>} read
 * @param {string[]} [sysvars]
 */
async function snapshotLater(wire, read, sysvars = SYSVARS) {
    const steps = gather(wire, sysvars);
    let step = steps.next();
    while (!step.done) step = steps.next(await read(step.value));
    return step.value;
}

/**
 * @param {Account[]} before
 * @param {Account[] | undefined} after
 * @param {Uint8Array | undefined} returned
 * @returns {import("./spool.cjs").State}
 */
function stateOf(before, after, returned) {
    return {
        before: before.map(({ entry }) => entry),
        after: after?.map(({ entry }) => entry),
        returnData: returned?.length ? toBase64(returned) : undefined,
    };
}

module.exports = {
    CLOCK,
    HISTORIES,
    SYSVARS,
    ALL_SYSVARS,
    toBase64,
    addressOf,
    accountOf,
    snapshotNow,
    snapshotLater,
    stateOf,
};
