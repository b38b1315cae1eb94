// Under `cu-ci test --profile`, hands each transaction's register traces to cu-trace as one folder.
// cu-trace(1) describes the queue.
"use strict";

const { mkdirSync, readdirSync, renameSync, rmSync } = require("node:fs");
const { isMainThread, threadId } = require("node:worker_threads");
const { guarded } = require("./spool.cjs");

const { now } = Date;
const QUEUE = process.env.CU_TRACE_QUEUE;
/** LiteSVM reads its name from the real environment, so a process's threads share it, and take turns to create it. */
const RUNNING = `${QUEUE}/running/${process.pid}`;
const MAX_READY = 8;
const PATIENCE_MS = 30_000;

let isReaderGone = false;

function turnTracingOn() {
    if (QUEUE && isMainThread) process.env.SBF_TRACE_DIR = RUNNING;
}

/** @param {() => boolean} isDone */
function waitUntil(isDone) {
    const deadline = now() + PATIENCE_MS;
    while (!isDone()) {
        if (now() > deadline) return false;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
    return true;
}

function takeTurn() {
    isReaderGone ||= !waitUntil(() => readdirSync(`${QUEUE}/ready`).length < MAX_READY);
    waitUntil(() => {
        try {
            mkdirSync(RUNNING);
            return true;
        } catch (error) {
            if (/** @type {NodeJS.ErrnoException} */ (error).code === "EEXIST") return false;
            throw error;
        }
    });
}

function handOver() {
    if (isReaderGone) return void rmSync(RUNNING, { recursive: true, force: true });
    const name = `${process.pid}-${threadId}-${process.hrtime.bigint()}`;
    renameSync(RUNNING, `${QUEUE}/ready/${name}`);
    return name;
}

/**
 * @template T
 * @param {() => T} run one transaction
 * @returns {{result: T, traces?: string}} with the name of its folder
 */
function traced(run) {
    if (!QUEUE) return { result: run() };
    guarded(takeTurn);
    try {
        return { result: run(), traces: guarded(handOver) };
    } catch (error) {
        guarded(handOver);
        throw error;
    }
}

module.exports = { turnTracingOn, traced };
