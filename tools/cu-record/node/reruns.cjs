// A node that was left running holds the accounts of the last recording, and the same keys would meet them. So each
// file's tests leave a note of the node that they used, and draw other keys for as long as it keeps that ledger.
// Run as a program, it says which of some notes still hold.
"use strict";

const { createHash } = require("node:crypto");
const { existsSync, mkdirSync, readFileSync, readdirSync, renameSync, writeFileSync } = require("node:fs");
const { homedir } = require("node:os");
const { threadId } = require("node:worker_threads");
const { call, runBlocking } = require("./rpc-client.cjs");
const { ifPossible, write } = require("./spool.cjs");

/**
 * @typedef {object} Note
 * @property {string} recording
 * @property {number} round how many recordings the ledger had seen before that one
 * @property {import("./rpc-client.cjs").Route} route
 * @property {string} signature
 * @property {string} [genesis] which outlasts a validator's history, and which Surfpool does not renew
 */

const { CU_RECORD_DIR: SPOOL, CU_RECORD_PROJECT, CU_RECORD_ROOT, CU_RECORD_SEED, XDG_CACHE_HOME } = process.env;
const PATIENCE_MS = 2000;
const LOCAL_URL = /^https?:\/\/(localhost|127\.|\[::1)/;
/** The keys of a global set-up may be used by any file. */
const NO_FILE = "(";

/** @type {Map<string, number>} */
const rounds = new Map();
/** @type {Set<string>} */
const noted = new Set();

/** @param {unknown} value */
function hashOf(value) {
    return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);
}

function findFolder() {
    const project = hashOf([CU_RECORD_PROJECT ?? CU_RECORD_ROOT, CU_RECORD_SEED]);
    return `${XDG_CACHE_HOME || `${homedir()}/.cache`}/cu-tools/nodes/${project}`;
}

const FOLDER = ifPossible(findFolder);
/** A variable that names another node makes it another run. Tests may set variables later, so these are taken now. */
const NAMED_NODES = Object.values(process.env).filter((value) => LOCAL_URL.test(`${value}`));

/** @param {string} test */
function noteNameOf(test) {
    return hashOf([test.startsWith(NO_FILE) ? NO_FILE : test.split(" > ")[0], NAMED_NODES.sort()]);
}

/**
 * @param {string} path
 * @param {unknown} value
 */
function writeWhole(path, value) {
    const draft = `${path}.${process.pid}-${threadId}`;
    writeFileSync(draft, JSON.stringify(value), { mode: 0o600 });
    renameSync(draft, path);
}

/** @param {string} path */
function readJson(path) {
    return JSON.parse(readFileSync(path, "utf8"));
}

/** @param {Note} note */
async function findRound({ recording, round, route, signature, genesis }) {
    if (recording === SPOOL) return round;
    const brief = { ...route, options: { ...route.options, timeout: PATIENCE_MS } };
    if (genesis) return (await call(brief, "getGenesisHash", [])).result === genesis ? round + 1 : 0;
    const { result } = await call(brief, "getSignatureStatuses", [[signature], { searchTransactionHistory: true }]);
    return result.value[0] ? round + 1 : 0;
}

/**
 * The first process that needs them asks the nodes, for all.
 * @returns {Record<string, number>} by the names of the notes
 */
function findRounds() {
    const path = `${SPOOL}/rounds.json`;
    if (existsSync(path)) return readJson(path);
    const names = readdirSync(`${FOLDER}`).filter((name) => !name.includes("."));
    const notes = names.map((name) => readJson(`${FOLDER}/${name}`));
    const found = runBlocking(__filename, notes);
    writeWhole(path, Object.fromEntries(names.map((name, index) => [name, found[index]])));
    return readJson(path);
}

/** @param {string} name */
function roundOfNote(name) {
    if (!existsSync(`${FOLDER}/${name}`)) return 0;
    /** @type {Note} */
    const note = readJson(`${FOLDER}/${name}`);
    if (note.recording === SPOOL) return note.round;
    const round = findRounds()[name] ?? 0;
    const problem =
        `the node at ${new URL(note.route.url).host} still holds the accounts of an earlier recording, so this one ` +
        "drew other keys. Restart the node with an empty ledger to get the same keys, and the same costs, each time.";
    if (round) write({ problem });
    return round;
}

/**
 * @param {string} test
 * @returns {number} how many recordings have run its file on the ledger that it is about to use
 */
function roundOf(test) {
    const file = test.split(" > ", 1)[0];
    if (!rounds.has(file)) rounds.set(file, ifPossible(() => roundOfNote(noteNameOf(test))) ?? 0);
    return rounds.get(file) ?? 0;
}

/**
 * @param {string} test
 * @param {import("./results.cjs").Question} accepted one of its transactions
 * @param {string | undefined} genesis
 */
function rememberNode(test, { route, signature }, genesis) {
    for (const each of [test, NO_FILE]) {
        const file = each.split(" > ", 1)[0];
        if (noted.has(file)) continue;
        noted.add(file);
        const options = { ...route.options, headers: {} }; // Headers may hold secrets.
        const note = { recording: SPOOL, round: roundOf(each), route: { ...route, options }, signature, genesis };
        mkdirSync(`${FOLDER}`, { recursive: true });
        writeWhole(`${FOLDER}/${noteNameOf(each)}`, note);
    }
}

if (require.main === module) {
    /** @type {Note[]} */
    const notes = JSON.parse(readFileSync(0, "utf8"));
    const asked = notes.map((note) => findRound(note).catch(() => 0));
    Promise.all(asked).then((found) => process.stdout.write(JSON.stringify(found)));
}

module.exports = { roundOf, rememberNode };
