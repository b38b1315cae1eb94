// Asks a node for the results of what was sent to it, while the tests go on.
// Run as a program, it does so for a process that cannot wait any other way.
"use strict";

const { readFileSync } = require("node:fs");
const { PATIENCE_MS, call, pause, runBlocking } = require("./rpc-client.cjs");
const { ifPossible, reportFault, write, writeLost, writeOutcome } = require("./spool.cjs");

const { now } = Date; // Taken now, before a test can fake it.

const LONGEST_PAUSE_MS = 200;

/**
 * @typedef {object} Result
 * @property {import("./spool.cjs").Outcome["kind"]} kind
 * @property {import("./spool.cjs").Meta} meta
 * @property {import("./rpc-state.cjs").Effects} effects
 *
 * @typedef {Result | {lost: string}} Answer
 * @typedef {{route: import("./rpc-client.cjs").Route, signature: string}} Question
 *
 * @typedef {object} Entry
 * @property {import("./spool.cjs").Sample} sample
 * @property {string} runtime
 * @property {(result: Result) => import("./spool.cjs").State | undefined} findState
 * @property {Question} [question] for a transaction that the node accepted
 * @property {Answer} [answer]
 */

/** Lines are written in the order of sending, whichever result comes first. @type {Entry[]} */
const queue = [];

/**
 * @param {Question} question
 * @param {() => void} [onMiss] called each time that the node has no result yet
 * @returns {Promise<Answer>}
 */
async function ask({ route, signature }, onMiss) {
    if (!route.options) return { lost: "the node is not on a TCP port, so its result could not be asked for" };
    const deadline = now() + PATIENCE_MS;
    const options = { commitment: "confirmed", encoding: "base64", maxSupportedTransactionVersion: 1 };
    let why = `the node had no result after ${PATIENCE_MS / 1000} s`;
    for (let wait = 5; now() < deadline; wait = Math.min(2 * wait, LONGEST_PAUSE_MS)) {
        const found = await call(route, "getTransaction", [signature, options]).catch(() => undefined);
        if (found?.result?.meta) {
            const { slot, meta: given } = found.result;
            const { err, logMessages, computeUnitsConsumed, innerInstructions, loadedAddresses } = given;
            const meta = { err, logMessages, computeUnitsConsumed, innerInstructions, loadedAddresses };
            const balances = { payerBefore: given.preBalances?.[0], payerAfter: given.postBalances?.[0] };
            return { kind: "sent", meta, effects: { slot, ...balances, returnData: given.returnData?.data?.[0] } };
        }
        if (!found && wait === LONGEST_PAUSE_MS) return { lost: "the node stopped before it gave the result" };
        if (found?.error) why = `the node answered getTransaction with: ${found.error.message}`;
        onMiss?.();
        await pause(wait);
    }
    return { lost: why };
}

/** @param {Entry} entry */
function writeEntry({ sample, runtime, findState, answer }) {
    if (!answer) return; // Its pending line stays unanswered.
    if ("lost" in answer) writeLost(sample, answer.lost, true);
    else writeOutcome(sample, { ...answer, runtime, state: ifPossible(() => findState(answer)) }, true);
}

/**
 * Keeps a place for a transaction that is being sent.
 * @param {Entry} entry
 */
function expect(entry) {
    queue.push(entry);
    write({ test: entry.sample.test, attempt: entry.sample.attempt, kind: "pending" });
    return entry;
}

/**
 * @param {Entry} entry
 * @param {Answer | undefined} answer nothing if it is no sample after all
 */
function fulfil(entry, answer) {
    if (!queue.includes(entry)) return; // `settle` was there first.
    entry.answer = answer;
    if (!answer) {
        queue.splice(queue.indexOf(entry), 1);
        write({ test: entry.sample.test, attempt: entry.sample.attempt, settles: true });
    }
    while (queue[0]?.answer) writeEntry(/** @type {Entry} */ (queue.shift()));
}

/** Blocks until every result is written, for when the node or this process is about to end. */
function settle() {
    const open = queue.filter((entry) => entry.question && !entry.answer);
    if (open.length) {
        try {
            const questions = open.map((entry) => entry.question);
            const answers = runBlocking(__filename, questions);
            open.forEach((entry, index) => (entry.answer = answers[index]));
        } catch (error) {
            reportFault(error);
        }
    }
    const unanswered = queue.filter((entry) => !entry.answer);
    queue.splice(0, queue.length, ...unanswered).forEach(writeEntry);
}

if (require.main === module) {
    /** @type {Question[]} */
    const questions = JSON.parse(readFileSync(0, "utf8"));
    Promise.all(questions.map((each) => ask(each))).then((answers) => process.stdout.write(JSON.stringify(answers)));
}

module.exports = { ask, expect, fulfil, settle };
