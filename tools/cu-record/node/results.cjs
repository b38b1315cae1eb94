// Asks a node for the results of what was sent to it, while the tests go on.
// Run as a program, it does so for a process that cannot wait any other way.
"use strict";

const { readFileSync } = require("node:fs");
const { reportFault, write, writeLost, writeOutcome } = require("./spool.cjs");

// Taken now, before a test can fake them.
const { fetch, setTimeout, AbortSignal } = globalThis;
const { now } = Date;

const PATIENCE_MS = 15_000;
const LONGEST_PAUSE_MS = 200;
const BRIEF_MS = 20;

/**
 * @typedef {Omit<import("./spool.cjs").Outcome, "runtime">} Reply
 * @typedef {import("./spool.cjs").Outcome | {lost: string}} Answer
 *
 * @typedef {object} Question
 * @property {string} url
 * @property {string} [signature] of a transaction that the node accepted
 * @property {Reply} [reply] when it answered at once, and only the node's name is wanted
 *
 * @typedef {{sample: import("./spool.cjs").Sample, question?: Question, answer?: Answer}} Entry
 */

/** Lines are written in the order of sending, whichever result comes first. @type {Entry[]} */
const queue = [];
/** @type {Map<string, Promise<string>>} */
const names = new Map();

/**
 * @param {string} url
 * @param {string} method
 * @param {unknown[]} params
 */
async function call(url, method, params) {
    const response = await fetch(url, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
        signal: AbortSignal.timeout(PATIENCE_MS),
    });
    return response.json().catch(() => ({}));
}

/** @param {string} url */
function nameOf(url) {
    const describe = (/** @type {any} */ { result }) =>
        result?.["surfnet-version"] ? `surfpool ${result["surfnet-version"]}` : `solana-core ${result["solana-core"]}`;
    const name =
        names.get(url) ??
        call(url, "getVersion", [])
            .then(describe)
            .catch(() => "a node");
    names.set(url, name);
    return name;
}

/**
 * @param {Question} question
 * @returns {Promise<Answer>}
 */
async function ask({ url, signature, reply }) {
    if (reply) return { ...reply, runtime: await nameOf(url) };
    const deadline = now() + PATIENCE_MS;
    const options = { commitment: "confirmed", encoding: "base64", maxSupportedTransactionVersion: 1 };
    let why = `the node had no result after ${PATIENCE_MS / 1000} s`;
    for (let pause = 5; now() < deadline; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
        const found = await call(url, "getTransaction", [signature, options]).catch(() => undefined);
        if (found?.result?.meta) {
            const { err, logMessages, computeUnitsConsumed, innerInstructions, loadedAddresses } = found.result.meta;
            const meta = { err, logMessages, computeUnitsConsumed, innerInstructions, loadedAddresses };
            return { kind: "sent", runtime: await nameOf(url), meta };
        }
        // A connection that the node closed while it was idle fails once.
        if (!found && pause === LONGEST_PAUSE_MS) return { lost: "the node stopped before it gave the result" };
        if (found?.error) why = `the node answered getTransaction with: ${found.error.message}`;
        await new Promise((resolve) => setTimeout(resolve, pause));
    }
    return { lost: why };
}

/** @param {Entry} entry */
function writeEntry({ sample, answer }) {
    if (!answer) return; // Its pending line stays unanswered.
    if ("lost" in answer) writeLost(sample, answer.lost, true);
    else writeOutcome(sample, answer, true);
}

function writeAnswered() {
    while (queue[0]?.answer) writeEntry(/** @type {Entry} */ (queue.shift()));
}

/**
 * Keeps a place for a transaction that is being sent.
 * @param {import("./spool.cjs").Sample} sample
 * @param {string} url
 * @returns {(question: Question | undefined) => Promise<void>} takes the node's reply, or nothing if it is no sample
 */
function expect(sample, url) {
    /** @type {Entry} */
    const entry = { sample };
    queue.push(entry);
    write({ test: sample.test, attempt: sample.attempt, kind: "pending" });
    nameOf(url);
    return async (question) => {
        entry.question = question;
        if (question) {
            entry.answer = await ask(question);
        } else {
            queue.splice(queue.indexOf(entry), 1);
            write({ test: sample.test, attempt: sample.attempt, settles: true });
        }
        writeAnswered();
    };
}

/**
 * Surfpool replies just before it stores a result. A test that asks for it at once usually wins that race, and must not
 * lose it because our own request keeps the node busy, so ours goes first.
 * @param {Promise<unknown>} answers
 */
function waitBriefly(answers) {
    return Promise.race([answers, new Promise((resolve) => setTimeout(resolve, BRIEF_MS).unref())]);
}

/** Blocks until every result is written, for when the node or this process is about to end. */
function settle() {
    const open = queue.filter((entry) => entry.question && !entry.answer);
    if (open.length) {
        try {
            const input = JSON.stringify(open.map((entry) => entry.question));
            const options = { input, env: { ...process.env, NODE_OPTIONS: "" }, maxBuffer: Infinity };
            const output = require("node:child_process").execFileSync(process.execPath, [__filename], options);
            const answers = JSON.parse(output.toString());
            open.forEach((entry, index) => (entry.answer = answers[index]));
        } catch (error) {
            reportFault(error);
        }
    }
    const unanswered = queue.filter((entry) => !entry.answer);
    queue.splice(0, queue.length, ...unanswered).forEach(writeEntry);
}

if (require.main === module) {
    const questions = JSON.parse(readFileSync(0, "utf8"));
    Promise.all(questions.map(ask)).then((answers) => process.stdout.write(JSON.stringify(answers)));
}

module.exports = { expect, settle, waitBriefly };
