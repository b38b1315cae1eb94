// Hooks the runtimes' native classes as they load, beneath whichever wrapper or client the tests use.
"use strict";

const { readFileSync } = require("node:fs");
const { basename, dirname, join } = require("node:path");
const { hookBankrun } = require("./bankrun.cjs");
const { hookLiteSvm } = require("./litesvm.cjs");
const { settle } = require("./results.cjs");
const { warnOfEarlyKeys } = require("./seed.cjs");
const { guarded, write } = require("./spool.cjs");
const { isTool, takeScriptForTest } = require("./tests.cjs");
const { wrap, beforeCall } = require("./wrap.cjs");

/**
 * Its transactions are recorded as any node's are.
 * @param {any} addon
 */
function hookSurfpool(addon) {
    if (addon.Surfnet?.prototype.stop) beforeCall(addon.Surfnet.prototype, "stop", () => guarded(settle));
    return true;
}

/**
 * By the start of the addon's file name. A hook says whether it found what it needs.
 * @type {Record<string, (addon: any, runtime: string) => boolean>}
 */
const HOOKS = { litesvm: hookLiteSvm, "solana-bankrun": hookBankrun, surfpool: hookSurfpool };

/** @param {string} path */
function versionOf(path) {
    for (const folder of [dirname(path), dirname(dirname(path))]) {
        try {
            return JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).version;
        } catch {
            // An addon that was built in place is one folder down in its package.
        }
    }
    return "unknown";
}

/**
 * @param {any} addon
 * @param {string} path
 */
function hookAddon(addon, path) {
    const name = Object.keys(HOOKS).find((each) => basename(path).startsWith(each));
    if (!name) return;
    const runtime = `${name} ${versionOf(path)}`;
    takeScriptForTest();
    if (!isTool()) warnOfEarlyKeys();
    write({ loaded: runtime });
    if (HOOKS[name](addon, runtime)) return;
    write({
        problem:
            `This cu-record does not know ${runtime}, so its transactions were not recorded. ` +
            "Upgrade cu-tools, or print the logs as logs.md describes.",
    });
    write({ test: "(recorder)", kind: "lost", record: { cuLost: `${runtime} is not known` } });
}

function watchAddons() {
    wrap(process, "dlopen", (dlopen, self, args) => {
        dlopen.apply(self, args);
        guarded(() => hookAddon(args[0].exports, args[1]));
    });
}

module.exports = { watchAddons };
