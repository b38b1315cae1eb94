// Learns from each runner which test is running. Their objects are internal, and so are typed as `any`.
// Each also waits for a node's results when a group ends, since a hook may then stop the node.
"use strict";

const { AsyncResource } = require("node:async_hooks");
const EventEmitter = require("node:events");
const vm = require("node:vm");
const { seedMath } = require("./chance.cjs");
const { noteNamed, watchForTests } = require("./names.cjs");
const { settle } = require("./results.cjs");
const { seedUniqueAddresses } = require("./seed.cjs");
const { guarded } = require("./spool.cjs");
const { storage, testOf, scopeOf, topLevel, globalSetUp, enter, runConcurrently, watchScript } = require("./tests.cjs");
const { wrap, beforeCall, beforeNew, afterLoad } = require("./wrap.cjs");

/** @type {Record<string, string>} */
const HOOKS = {
    before: "before all",
    beforeAll: "before all",
    beforeEach: "before each",
    afterEach: "after each",
    afterEachAlways: "after each",
    after: "after all",
    afterAll: "after all",
    afterAlways: "after all",
};

/** @param {import("./tests.cjs").Scope | undefined} scope */
function enterScope(scope) {
    enter(() => scope);
}

/**
 * @param {any} task
 * @param {(task: any) => any} parentOf
 * @returns {string[]} the names from the root, which is left out, down to the task
 */
function titlesOf(task, parentOf) {
    const parent = parentOf(task);
    return parent ? [...titlesOf(parent, parentOf), String(task.name)] : [];
}

/**
 * Mocha alone passes with no tests, and is used to run scripts so.
 * @param {any} runner
 */
function hasNoTests(runner) {
    return runner.total === 0 && !runner.isParallelMode?.() && !process.env.MOCHA_WORKER_ID;
}

function watchMocha() {
    /** A hook outside any `describe` does not know its file. @type {WeakMap<object, string | undefined>} */
    const hookFiles = new WeakMap();
    /** @type {string | undefined} */
    let loading;
    /** @type {import("./tests.cjs").Test} */
    let test;
    /** @type {Map<unknown, (subject: any, file: any) => void>} */
    const listeners = new Map();
    listeners.set("pre-require", (_, file) => {
        loading = file ?? undefined;
        enterScope(topLevel(loading));
    });
    listeners.set("post-require", () => enterScope(globalSetUp()));
    for (const event of ["beforeAll", "afterAll"]) listeners.set(event, (hook) => hookFiles.set(hook, loading));
    listeners.set("test", (task) => {
        test = testOf(task.file, task.titlePath(), task, task.currentRetry());
        enterScope(scopeOf(test));
    });
    listeners.set("hook", (hook) => {
        const kind = /^"(.*?)" hook/.exec(hook.title)?.[1] ?? "hook";
        if (kind === "after all") settle();
        const isOfTest = test && kind.endsWith("each");
        // With --parallel, a hook from --require runs for each file, and the same keys would meet on a shared node.
        const file = hook.file ?? hookFiles.get(hook) ?? (process.env.MOCHA_WORKER_ID && loading);
        enterScope(scopeOf(isOfTest ? test : testOf(file, hook.parent.titlePath()), kind));
    });
    listeners.set("hook end", (hook) => {
        if (hook.title.startsWith('"before each"')) enterScope(scopeOf(test));
    });
    listeners.set("suite end", settle);

    const { emit } = EventEmitter.prototype;
    /**
     * @this {any}
     * @param {string | symbol} event
     * @param {any[]} args
     */
    EventEmitter.prototype.emit = function (event, ...args) {
        const listener = listeners.get(event);
        // A suite emits "test" too, as it gains one, and with --parallel the main process repeats its workers' events.
        const isSuiteEvent = listener && this.addTest && event !== "test";
        const isRunnerEvent = listener && this.runTests && args[0] instanceof EventEmitter;
        if (isSuiteEvent || isRunnerEvent) guarded(() => listener(args[0], args[1]));
        if (event === "start" && this.runTests) guarded(() => hasNoTests(this) && noteNamed());
        return emit.call(this, event, ...args);
    };
}

