// Damages a recording whose tests ran and got no names, as happens when a runner changes inside or is not known.
// The signs of a runner here are not the ones that runners.cjs takes names from, so the two do not fail together.
"use strict";

const { subscribe } = require("node:diagnostics_channel");
const { write } = require("./spool.cjs");

const RUNNER_FILE =
    /node_modules[\\/](?:\.bin[\\/])?[@_]?(mocha|jest|vitest|tinypool|ava|jasmine|uvu|qunit|playwright|cucumber)\b/;

let hasNodeTestRun = false;
/** The highest attempt that this thread has written. */
let told = -1;

function usesNodeTest() {
    return hasNodeTestRun || Boolean(/** @type {any} */ (process).moduleLoadList?.includes("NativeModule test"));
}

function findRunner() {
    const name = RUNNER_FILE.exec(process.argv[1] ?? "")?.[1];
    if (name) return name === "tinypool" ? "vitest" : name;
    if (usesNodeTest()) return "node:test";
    return "it" in globalThis && "describe" in globalThis ? "the test runner" : undefined;
}

/**
 * Only a test's highest attempt is kept, so one name in any process takes back the damage of all the others.
 * @param {number} attempt
 */
function tell(attempt) {
    const runner = told < attempt && findRunner();
    if (!runner) return;
    told = attempt;
    const damage = { kind: "lost", record: { cuLost: `no test under ${runner} got a name` } };
    write({ test: `(no names under ${runner})`, attempt, ...(attempt ? {} : damage) });
}

/** For each transaction, which may have come before the first test. */
function noteUnnamed() {
    // A script may load node:test and run no test.
    const isOnlyLoaded = () => findRunner() === "node:test" && !hasNodeTestRun && !process.env.NODE_TEST_CONTEXT;
    if (told < 0 && !isOnlyLoaded()) tell(0);
}

function noteNamed() {
    tell(1);
}

function watchForTests() {
    subscribe("tracing:node.test:start", () => (hasNodeTestRun = true));
}

module.exports = { usesNodeTest, noteUnnamed, noteNamed, watchForTests };
