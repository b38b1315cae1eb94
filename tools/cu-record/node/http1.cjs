// Reads one HTTP/1.1 request or response from the bytes that pass through a socket.
"use strict";

const NOTHING = Buffer.alloc(0);
const DECODERS = /** @type {Record<string, string>} */ ({
    gzip: "unzipSync",
    "x-gzip": "unzipSync",
    deflate: "unzipSync",
    br: "brotliDecompressSync",
    zstd: "zstdDecompressSync",
});

class Message {
    /** The words of its first line. @type {string[]} */
    start = [];
    /** By their names in lower case. @type {Record<string, string>} */
    headers = {};
    /** The body so far. @type {Buffer[]} */
    parts = [];
    isComplete = false;
    /** What has come and is not read yet. Once the message is complete, it is the start of the next. @type {Buffer} */
    rest = NOTHING;
    #steps = this.#read();

    /** @param {Buffer} bytes */
    feed(bytes) {
        this.rest = this.rest.length ? Buffer.concat([this.rest, bytes]) : bytes;
        this.isComplete = Boolean(this.#steps.next().done);
    }

    *#line() {
        let end;
        while ((end = this.rest.indexOf("\r\n")) < 0) yield;
        const line = this.rest.toString("latin1", 0, end);
        this.rest = this.rest.subarray(end + 2);
        return line;
    }

    *#fields() {
        for (let line; (line = yield* this.#line()); ) {
            const colon = line.indexOf(":");
            this.headers[line.slice(0, colon).toLowerCase()] = line.slice(colon + 1).trim();
        }
    }

    /** @param {number} count */
    *#body(count) {
        while (count > 0) {
            while (!this.rest.length) yield;
            const part = this.rest.subarray(0, count);
            this.parts.push(part);
            this.rest = this.rest.subarray(part.length);
            count -= part.length;
        }
    }

    *#read() {
        do {
            this.start = (yield* this.#line()).split(" ");
            yield* this.#fields();
        } while (/^1\d\d$/.test(this.start[1]));
        if (!/chunked/i.test(this.headers["transfer-encoding"])) {
            // With no length, a response lasts until the connection closes.
            const endsAtClose = this.start[0].startsWith("HTTP") && this.start[1] !== "204";
            return yield* this.#body(Number(this.headers["content-length"] ?? (endsAtClose ? Infinity : 0)));
        }
        for (let size; (size = parseInt(yield* this.#line(), 16)); yield* this.#line()) yield* this.#body(size);
        yield* this.#fields();
    }
}

/**
 * @param {{parts: Buffer[], headers: Record<string, any>}} message
 * @returns {string | undefined} nothing if its compression cannot be undone
 */
function textOf({ parts, headers }) {
    const codings = String(headers["content-encoding"] ?? "").toLowerCase();
    /** @type {Buffer} */
    let bytes = Buffer.concat(parts);
    try {
        for (const coding of (codings.match(/[\w-]+/g) ?? []).filter((each) => each !== "identity").reverse()) {
            const isRaw = coding === "deflate" && (bytes[0] & 0x0f) !== 8; // Some servers leave out zlib's header.
            bytes = /** @type {any} */ (require("node:zlib"))[isRaw ? "inflateRawSync" : DECODERS[coding]](bytes);
        }
    } catch {
        return undefined;
    }
    return bytes.toString().replace(/^\uFEFF/, "");
}

module.exports = { Message, textOf };
