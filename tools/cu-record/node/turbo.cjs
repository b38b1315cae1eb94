// Turborepo gives its tasks NODE_OPTIONS and drops our other variables, so its launcher sends them along in that one.
"use strict";

const { writeFileSync } = require("node:fs");
const { write } = require("./spool.cjs");

const LAUNCHER = /[\\/]\.?bin[\\/]turbo$/;

function passThroughTurbo() {
    if (!LAUNCHER.test(process.argv[1] ?? "")) return;
    const { env } = process;
    const ours = Object.entries(env).filter(([name]) => /^CU_(RECORD|TRACE)_/.test(name));
    const path = `${env.CU_RECORD_DIR}/variables-${process.pid}.cjs`;
    writeFileSync(path, `for (const [name, value] of ${JSON.stringify(ours)}) process.env[name] ??= value;\n`);
    env.NODE_OPTIONS = `--require "${path.replace(/["\\]/g, "\\$&")}" ${env.NODE_OPTIONS}`;
    if (/^(1|true)$/.test(`${env.TURBO_FORCE}`) || process.argv.some((word) => /^--force(=true)?$/.test(word))) return;
    write({ problem: "Turborepo does not run a task that it has cached. Pass it --force, so that no test is missed." });
}

module.exports = { passThroughTurbo };
