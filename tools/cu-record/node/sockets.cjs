// Sees JSON-RPC on this thread's sockets and HTTP/2 streams, which every client uses, and after TLS is taken off.
"use strict";

const http2 = require("node:http2");
const { Socket } = require("node:net");
const { Message, textOf } = require("./http1.cjs");
const { OWN_HEADER, routeOf } = require("./rpc-client.cjs");
const { guarded } = require("./spool.cjs");
const { scopeOnConnection } = require("./tests.cjs");
const { wrap } = require("./wrap.cjs");

/**
 * @typedef {{parts: Buffer[], headers: Record<string, any>, start?: string[]}} Body
 *
 * @typedef {object} Exchange A request that holds transactions.
 * @property {(route: import("./rpc-client.cjs").Route) => Promise<Error | undefined>} prepare gives a refusal, if any
 * @property {(reply?: string, status?: number) => Promise<unknown>} takeReply with nothing if it was lost on its way
 * @property {() => void} cancel for when it was not sent after all
 *
 * @typedef {(text: string, url: URL, scope?: import("./tests.cjs").Scope) => Exchange | undefined} Inspect
 *
 * @typedef {object} Watched
 * @property {Exchange} exchange
 * @property {URL} url
 * @property {string} path
 * @property {Record<string, any>} headers
 */

const REQUEST_LINE = /^POST \S+ HTTP\/1\.[01]\r\n/;
const LOOKAHEAD_BYTES = 4096;

/** Requests that are partly written. @type {WeakMap<Socket, {request: Message, held: Buffer[]}>} */
const writing = new WeakMap();

/** @param {Body} body */
function sizeOf({ parts }) {
    return parts.reduce((sum, part) => sum + part.length, 0);
}

/**
 * Whether what follows could be a transaction. Such a body is held back until it is whole, and any other flows freely.
 * @param {Body} body
 */
function mayHoldTransaction({ parts, headers }) {
    if (headers[OWN_HEADER]) return false;
    if (headers["content-encoding"]) return /json/.test(headers["content-type"]);
    return Buffer.concat(parts, LOOKAHEAD_BYTES).includes('"params"');
}

/**
 * Shows each chunk of a reply to `feed`. The last one waits for the exchange, so that the test cannot go on and change
 * the accounts while they are read.
 * @param {import("node:stream").Duplex} stream
 * @param {Exchange} exchange
 * @param {(chunk: Buffer | null) => Body | undefined} feed gives the body when it is whole
 */
function tapReply(stream, exchange, feed) {
    const { push, destroy } = stream;
    /** @type {(Buffer | null)[]} */
    const held = [];
    let isOver = false;
    const release = () => {
        isOver = true;
        if (stream.push === tap) Object.assign(stream, { push, destroy });
        held.splice(0).forEach((chunk) => push.call(stream, chunk));
    };
    const tap = (/** @type {Buffer | null} */ chunk) => {
        if (isOver) return push.call(stream, chunk);
        const body = held.length ? undefined : guarded(() => feed(chunk));
        if (body) exchange.takeReply(textOf(body), Number(body.start?.[1] ?? body.headers[":status"])).then(release);
        if (!body && !held.length) return push.call(stream, chunk);
        held.push(chunk);
        return true;
    };
    stream.push = tap;
    stream.destroy = (...args) => {
        if (!isOver && !held.length) exchange.takeReply();
        release();
        return destroy.apply(stream, args);
    };
}

/**
 * @param {import("node:stream").Duplex} stream
 * @param {any} connection the socket or the HTTP/2 session
 * @param {Watched[]} watched
 * @returns {Promise<boolean>} whether the request is to be sent
 */
async function prepare(stream, connection, watched) {
    if (connection.connecting) await new Promise((done) => connection.once("connect", done).once("close", done));
    for (const { exchange, url, path, headers } of watched) {
        if (stream.destroyed) break;
        const refusal = await exchange.prepare(routeOf(connection.socket ?? connection, url, path, headers));
        if (refusal) stream.destroy(refusal);
    }
    if (stream.destroyed) watched.forEach(({ exchange }) => exchange.cancel());
    return !stream.destroyed;
}

/**
 * @param {Socket} socket
 * @param {Exchange} exchange
 */
function tapSocketReply(socket, exchange) {
    const reply = new Message();
    tapReply(socket, exchange, (chunk) => {
        if (chunk) reply.feed(chunk);
        return reply.isComplete || !chunk ? reply : undefined;
    });
}

/**
 * @param {Socket} socket
 * @param {Buffer} bytes
 * @param {Inspect} inspect
 * @returns {{held: Buffer[], watched: Watched[]} | undefined} what is to be written now, unless that is `bytes` alone
 */
