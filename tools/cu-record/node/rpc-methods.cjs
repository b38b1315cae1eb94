// The JSON-RPC methods that run transactions: where their requests hold them, and what their replies say of each.
"use strict";

const { call } = require("./rpc-client.cjs");
const { fromBase58 } = require("./wire.cjs");

/**
 * @typedef {import("./results.cjs").Answer} Answer
 * @typedef {(Answer | undefined)[]} Answers one for each transaction, and nothing for one that the node did not run
 *
 * @typedef {object} Method
 * @property {boolean} isSent whether its transactions stay on the ledger, once the node has accepted them
 * @property {(params: any[]) => Buffer[]} wiresIn
 * @property {(reply: any, route: import("./rpc-client.cjs").Route, wires: Buffer[]) => Answers | Promise<Answers>} read
 */

const PREFLIGHT_FAILURE = -32002;
const METHOD_NOT_FOUND = -32601;

/**
 * @param {unknown} texts
 * @param {unknown} encoding
 */
function decode(texts, encoding) {
    const strings = [texts].flat().filter((text) => typeof text === "string");
    return strings.map((text) => (encoding === "base64" ? Buffer.from(text, "base64") : fromBase58(text)));
}

/**
 * @param {"simulated" | "refused"} kind
 * @param {any} value of a simulation
 * @returns {Answer | undefined}
 */
function answerOf(kind, value) {
    if (!value?.err && !value?.logs) return undefined;
    const { err, logs, unitsConsumed: computeUnitsConsumed, innerInstructions, loadedAddresses } = value;
    const meta = { err, logMessages: logs ?? [], computeUnitsConsumed, innerInstructions, loadedAddresses };
    return { kind, meta, effects: { returnData: value.returnData?.data?.[0] } };
}

/**
 * @param {"simulated" | "refused"} kind
 * @param {any} reply
 * @returns {Answers}
 */
function answersOfBundle(kind, reply) {
    return (reply.result?.value?.transactionResults ?? []).map((/** @type {any} */ value) => answerOf(kind, value));
}

/**
 * A bundle that fails leaves nothing on the ledger and has no logs in its reply, so they come from a simulation.
 * @type {Method["read"]}
 */
async function readRefusedBundle({ error }, route, wires) {
    if (error.code === METHOD_NOT_FOUND) return [];
    const none = wires.map(() => null);
    const reply = await call(route, "simulateBundle", [
        { encodedTransactions: wires.map((wire) => wire.toString("base64")) },
        { transactionEncoding: "base64", preExecutionAccountsConfigs: none, postExecutionAccountsConfigs: none },
    ]).catch(() => undefined);
    if (reply?.result || (reply?.error && reply.error.code !== METHOD_NOT_FOUND))
        return answersOfBundle("refused", reply);
    return wires.map(() => ({ lost: `the node refused its bundle, and gave no logs: ${error.message}` }));
}

/** @type {Method["read"]} */
function readProfile({ result }) {
    const profile = result?.value?.transactionProfile;
    if (!profile) return [];
    const { errorMessage: err, logMessages: logs, computeUnitsConsumed: unitsConsumed } = profile;
    return [answerOf("simulated", { err, logs, unitsConsumed })];
}

/** @type {Record<string, Method>} */
const METHODS = {
    sendTransaction: {
        isSent: true,
        wiresIn: ([text, options]) => decode(text, options?.encoding),
        read: ({ error }) => (error.code === PREFLIGHT_FAILURE ? [answerOf("refused", error.data)] : []),
    },
    sendBundle: {
        isSent: true,
        wiresIn: ([texts, options]) => decode(texts, options?.encoding),
        read: readRefusedBundle,
    },
    simulateTransaction: {
        isSent: false,
        wiresIn: ([text, options]) => decode(text, options?.encoding),
        read: ({ result }) => [answerOf("simulated", result?.value)],
    },
    simulateBundle: {
        isSent: false,
        wiresIn: ([bundle, options]) => decode(bundle?.encodedTransactions, options?.transactionEncoding ?? "base64"),
        read: (reply) => answersOfBundle("simulated", reply),
    },
    surfnet_profileTransaction: { isSent: false, wiresIn: ([text]) => decode(text, "base64"), read: readProfile },
};

module.exports = { METHODS };
