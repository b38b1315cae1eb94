// Follows each transaction that goes to a node: refuses it or takes its state, and then gets its result.
"use strict";

const { ChildProcess } = require("node:child_process");
const { rememberNode } = require("./reruns.cjs");
const { ask, expect, fulfil, settle } = require("./results.cjs");
const { describe, isLoopback, waitAtMost } = require("./rpc-client.cjs");
const { METHODS } = require("./rpc-methods.cjs");
const { Turn, noteCheatcode } = require("./rpc-state.cjs");
const { isSeeded, warnOfEarlyKeys } = require("./seed.cjs");
const { watchConnections } = require("./sockets.cjs");
const { ifPossible, reportFault, write, writeLost } = require("./spool.cjs");
const { isTool, sampleOf, takeScriptForTest } = require("./tests.cjs");
const { signatureOf, toBase58 } = require("./wire.cjs");
const { beforeCall } = require("./wrap.cjs");

/** @typedef {import("./rpc-client.cjs").Route} Route */

const RUNNING = new RegExp(`"(${Object.keys(METHODS).join("|")})"`);
const SOLANA_CALL = /"method":\s*"(surfnet_\w+|requestAirdrop|getLatestBlockhash|sendTransaction)"/;
const CHEATCODE = /"(surfnet_(?!get)\w+)"[^[]*\[\s*"(\w{32,44})"/g;
/** After these, the node behind the gateway may have run the transaction. */
const GATEWAY_FAILURES = [502, 504];
const BRIEF_MS = 20;
const MAX_REMEMBERED = 10_000;

/** Requests that wait for their reply. @type {Set<Request>} */
const underWay = new Set();
/** What a test has had accepted, since clients send a transaction again until it is confirmed. @type {Set<string>} */
const accepted = new Set();

/** One call of a method that runs transactions. */
class Request {
    /** @type {import("./results.cjs").Entry[]} */
    entries = [];
    /** @type {Route | undefined} */
    route;
    /** @type {Turn | undefined} */
    turn;
    /** @type {import("./rpc-client.cjs").About | undefined} */
    about;

    /**
     * @param {{id: unknown, method: string, params: any[]}} call
     * @param {import("./tests.cjs").Scope | undefined} scope
     */
    constructor({ id, method, params }, scope) {
        this.id = id;
        this.method = METHODS[method];
        this.commitment = this.method.isSent ? "processed" : (params[1]?.commitment ?? "finalized");
        this.wires = this.method.wiresIn(params);
        this.samples = this.wires.map((wire) => sampleOf(wire, scope));
        this.key = method + this.wires.map((wire) => wire.toString("base64"));
        this.keyInTest = `${this.samples[0]?.attempt} ${this.samples[0]?.test} ${this.key}`;
    }

    /**
     * @param {Route} route
     * @param {import("./rpc-client.cjs").About} about
     */
    async begin(route, about) {
        const outer = [...underWay].find((other) => other.key === this.key && other.route?.url !== route.url);
        // A proxy in this thread is passing it on. That proxy could not answer while the thread waits for results.
        if (outer) outer.route = route;
        if (outer || accepted.has(this.keyInTest)) return;
        underWay.add(Object.assign(this, { route, about }));
        this.entries = this.samples.map((sample, index) =>
            expect({
                sample,
                runtime: about.name,
                findState: ({ meta, effects }) => this.turn?.stateOf(index, Boolean(meta.err), effects),
            }),
        );
        // A public cluster's providers count each request against the test's own.
        if (about.cluster) return;
        this.turn = ifPossible(() => new Turn(route, this.wires, this.method.isSent, this.commitment));
        await this.turn?.readBefore(about.isSurfpool).catch(() => {});
    }

    /** @param {import("./rpc-methods.cjs").Answers} answers */
    end(answers) {
        underWay.delete(this);
        this.turn?.end();
        this.entries.forEach((entry, index) => fulfil(entry, answers[index]));
    }

    /**
     * Returns when the node has given each result, or has shown that it needs time.
     * @param {Route} route
     */
    async followAccepted(route) {
        if (accepted.size === MAX_REMEMBERED) accepted.clear();
        accepted.add(this.keyInTest);
        underWay.delete(this);
        const hasLanded = this.turn?.readAfter().catch(() => {});
        const results = this.entries.map((entry) => {
            const question = (entry.question = { route, signature: toBase58(signatureOf(entry.sample.wire)) });
            if (isSeeded) ifPossible(() => rememberNode(entry.sample.test, question, this.about?.genesis));
            return new Promise((resolve) => {
                // Surfpool replies just before it stores a result. A test that asks for it at once usually wins that
                // race, and must not lose it because our own request keeps the node busy, so ours goes first.
                const asked = ask(question, () => waitAtMost(asked, BRIEF_MS).then(resolve));
                Promise.all([asked, hasLanded])
                    .then(([answer]) => fulfil(entry, answer))
                    .catch(reportFault)
                    .then(resolve);
            });
        });
        await hasLanded;
        this.turn?.end();
        await Promise.all(results);
    }

    /** @param {any[] | undefined} replies nothing if they were lost on their way, so that it may have run */
    async takeReply(replies) {
        if (!this.route) return;
        const reply = replies?.find((each) => each?.id === this.id) ?? replies?.find((each) => each?.error && !each.id);
        if (this.method.isSent && !reply?.error) await this.followAccepted(this.route);
        else if (reply) this.end(await this.method.read(reply, this.route, this.wires));
        else this.end(this.wires.map(() => ({ lost: "the node's reply to its simulation could not be read" })));
    }
}

/**
 * @param {string | undefined} text
 * @returns {any[] | undefined} the requests or replies of a batch, or the one alone
 */
function parseBatch(text) {
    return ifPossible(() => [JSON.parse(text ?? "")].flat());
}

/**
 * @param {Request} request
 * @param {string} where
 */
function refuse(request, where) {
    const problem =
        `cu-record refused to send a transaction to ${where}: keys are seeded while it records, ` +
        "so anybody could guess them. Pass --no-seed to test against that node.";
    write({ problem });
    request.samples.forEach((sample) => writeLost(sample, "it was not sent, since the node is not local"));
    return new Error(problem);
}

/**
 * @param {Request[]} requests
 * @param {Route} route
 */
async function prepare(requests, route) {
    const sending = isSeeded && requests.find(({ method }) => method.isSent);
    if (sending && route.outside) return refuse(sending, `${route.outside}, which is not a loopback address`);
    const about = await describe(route);
    if (sending && about.cluster) return refuse(sending, `${new URL(route.url).host}, a proxy for ${about.cluster}`);
    // The requests of a batch go out together, so none can wait for another.
    for (const request of requests) {
        await request.begin(route, about);
        if (request !== requests.at(-1)) request.turn?.end();
    }
    return undefined;
}

/** @type {import("./sockets.cjs").Inspect} */
function inspect(text, url, scope) {
    if (isLoopback(url.hostname) && !isTool() && SOLANA_CALL.test(text)) {
        takeScriptForTest();
        warnOfEarlyKeys();
    }
    for (const [, , address] of text.matchAll(CHEATCODE)) noteCheatcode(url.href, address);
    const requests = ((RUNNING.test(text) && parseBatch(text)) || [])
        .filter((call) => Object.hasOwn(METHODS, call?.method) && Array.isArray(call.params))
        .map((call) => new Request(call, scope))
        .filter(({ wires }) => wires.length);
    if (!requests.length) return undefined;
    const cancel = () => requests.forEach((request) => request.end([]));
    return {
        prepare: (route) => prepare(requests, route).catch((error) => void reportFault(error)),
        cancel,
        async takeReply(reply, status) {
            const replies = parseBatch(reply);
            const isTurnedAway = status && status >= 300 && !GATEWAY_FAILURES.includes(status);
            if (isTurnedAway && !replies?.some((each) => each?.error?.code)) return cancel();
            return Promise.all(requests.map((request) => request.takeReply(replies))).catch(reportFault);
        },
    };
}

function watchNodes() {
    watchConnections(inspect);
    process.on("exit", settle);
    beforeCall(ChildProcess.prototype, "kill", settle);
    beforeCall(process, "kill", settle);
}

module.exports = { watchNodes };