function takeWrite(socket, bytes, inspect) {
    const scope = scopeOnConnection(socket);
    let request = writing.get(socket)?.request ?? new Message();
    const held = [...(writing.get(socket)?.held ?? []), bytes];
    writing.delete(socket);
    /** @type {Watched[]} */
    const watched = [];
    request.feed(bytes);
    while (request.isComplete) {
        const { start, headers, rest } = request;
        const origin = `${"encrypted" in socket ? "https" : "http"}://${headers.host ?? "localhost"}`;
        if (mayHoldTransaction(request) && URL.canParse(start[1], origin)) {
            const url = new URL(start[1].startsWith("/") ? origin + start[1] : start[1]);
            const exchange = inspect(textOf(request) ?? "", url, scope);
            if (exchange) watched.push({ exchange, url, path: start[1], headers });
        }
        if (!rest.length) return watched.length || held.length > 1 ? { held, watched } : undefined;
        request = new Message();
        request.feed(rest);
    }
    const isHeld = !watched.length && request.parts.length > 0 && mayHoldTransaction(request);
    if (isHeld || sizeOf(request) < LOOKAHEAD_BYTES) writing.set(socket, { request, held: isHeld ? held : [] });
    return { held: isHeld ? [] : held, watched };
}

/**
 * A test may print a request too, and standard output is a socket when it is a pipe.
 * @param {Socket} socket
 * @param {string | Buffer} chunk
 */
function startsPost(socket, chunk) {
    if ("fd" in socket || (chunk[0] !== "P" && chunk[0] !== "P".charCodeAt(0))) return false;
    return REQUEST_LINE.test(typeof chunk === "string" ? chunk : chunk.toString("latin1", 0, LOOKAHEAD_BYTES));
}

/** @param {Inspect} inspect */
function watchSockets(inspect) {
    const { _write: write } = Socket.prototype;
    for (const method of ["_write", "_writev"]) {
        wrap(Socket.prototype, method, (original, socket, args) => {
            /** @type {{chunk: any, encoding: BufferEncoding}[]} */
            const chunks = method === "_writev" ? args[0] : [{ chunk: args[0], encoding: args[1] }];
            if (!writing.has(socket) && !startsPost(socket, chunks[0].chunk)) return original.apply(socket, args);
            const bytes = Buffer.concat(chunks.map(({ chunk, encoding }) => Buffer.from(chunk, encoding)));
            const taken = guarded(() => takeWrite(socket, bytes, inspect));
            if (!taken) return original.apply(socket, args);
            const { held, watched } = taken;
            const done = args.at(-1);
            const send = () => write.call(socket, Buffer.concat(held), /** @type {any} */ ("buffer"), done);
            if (!watched.length) return held.length ? send() : done();
            return prepare(socket, socket, watched).then((isSent) => {
                if (!isSent) return done(socket.errored);
                watched.forEach(({ exchange }) => tapSocketReply(socket, exchange));
                return send();
            });
        });
    }
}

/**
 * @param {import("node:http2").ClientHttp2Stream} stream
 * @param {Exchange} exchange
 */
function tapStreamReply(stream, exchange) {
    /** @type {Body} */
    const reply = { parts: [], headers: {} };
    stream.prependListener("response", (headers) => (reply.headers = headers));
    tapReply(stream, exchange, (chunk) => {
        if (chunk) reply.parts.push(chunk);
        return chunk ? undefined : reply;
    });
}

/**
 * @param {import("node:http2").ClientHttp2Stream} stream
 * @param {Inspect} inspect
 */
function watchStream(stream, inspect) {
    const { session, sentHeaders, write, end } = stream;
    const headers = Object.fromEntries(Object.entries(sentHeaders).map(([name, value]) => [name.toLowerCase(), value]));
    if (headers[":method"] !== "POST" || !session) return;
    const scope = scopeOnConnection(session);
    const path = String(headers[":path"]);
    const url = new URL(`${headers[":scheme"]}://${headers[":authority"] ?? headers.host}${path}`);
    /** @type {Body} */
    const request = { parts: [], headers };
    /** @type {Buffer[]} */
    const held = [];
    /** Says whether the chunk is held back. */
    const take = (/** @type {any[]} */ [chunk, encoding]) => {
        const bytes = chunk?.length && typeof chunk !== "function" ? Buffer.from(chunk, encoding) : Buffer.alloc(0);
        if (held.length || sizeOf(request) < LOOKAHEAD_BYTES) request.parts.push(bytes);
        return mayHoldTransaction(request) && held.push(bytes) > 0;
    };
    const callbackIn = (/** @type {any[]} */ args) => args.find((each) => typeof each === "function");
    wrap(stream, "write", (original, self, args) => {
        if (!guarded(() => take(args))) return original.apply(self, args);
        process.nextTick(() => callbackIn(args)?.());
        return true;
    });
    wrap(stream, "end", (original, self, args) => {
        if (!guarded(() => take(args))) return original.apply(self, args);
        const send = () => original.call(Object.assign(stream, { write, end }), Buffer.concat(held), callbackIn(args));
        const exchange = guarded(() => inspect(textOf(request) ?? "", url, scope));
        if (!exchange) return send();
        stream.end = () => stream;
        prepare(stream, session, [{ exchange, url, path, headers }]).then((isSent) => {
            if (!isSent) return;
            tapStreamReply(stream, exchange);
            send();
        });
        return stream;
    });
}

/** @param {Inspect} inspect */
function watchConnections(inspect) {
    watchSockets(inspect);
    wrap(http2, "connect", (connect, self, args) => {
        const session = connect.apply(self, args);
        wrap(session, "request", (request, _, given) => {
            const stream = request.apply(session, given);
            guarded(() => watchStream(stream, inspect));
            return stream;
        });
        return session;
    });
}

module.exports = { watchConnections };
