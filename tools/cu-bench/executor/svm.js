// LiteSVM's native package alone, which takes transactions as bytes and needs no other package.
import { existsSync } from "node:fs";
import { load, NOT_INSTALLED } from "./packages.js";

const LIBC = process.platform !== "linux" ? "" : existsSync("/etc/alpine-release") ? "-musl" : "-gnu";
const PACKAGE = `litesvm-${process.platform}-${process.arch}${LIBC}`;

/**
 * @typedef {import("litesvm/dist/internal.js").LiteSvm} LiteSvm
 * @typedef {ReturnType<LiteSvm["sendLegacyTransaction" | "simulateLegacyTransaction"]>} Result
 */

const { version } = load(`${PACKAGE}/package.json`);
// Where ours is missing, the search may end at the one that the project's own tests use.
if (version !== load("./package.json").dependencies.litesvm) throw new Error(NOT_INSTALLED);

export const name = `litesvm ${version}`;
/** @type {typeof import("litesvm/dist/internal.js")} */
export const binding = load(PACKAGE);

/** One that takes any transaction, unsigned and any number of times, and keeps its whole log. */
export function newSvm() {
    const svm = new binding.LiteSvm();
    svm.setSigverify(false);
    svm.setBlockhashCheck(false);
    svm.setTransactionHistory(0n);
    svm.setLogBytesLimit(null);
    return svm;
}

/**
 * The error as JSON-RPC spells it. The binding has the names only in its debug text.
 * @param {Result} result
 */
function errorOf(result) {
    if (!(result instanceof binding.FailedTransactionMetadata)) return null;
    const text = /err: (.*?), meta: /.exec(result.toString())?.[1] ?? "unknown error";
    const parts = /^InstructionError\((\d+), (Custom\((\d+)\)|.*)\)$/.exec(text);
    if (!parts) return text;
    const [, index, name, code] = parts;
    return { InstructionError: [Number(index), code ? { Custom: Number(code) } : name] };
}

/** @param {Result} result */
export const metaOf = (result) => ("meta" in result ? result.meta() : result);

/**
 * @param {Result} result
 * @returns {import("./ledger.js").Outcome}
 */
export function outcomeOf(result, meta = metaOf(result)) {
    return { err: errorOf(result), logs: meta.logs(), unitsConsumed: Number(meta.computeUnitsConsumed()) };
}
