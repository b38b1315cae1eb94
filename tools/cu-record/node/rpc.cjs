// Sees transactions on their way to a node, through fetch or through node:http as older clients do.
"use strict";

const { ChildProcess } = require("node:child_process");
const { ClientRequest } = require("node:http");
const { expect, settle, waitBriefly } = require("./results.cjs");
const { isSeeded, warnOfEarlyKeys } = require("./seed.cjs");
const { guarded, reportFault, write, writeLost } = require("./spool.cjs");
const { isTool, sampleOf, takeScriptForTest } = require("./tests.cjs");
const { fromBase58, signatureOf, toBase58 } = require("./wire.cjs");
const { wrap, beforeCall } = require("./wrap.cjs");

const LOOPBACK = /^(localhost\.?|127\.\d+\.\d+\.\d+|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/;
const SENDING = /"(sendTransaction|simulateTransaction|sendBundle)"/;
const SOLANA_CALL = /"method":"(surfnet_\w+|requestAirdrop|getLatestBlockhash|sendTransaction)"/;
const PREFLIGHT_FAILURE = -32002;

/**
 * @param {string} url
 * @param {string} method
 * @param {any} reply
 * @returns {import("./results.cjs").Question | undefined} nothing if the node did not take it for a transaction
 */
function questionFor(url, method, reply) {
    if (method === "sendTransaction" && typeof reply?.result === "string") return { url, signature: reply.result };
    const isRefused = reply?.error?.code === PREFLIGHT_FAILURE;
    const value = isRefused ? reply.error.data : reply?.result?.value;
    if (!value) return undefined;
    const { err, logs, unitsConsumed: computeUnitsConsumed, innerInstructions, loadedAddresses } = value;
    const meta = { err, logMessages: logs ?? [], computeUnitsConsumed, innerInstructions, loadedAddresses };
    return { url, reply: { kind: isRefused ? "refused" : "simulated", meta } };
}

/**
 * @param {unknown} body
 * @returns {any[]} the requests or replies of a batch, or the one alone
 */
function parseBatch(body) {
    try {
        return [JSON.parse(String(body))].flat();
    } catch {
        return [];
    }
}

/** @param {any} request */
function sampleIn({ params: [encoded, options] }) {
    return sampleOf(options?.encoding === "base64" ? Buffer.from(encoded, "base64") : fromBase58(String(encoded)));
}

/**
 * @param {URL} url
 * @param {any} request
 */
function refuse(url, request) {
    const problem =
        `cu-record refused to send a transaction to ${url.hostname}, which is not a loopback address: ` +
        "keys are seeded while it records, so anybody could guess them. Pass --no-seed to test against that node.";
    write({ problem });
    writeLost(sampleIn(request), "it was not sent, since the node is not on loopback");
    return new Error(problem);
}

/**
 * @param {() => URL} findUrl
 * @param {unknown} body
 * @returns {{refusal?: Error, takeReply?: (body?: string) => Promise<unknown>}} With no body, the reply was lost on its way,
 * and the transaction may have run.
 */
function inspect(findUrl, body) {
    const text = ArrayBuffer.isView(body)
        ? Buffer.from(body.buffer, body.byteOffset, body.byteLength).toString()
        : body;
    if (typeof text !== "string" || !text.includes('"jsonrpc"')) return {};
    const url = findUrl();
    const isLocal = LOOPBACK.test(url.hostname);
    if (isLocal && !isTool() && SOLANA_CALL.test(text)) {
        takeScriptForTest();
        warnOfEarlyKeys();
    }
    if (!SENDING.test(text)) return {};
    const requests = parseBatch(text).filter((each) => SENDING.test(`"${each?.method}"`) && each.params?.[0]);
    const sending = requests.find(({ method }) => method !== "simulateTransaction");
    if (sending && isSeeded && !isLocal) return { refusal: refuse(url, sending) };
    const waiting = requests.map((request) => {
        const sample = sampleIn(request);
        if (request.method !== "sendBundle") return { request, sample, answer: expect(sample, url.href) };
        writeLost(sample, "bundles are not recorded");
        return { request, sample };
    });
    const takeReply = (/** @type {string | undefined} */ reply) => {
        const replies = parseBatch(reply);
        const answers = waiting.map(({ request, sample, answer }) => {
            let own = replies.length === 1 ? replies[0] : replies.find((each) => each?.id === request.id);
            if (reply === undefined) own = { result: toBase58(signatureOf(sample.wire)) };
            return answer?.(questionFor(url.href, request.method, own)).catch(reportFault);
        });
        return waitBriefly(Promise.all(answers));
    };
    return { takeReply };
}

function watchFetch() {
    wrap(globalThis, "fetch", async (original, self, args) => {
        const [resource, options] = args;
        const findUrl = () => new URL(resource.url ?? resource);
        const hasText = resource?.bodyUsed === false && /json|text\/plain/.test(resource.headers.get("content-type"));
        const body = options?.body ?? (hasText && (await resource.clone().text()));
        const { refusal, takeReply } = guarded(() => inspect(findUrl, body)) ?? {};
        if (refusal) throw refusal;
        if (!takeReply) return original.apply(self, args);
        const response = await original.apply(self, args).catch((/** @type {any} */ error) => {
            guarded(() => takeReply(error?.cause?.code === "ECONNREFUSED" ? "" : undefined));
            throw error;
        });
        const reply = await response
            .clone()
            .text()
            .catch(() => undefined);
        await guarded(() => takeReply(reply));
        return response;
    });
}

/**
 * Reads along without starting the flow, which is for the response's owner to do.
 * @param {import("node:http").IncomingMessage} response
 * @param {(body: string) => void} takeReply
 */
function tap(response, takeReply) {
    /** @type {Buffer[]} */
    const chunks = [];
    beforeCall(response, "push", (_, [chunk]) => {
        if (chunk) chunks.push(chunk);
        else guarded(() => takeReply(Buffer.concat(chunks).toString()));
    });
}

function watchHttp() {
    for (const method of ["write", "end"]) {
        wrap(ClientRequest.prototype, method, (original, request, args) => {
            const findUrl = () => new URL(request.path, `${request.protocol}//${request.getHeader("host")}`);
            const { refusal, takeReply } = guarded(() => inspect(findUrl, args[0])) ?? {};
            if (refusal) return request.destroy(refusal);
            if (takeReply) request.prependOnceListener("response", (/** @type {any} */ reply) => tap(reply, takeReply));
            return original.apply(request, args);
        });
    }
}

function watchNodes() {
    if ("fetch" in globalThis) watchFetch();
    watchHttp();
    process.on("exit", settle);
    beforeCall(ChildProcess.prototype, "kill", settle);
    beforeCall(process, "kill", settle);
}

module.exports = { watchNodes };