/**
 * @param {any} environment to which jest-circus sends its events, if it has a method for them
 * @param {string} file
 */
function watchJestFile(environment, file) {
    const titles = (/** @type {any} */ task) => titlesOf(task, (each) => each.parent);
    const ofTest = (/** @type {any} */ task) => testOf(file, titles(task), task, Math.max(task.invocations - 1, 0));
    /** @type {import("./tests.cjs").Test} */
    let test;
    const followConcurrentTests = (/** @type {any} */ task) => {
        task.children?.forEach(followConcurrentTests);
        if (!task.concurrent || !task.fn) return;
        wrap(task, "fn", (fn, self, args) => runConcurrently(scopeOf(ofTest(task)), () => fn.apply(self, args)));
    };
    /** @type {Record<string, (event: any, state: any) => void>} */
    const listeners = {
        run_start: (_, state) => followConcurrentTests(state.rootDescribeBlock),
        test_start: (event) => (test = ofTest(event.test)),
        test_fn_start: (event) => enterScope(scopeOf(ofTest(event.test))),
        hook_start({ hook }) {
            if (hook.type === "afterAll") settle();
            const owner = hook.type.endsWith("Each") ? test : testOf(file, titles(hook.parent));
            enterScope(scopeOf(owner, HOOKS[hook.type]));
        },
        test_fn_success: (event) => (test = ofTest(event.test)), // Another may have started meanwhile.
        run_finish: settle,
        teardown: () => enterScope(undefined),
    };
    if (environment.global?.Math) seedMath(environment.global.Math);
    environment.handleTestEvent ??= () => {};
    beforeCall(environment, "handleTestEvent", (_, [event, state]) => {
        guarded(() => listeners[event.name]?.(event, state));
        const copy = environment.global?.process?.env; // This is the one that the tests see.
        if (copy) copy.CU_RECORD_TEST = process.env.CU_RECORD_TEST;
    });
    enterScope(topLevel(file));
}

function watchJest() {
    afterLoad(/jest-runtime\/build\/index\.js$/, (exports) => {
        // Jest loads the tests' modules itself.
        wrap(exports.default.prototype, "requireModuleOrMock", (load, runtime, args) => {
            const loaded = Reflect.apply(load, runtime, args);
            if (args[1] === "@solana/web3.js") guarded(() => seedUniqueAddresses(loaded));
            return loaded;
        });
        beforeNew(exports, "default", (given) => guarded(() => watchJestFile(given[1], given[6])));
    });
}

/**
 * @param {any} task a file, a suite or a test
 * @param {string} file
 */
function vitestScope(task, file) {
    const path = task?.filepath ?? task?.file?.filepath ?? file;
    const { state, hooks = {}, retryCount = 0 } = task?.result ?? {};
    if (!task || (task.tasks && (!state || state === "queued"))) return topLevel(path);
    const project = task.file?.projectName ? [`[${task.file.projectName}]`] : [];
    const titles = [...project, ...titlesOf(task, (each) => (each.filepath ? undefined : (each.suite ?? each.file)))];
    const hook = Object.keys(hooks).findLast((name) => hooks[name] === "run");
    if (task.tasks) return scopeOf(testOf(path, titles), HOOKS[hook ?? "afterAll"]);
    return scopeOf(testOf(path, titles, task, retryCount), hook && HOOKS[hook]);
}

/** @param {any} state the worker's, in which the runner keeps the current task */
function watchVitestWorker(state) {
    if (!state || Object.getOwnPropertyDescriptor(state, "current")?.set) return;
    let { current } = state;
    let isConcurrent = false;
    const findCurrent = () => guarded(() => vitestScope(current, state.filepath));
    const isDone = (/** @type {any} */ task) => task.mode !== "run" || (task.result && task.result.state !== "run");
    Object.defineProperty(state, "current", {
        enumerable: true,
        get: () => current,
        set(task) {
            current = task;
            if (!task || task.tasks?.every(isDone)) guarded(settle);
            isConcurrent ||= Boolean(task?.concurrent);
            // What a finished test leaves behind in its caller's context must not count.
            const find = () => (task?.result?.duration === undefined ? vitestScope(task, state.filepath) : undefined);
            if (isConcurrent) storage.enterWith(() => guarded(find));
            enter(findCurrent);
        },
    });
    enter(findCurrent);
}

