// Says which test is running, if any.
"use strict";

const { AsyncLocalStorage } = require("node:async_hooks");
const { basename, relative } = require("node:path");
const { isPromise } = require("node:util").types;
const { noteNamed, noteUnnamed, usesNodeTest } = require("./names.cjs");

/**
 * @typedef {object} Test A test, a group of them, or a file.
 * @property {string} name
 * @property {number} attempt
 * @property {boolean} hasOwnLedger whether it started a runtime, so that a retry finds none of its accounts
 * @property {Map<string, number>} draws how far it has read each of its random streams
 *
 * @typedef {object} Scope A test's body, or one of the hooks around it.
 * @property {Test} test
 * @property {string} name the capture's `cuTest`
 * @property {boolean} [isOver] known only where tests are followed through their promises
 */

const ROOT = process.env.CU_RECORD_ROOT ?? process.cwd();
/** Set when a test started this process, which is then no test itself unless a runner says so. */
const PARENT_TEST = process.env.CU_RECORD_TEST;
const MOCHA = /^_?mocha(\.js)?$/;

/** @type {Map<string, Test[]>} */
const namesakes = new Map();
/** @type {WeakMap<object, Test>} */
const byTask = new WeakMap();
/**
 * Follows concurrent tests through their promises. It slows promises down, so it is not used for the others.
 * @type {AsyncLocalStorage<() => Scope | undefined>}
 */
const storage = new AsyncLocalStorage();
/** @type {(() => Scope | undefined) | undefined} */
let running;
let isScriptATest = false;
let entryCount = 0;
/** The last that began under `runConcurrently`. @type {Scope | undefined} */
let latest;
/** The scope that first used each connection. @type {WeakMap<object, Scope | undefined>} */
const openers = new WeakMap();

/**
 * @param {string | undefined} file
 * @param {string[]} titles
 * @param {object} [task] the runner's object, which tells apart tests of one name; they are numbered
 * @param {number} [attempt]
 * @returns {Test}
 */
function testOf(file, titles, task, attempt = 0) {
    if (titles.length) noteNamed();
    let test = task && byTask.get(task);
    if (!test) {
        const name = [file && relative(ROOT, file), ...titles].filter(Boolean).join(" > ").replaceAll(`${ROOT}/`, "");
        const known = namesakes.get(name) ?? [];
        namesakes.set(name, known);
        if (!known.length || (task && !attempt)) {
            const number = known.length ? ` (${known.length + 1})` : "";
            known.push({ name: name + number, attempt, hasOwnLedger: false, draws: new Map() });
        }
        test = known[known.length - 1];
        if (task) byTask.set(task, test);
    }
    if (attempt > test.attempt) {
        // On a ledger that outlives the attempt, the same keys would meet their own accounts and fail.
        if (test.hasOwnLedger) test.draws.clear();
        test.attempt = attempt;
    }
    return test;
}

/**
 * @param {Test} test
 * @param {string} [hook] such as "before each"
 * @returns {Scope}
 */
function scopeOf(test, hook) {
    return { test, name: [test.name, hook && `(${hook})`].filter(Boolean).join(" > ") };
}

/** @param {string | undefined} file */
function topLevel(file) {
    return scopeOf(testOf(file, []), "top level");
}

function globalSetUp() {
    return scopeOf(testOf(undefined, []), "global set-up");
}

/** @param {Scope | undefined} scope */
function tellChildren(scope) {
    if (scope && process.env.CU_RECORD_TEST !== scope.name) process.env.CU_RECORD_TEST = scope.name;
    return scope;
}

/** @param {() => Scope | undefined} find gives what runs from now on */
function enter(find) {
    running = find;
    entryCount++;
    tellChildren(find());
}

/**
 * @template T
 * @param {Scope} scope
 * @param {() => T} work which may run beside other tests
 */
function runConcurrently(scope, work) {
    latest = tellChildren(scope);
    entryCount++;
    const result = storage.run(() => scope, work);
    const end = () => (scope.isOver = true);
    if (isPromise(result)) result.then(end, end);
    return result;
}

/** A cheap way to see that the scope is still the same, for code that has not waited since. */
function countEntries() {
    return entryCount;
}

/** Whether the main file is a package's, such as a runner's own process or a build tool. */
function isTool() {
    return /node_modules/.test(process.argv[1] ?? "");
}

/** Mocha loads the files of --require before any test, and a file for node:test may be run with no flag. */
function belongsToRunner() {
    return isTool() ? MOCHA.test(basename(process.argv[1])) : usesNodeTest();
}

function scriptScope() {
    return isTool() ? globalSetUp() : topLevel(process.argv[1]);
}

/** The running test, or nothing in a process that is not known to be a test and so must keep random keys. */
function currentScope() {
    const scope = storage.getStore()?.() ?? running?.();
    if (scope) return tellChildren(scope);
    if (PARENT_TEST !== undefined) return undefined;
    isScriptATest ||= belongsToRunner();
    return isScriptATest ? tellChildren(scriptScope()) : undefined;
}

/** A script under no runner shows that it is a test by using a runtime. */
function takeScriptForTest() {
    isScriptATest = true;
    currentScope();
}

function noteNewLedger() {
    const scope = currentScope();
    if (scope) scope.test.hasOwnLedger = true;
}

/**
 * A client that queues requests for its connections writes them in the context that opened the connection.
 * @param {object} connection
 */
function scopeOnConnection(connection) {
    const scope = currentScope();
    if (!openers.has(connection)) openers.set(connection, scope);
    return scope?.isOver && openers.get(connection) === scope ? latest : scope;
}

/**
 * @param {Uint8Array} wire
 * @returns {import("./spool.cjs").Sample}
 */
function sampleOf(wire, scope = currentScope()) {
    noteUnnamed();
    const test = scope?.name ?? PARENT_TEST ?? scriptScope().name;
    return { test, attempt: scope?.test.attempt ?? 0, wire: Buffer.from(wire) };
}

/** Marks a script that is a test from its start, before it can start a child. */
function watchScript() {
    if (process.env.NODE_TEST_CONTEXT) takeScriptForTest();
}

module.exports = {
    watchScript,
    storage,
    testOf,
    scopeOf,
    topLevel,
    globalSetUp,
    enter,
    runConcurrently,
    countEntries,
    isTool,
    currentScope,
    scopeOnConnection,
    takeScriptForTest,
    noteNewLedger,
    sampleOf,
};
