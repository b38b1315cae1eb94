"use strict";

const { Bank, watchChanges, withState } = require("./bankrun-state.cjs");
const { draw, publicKeyOf } = require("./seed.cjs");
const { guarded, ifPossible, reportFault, write, writeLost, writeOutcome } = require("./spool.cjs");
const { noteNewLedger, sampleOf } = require("./tests.cjs");
const { wrap } = require("./wrap.cjs");

const FORMATS = ["LegacyTransaction", "VersionedTransaction"];
/** With the place of `computeMaxUnits` among the arguments. */
const STARTS = { start: 2, startAnchor: 3 };
const FAILURE = "Failed to process transaction: transport transaction error: ";

/**
 * @param {any} prototype
 * @param {string} method one that gives a result with its logs
 * @param {"sent" | "simulated"} kind
 * @param {string} runtime
 */
function record(prototype, method, kind, runtime) {
    wrap(prototype, method, async (original, client, args) => {
        const sample = guarded(() => sampleOf(args[0]));
        if (!sample) return original.apply(client, args);
        write({ test: sample.test, attempt: sample.attempt, kind: "pending" });
        const run = async () => original.apply(client, args);
        const { reply, state } = await withState(client, sample.wire, kind === "sent", run).catch((error) => {
            writeLost(sample, `bankrun gave no result: ${error.message}`, true);
            throw error;
        });
        guarded(() => {
            const { result: err, meta: native } = reply;
            const logMessages = native?.logMessages ?? [];
            const meta = { err, logMessages, computeUnitsConsumed: Number(native?.computeUnitsConsumed ?? 0) };
            writeOutcome(sample, { kind: err && !logMessages.length ? "refused" : kind, runtime, meta, state }, true);
        });
        return reply;
    });
}

/**
 * The payer is drawn in native code. Its lamports move to a seeded key, which keeps the bank's total.
 * @param {any} addon
 * @param {any} context
 * @param {Buffer} secret
 */
async function replacePayer(addon, context, secret) {
    const address = publicKeyOf(secret);
    const old = context.payer.slice(32);
    const account = await context.banksClient.getAccount(old);
    context.setAccount(address, account);
    context.setAccount(old, new addon.Account(0n, account.data, account.owner, false, account.rentEpoch));
    Object.defineProperty(context, "payer", { get: () => Uint8Array.from([...secret, ...address]) });
}

/**
 * @param {any} addon
 * @param {string} runtime
 */
function hookBankrun(addon, runtime) {
    const prototype = addon.BanksClient?.prototype;
    if (!addon.start || !FORMATS.every((format) => prototype?.[`tryProcess${format}`])) return false;
    for (const format of FORMATS) {
        record(prototype, `tryProcess${format}`, "sent", runtime);
        record(prototype, `simulate${format}`, "simulated", runtime);
        // These two give no logs, at least for a failure, so they go by the method that does.
        wrap(prototype, `process${format}`, async (_, client, args) => {
            const { result, meta } = await client[`tryProcess${format}`](...args);
            if (result) throw Object.assign(new Error(FAILURE + result), { code: "GenericFailure" });
            return meta;
        });
        wrap(prototype, `send${format}`, async (_, client, args) => {
            // The queue that this would have joined waits for locked accounts.
            while ((await client[`tryProcess${format}`](...args)).result === "Account in use");
        });
    }
    ifPossible(() => watchChanges(addon.ProgramTestContext.prototype));
    for (const [start, maxUnitsAt] of Object.entries(STARTS).filter(([name]) => addon[name])) {
        wrap(addon, start, async (original, self, args) => {
            guarded(noteNewLedger);
            const secret = guarded(() => draw("payer", 32));
            const context = await original.apply(self, args);
            if (secret) await replacePayer(addon, context, secret).catch(reportFault);
            ifPossible(() => new Bank(context, args[maxUnitsAt]));
            return context;
        });
    }
    return true;
}

module.exports = { hookBankrun };