/** Vitest runs every file of the project through one of these, by which time its state is in place. */
function watchVitest() {
    const watch = (/** @type {any} */ global) => guarded(() => watchVitestWorker(global?.__vitest_worker__));
    const { runInContext } = vm;
    const sandboxes = new WeakSet();
    beforeCall(vm, "runInThisContext", () => watch(globalThis));
    beforeCall(vm, "runInContext", (_, [, context]) => {
        if (!process.env.VITEST) return;
        if (!sandboxes.has(context)) guarded(() => seedMath(runInContext("Math", context)));
        sandboxes.add(context);
        watch(context);
    });
}

/**
 * @param {any} task a test, a suite or a hook
 * @param {any} context of the test that a hook is run for
 */
function nodeTestScope(task, context) {
    const file = task.entryFile ?? process.argv[1];
    const titles = (/** @type {any} */ each) => titlesOf(each, ({ parent }) => parent);
    if (task.reportedType === "suite") return topLevel(file);
    if (!task.hookType) return scopeOf(testOf(file, titles(task), task));
    const hook = HOOKS[task.hookType];
    if (hook === "after all") settle();
    const owner = task.parentTest ? titles(task.parentTest) : [];
    // The hook's own record, so that it is not counted among the tests of this name.
    const name = hook.endsWith("each") ? [context.fullName ?? [...owner, context.name].join(" > ")] : owner;
    return scopeOf(testOf(file, [...name, `(${hook})`]));
}

/**
 * Calls `listener` with the first object under `prototype` whose constructor sets `property`.
 * @param {object} prototype
 * @param {string} property
 * @param {(instance: any) => void} listener
 */
function catchInstance(prototype, property, listener) {
    Object.defineProperty(prototype, property, {
        configurable: true,
        set(value) {
            Reflect.deleteProperty(prototype, property);
            this[property] = value;
            guarded(() => listener(this));
        },
    });
}

/**
 * Under node:test, each test and hook is an AsyncResource that calls its function in its own scope, and the first is
 * the root. The channel that newer versions document tells of no hook and no parent, so it cannot give names.
 */
function watchNodeTest() {
    catchInstance(AsyncResource.prototype, "subtests", (root) => {
        wrap(Object.getPrototypeOf(root), "runInAsyncScope", (run, task, args) => {
            const scope = guarded(() => nodeTestScope(task, args[1]));
            if (!scope) return Reflect.apply(run, task, args);
            const [fn, self, ...rest] = args;
            return run.call(task, () => runConcurrently(scope, () => fn.apply(self, rest)));
        });
    });
}

/** @param {any} runner */
function watchAvaRunner(runner) {
    const scopeOfRunnable = (/** @type {any} */ { title, metadata }) => {
        const hook = HOOKS[metadata.type];
        if (!hook) return scopeOf(testOf(runner.file, [title]));
        if (hook === "after all") settle();
        const test = hook.endsWith("each") ? [title.slice(title.indexOf(" for ") + " for ".length)] : [];
        return scopeOf(testOf(runner.file, test), hook);
    };
    wrap(runner, "runSingle", (run, self, args) => {
        const scope = guarded(() => scopeOfRunnable(args[0]));
        return scope ? runConcurrently(scope, () => run.apply(self, args)) : run.apply(self, args);
    });
    beforeCall(runner, "saveSnapshotState", () => guarded(settle));
    enter(() => topLevel(runner.file));
}

/** Ava shows its runner to nobody. */
function watchAva() {
    // A worker thread is given its main file only after the preload.
    process.nextTick(() => {
        if (!/[\\/]ava[\\/]lib[\\/]worker[\\/]/.test(process.argv[1] ?? "")) return;
        catchInstance(Object.prototype, "activeRunnables", watchAvaRunner);
    });
}

function watchRunners() {
    for (const watch of [watchMocha, watchJest, watchVitest, watchNodeTest, watchAva, watchScript, watchForTests])
        guarded(watch);
}

module.exports = { watchRunners };
