// Makes the recorder's own calls to a node, past whatever the tests did to fetch, its dispatcher and the timers.
"use strict";

// Taken now, before a test can fake them.
const { setTimeout } = globalThis;
const http = { ...require("node:http") };
const https = { ...require("node:https") };
const { execFileSync } = require("node:child_process");
const { isIP } = require("node:net");
const { textOf } = require("./http1.cjs");

/**
 * @typedef {object} Route The way to a node, as a test's request took it.
 * @property {string} url
 * @property {string} [outside] the name or address on it that is not loopback
 * @property {import("node:https").RequestOptions} [options] absent for a connection that cannot be made again
 *
 * @typedef {object} About
 * @property {string} name
 * @property {boolean} isSurfpool
 * @property {string} [genesis]
 * @property {string} [cluster] the public one, if the node is that and not a local fork of it
 */

const OWN_HEADER = "x-cu-record";
const PATIENCE_MS = 15_000;
const LOOPBACK = /^(localhost\.?|(::ffff:)?127\.\d+\.\d+\.\d+|0\.0\.0\.0|\[?::1?\]?|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/;
const FRAMING = /^(:|content-|transfer-encoding|accept-encoding|connection|expect)/;
const TOO_MANY_REQUESTS = 429;
const CLUSTERS = /** @type {Record<string, string>} */ ({
    "5eykt4UsFv8P8NJdTREpY1vzqKqZKvdpKuc147dw2N9d": "mainnet",
    EtWTRABZaYq6iMfeYKouRu166VU2xqa1wcaWoxPkrZBG: "devnet",
    "4uhcVJyU9pJkvQyS88uRDiswHXSCkY3zQawwpjk2NsNY": "testnet",
});
/** A validator's wallet holds more lamports than a number can count. */
const LAMPORTS = /("lamports": ?|"(?:pre|post)Balances": ?\[)(\d+)/g;

const agents = { http: new http.Agent({ keepAlive: true }), https: new https.Agent({ keepAlive: true }) };
/** @type {Map<string, Promise<About>>} */
const descriptions = new Map();

/** @param {string} host */
function isLoopback(host) {
    return LOOPBACK.test(host);
}

/** @param {number} ms */
function pause(ms) {
    return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * @param {Promise<unknown>} promise
 * @param {number} ms
 * @returns {Promise<boolean>} whether it came in time
 */
function waitAtMost(promise, ms) {
    return Promise.race([promise.then(() => true), new Promise((done) => setTimeout(done, ms, false).unref())]);
}

/**
 * @param {import("node:net").Socket} socket
 * @param {URL} url
 * @param {string} path which is the whole URL if the socket leads to a proxy
 * @param {Record<string, any>} sent the request's headers, which may hold a key to the node
 * @returns {Route}
 */
function routeOf({ remoteAddress, remotePort }, url, path, sent) {
    const outside = [url.hostname, remoteAddress].find((host) => host && !isLoopback(host));
    if (!remoteAddress) return { url: url.href, outside };
    const name = url.hostname.replace(/^\[|\]$/g, "");
    const port = Number(url.port) || (url.protocol === "https:" ? 443 : 80);
    const isTunnel = path.startsWith("/") && port !== remotePort && Boolean(url.port || outside);
    const headers = Object.fromEntries(Object.entries(sent).filter(([header]) => !FRAMING.test(header)));
    const options = {
        ...(isTunnel ? { host: name, port } : { host: remoteAddress, port: remotePort }),
        path,
        headers: { ...headers, host: url.host },
        servername: isIP(name) ? "" : name,
        rejectUnauthorized: Boolean(outside),
    };
    return { url: url.href, outside, options };
}

/**
 * @param {Route} route
 * @param {string} method
 * @param {unknown[]} params
 * @returns {Promise<{result?: any, error?: any, status?: number}>}
 */
function call({ url, options }, method, params) {
    const [client, agent] = url.startsWith("https") ? [https, agents.https] : [http, agents.http];
    const headers = { ...options?.headers, "content-type": "application/json", [OWN_HEADER]: "1" };
    return new Promise((resolve, reject) => {
        if (!options) throw new Error("the node has no address");
        const request = client.request({ timeout: PATIENCE_MS, ...options, method: "POST", headers, agent });
        request.on("timeout", () => request.destroy(new Error("the node did not answer")));
        request.on("error", (/** @type {NodeJS.ErrnoException} */ error) => {
            const wasClosedWhileIdle = request.reusedSocket && error.code === "ECONNRESET";
            if (wasClosedWhileIdle) resolve(call({ url, options }, method, params));
            else reject(error);
        });
        request.on("response", (response) => {
            /** @type {Buffer[]} */
            const parts = [];
            response.on("data", (part) => parts.push(part));
            response.on("error", reject).on("end", () => {
                try {
                    const text = textOf({ parts, headers: response.headers }) ?? "";
                    resolve({ ...JSON.parse(text.replace(LAMPORTS, '$1"$2"')), status: response.statusCode });
                } catch {
                    resolve({ status: response.statusCode });
                }
            });
        });
        request.end(JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }));
    });
}

/**
 * @param {Route} route
 * @returns {Promise<About>}
 */
async function askAbout(route) {
    const [{ result: version }, { result: genesis, status }] = await Promise.all([
        call(route, "getVersion", []),
        call(route, "getGenesisHash", []),
    ]);
    const surfpool = version?.["surfnet-version"];
    if (surfpool) return { name: `surfpool ${surfpool}`, isSurfpool: true };
    // No local node limits its callers.
    const cluster = status === TOO_MANY_REQUESTS ? "a provider that limits requests" : CLUSTERS[genesis];
    return { name: version ? `solana-core ${version["solana-core"]}` : "a node", isSurfpool: false, genesis, cluster };
}

/** @param {Route} route */
function describe(route) {
    const about =
        descriptions.get(route.url) ??
        askAbout(route).catch(() => {
            descriptions.delete(route.url);
            return /** @type {About} */ ({ name: "a node", isSurfpool: false });
        });
    descriptions.set(route.url, about);
    return about;
}

/**
 * For a thread that cannot wait any other way: runs a file of ours in a process of its own.
 * @param {string} file which reads JSON on its standard input, and writes JSON
 * @param {unknown} input
 */
function runBlocking(file, input) {
    const options = { input: JSON.stringify(input), env: { ...process.env, NODE_OPTIONS: "" }, maxBuffer: Infinity };
    return JSON.parse(execFileSync(process.execPath, [file], options).toString());
}

module.exports = { OWN_HEADER, PATIENCE_MS, isLoopback, pause, waitAtMost, routeOf, call, describe, runBlocking };
