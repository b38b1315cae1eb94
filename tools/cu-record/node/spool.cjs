// Writes this thread's file in the spool. Each line goes out at once, since runners kill their workers.
"use strict";

// Taken now, before a test can mock them.
const { openSync, renameSync, writeFileSync, writeSync } = require("node:fs");
const { threadId } = require("node:worker_threads");
const { instructionsId, signatureOf } = require("./wire.cjs");

/**
 * @typedef {object} Sample A transaction on its way to a runtime.
 * @property {string} test
 * @property {number} attempt
 * @property {Buffer} wire
 *
 * @typedef {object} Meta As in JSON-RPC.
 * @property {unknown} err
 * @property {string[] | null} logMessages
 * @property {number} [computeUnitsConsumed]
 * @property {unknown} [innerInstructions]
 * @property {unknown} [loadedAddresses]
 *
 * @typedef {object} State
 * @property {unknown[][]} before
 * @property {unknown[][]} [after]
 * @property {string} [returnData]
 * @property {number} [computeLimit]
 * @property {number} [heapBytes]
 *
 * @typedef {object} Outcome
 * @property {"sent" | "simulated" | "refused"} kind
 * @property {string} runtime
 * @property {Meta} meta
 * @property {State} [state]
 * @property {string} [traces]
 */

const PATH = `${process.env.CU_RECORD_DIR}/${process.pid}-${threadId}-${process.hrtime.bigint()}`;
/** These depend on timing alone, and the suite sends the transaction again or has sent it before. */
const NO_SAMPLE = /^"(AlreadyProcessed|AccountInUse|This transaction has already been processed|Account in use)"$/;

/** @type {number | undefined} */
let file;
/** Until a line that a later one can replace is written, none needs an id. */
let needsIds = false;
let isBroken = false;

/** Tells cu-record that lines are missing. A new name takes no room, and a new file may have to wait for some. */
function markBroken() {
    if (file === undefined) ifPossible(() => writeFileSync(`${PATH}.broken`, ""));
    else ifPossible(() => renameSync(`${PATH}.ndjson`, `${PATH}.broken`));
}

/** @param {object} line */
function write(line) {
    if (isBroken) return markBroken();
    try {
        file ??= openSync(`${PATH}.ndjson`, "a");
        writeFileSync(file, `${JSON.stringify(line)}\n`);
    } catch (error) {
        const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
        isBroken = true;
        markBroken();
        process.on("exit", markBroken);
        const hasRecordingEnded = code === "ENOENT";
        if (!hasRecordingEnded) ifPossible(() => writeSync(2, `cu-record: cannot write ${PATH}.ndjson: ${message}\n`));
    }
}

/**
 * @param {Sample} sample
 * @param {Outcome} outcome
 * @param {boolean} [settles] whether it answers a pending line
 */
function writeOutcome({ test, attempt, wire }, { kind, runtime, meta, state, traces }, settles) {
    if (meta.err && NO_SAMPLE.test(JSON.stringify(meta.err))) return write({ test, attempt, settles });
    needsIds ||= kind !== "sent";
    const id = needsIds ? instructionsId(wire) : undefined;
    // A call that failed in preflight is a sample even if the test then makes the same call again.
    const hasRun = needsIds && kind !== "simulated" && meta.logMessages?.length;
    const signature = hasRun ? signatureOf(wire).toString("base64") : undefined;
    const record = { transaction: [wire.toString("base64"), "base64"], meta, cuTraces: traces };
    write({ test, attempt, runtime, kind, id, signature, settles, state, record });
}

/**
 * @param {Sample} sample
 * @param {string} why
 * @param {boolean} [settles]
 */
function writeLost({ test, attempt, wire }, why, settles) {
    const record = { cuLost: why, transaction: [wire.toString("base64"), "base64"] };
    write({ test, attempt, kind: "lost", settles, record });
}

/** @param {unknown} error */
function reportFault(error) {
    write({ problem: `The hook for Node failed, so the recording is incomplete: ${error}` });
    write({ test: "(recorder)", kind: "lost", record: { cuLost: "the hook for Node failed" } });
}

/**
 * Runs our own code, whose faults must spoil the recording and leave the tests alone.
 * @template T
 * @param {() => T} work
 * @returns {T | undefined}
 */
function guarded(work) {
    try {
        return work();
    } catch (error) {
        reportFault(error);
        return undefined;
    }
}

/**
 * For work that the recording can do without, such as that on a transaction's state.
 * @template T
 * @param {() => T} work
 * @returns {T | undefined}
 */
function ifPossible(work) {
    try {
        return work();
    } catch {
        return undefined;
    }
}

module.exports = { write, writeOutcome, writeLost, reportFault, guarded, ifPossible };
