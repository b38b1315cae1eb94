"use strict";

const { takeState, watchChanges } = require("./litesvm-state.cjs");
const { guarded, ifPossible, writeOutcome } = require("./spool.cjs");
const { noteNewLedger, sampleOf } = require("./tests.cjs");
const { traced } = require("./traces.cjs");
const { toBase58 } = require("./wire.cjs");
const { wrap, beforeNew } = require("./wrap.cjs");

const DEFAULT_LOG_BYTES = 10_000;
const METHODS = /** @type {const} */ ({
    sendLegacyTransaction: "sent",
    sendVersionedTransaction: "sent",
    simulateLegacyTransaction: "simulated",
    simulateVersionedTransaction: "simulated",
});

/**
 * The error as JSON-RPC spells it. The addon has the names only in its debug text.
 * @param {object} failure
 */
function errorOf(failure) {
    const text = /err: (.*?), meta: /.exec(failure.toString())?.[1] ?? "failed";
    const parts = /^InstructionError\((\d+), (Custom\((\d+)\)|.*)\)$/.exec(text);
    if (!parts) return text;
    const [, index, name, code] = parts;
    return { InstructionError: [Number(index), code ? { Custom: Number(code) } : name] };
}

/** @param {any} meta */
function innerInstructionsOf(meta) {
    /** @type {any[][]} */
    const groups = meta.innerInstructions();
    const describe = (/** @type {any} */ inner) => {
        const call = inner.instruction();
        const data = toBase58(call.data());
        return {
            programIdIndex: call.programIdIndex(),
            accounts: [...call.accounts()],
            data,
            stackHeight: inner.stackHeight(),
        };
    };
    return groups.flatMap((group, index) => (group.length ? [{ index, instructions: group.map(describe) }] : []));
}

/**
 * The lines that a limit would have left, by the rule of Agave's log collector.
 * @param {string[]} lines
 * @param {number} limit
 */
function cutLogs(lines, limit) {
    let bytes = 0;
    let isCut = false;
    return lines.flatMap((line) => {
        if (bytes + Buffer.byteLength(line) < limit) {
            bytes += Buffer.byteLength(line);
            return [line];
        }
        const marker = isCut ? [] : ["Log truncated"];
        isCut = true;
        return marker;
    });
}

/**
 * @param {any} addon
 * @param {string} runtime
 */
function hookLiteSvm(addon, runtime) {
    const prototype = addon.LiteSvm?.prototype;
    if (!Object.keys(METHODS).every((method) => prototype?.[method])) return false;
    // The runtime keeps every line for us, and the test is shown those that its own limit allows.
    /** @type {WeakMap<object, number>} */
    const limits = new WeakMap();
    const { setLogBytesLimit } = prototype;
    wrap(prototype, "setLogBytesLimit", (_, svm, [limit]) => {
        limits.set(svm, Number(limit ?? Infinity));
        return setLogBytesLimit.call(svm, null);
    });
    beforeNew(addon, "LiteSvm", () => guarded(noteNewLedger));
    watchChanges(prototype);

    for (const [method, kind] of Object.entries(METHODS)) {
        wrap(prototype, method, (original, svm, args) => {
            if (!limits.has(svm)) svm.setLogBytesLimit(DEFAULT_LOG_BYTES);
            const finishState = ifPossible(() => takeState(svm, Buffer.from(args[0])));
            const { result, traces } = traced(() => original.apply(svm, args));
            guarded(() => {
                const native = result.meta?.() ?? result;
                const logMessages = native.logs();
                const meta = {
                    err: result.err ? errorOf(result) : null,
                    logMessages,
                    computeUnitsConsumed: Number(native.computeUnitsConsumed()),
                    innerInstructions: innerInstructionsOf(native),
                };
                const isRefused = meta.err && !logMessages.length;
                const state = ifPossible(() => finishState?.(result));
                writeOutcome(sampleOf(args[0]), { kind: isRefused ? "refused" : kind, runtime, meta, state, traces });
                const shown = cutLogs(logMessages, limits.get(svm) ?? Infinity);
                if (!shown.includes("Log truncated")) return;
                native.logs = () => [...shown];
                if (result.meta) result.meta = () => native;
            });
            return result;
        });
    }
    return true;
}

module.exports = { hookLiteSvm };
