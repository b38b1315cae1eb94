// Reads LiteSVM's accounts. Each read copies the data, into memory that is freed only between the event loop's turns,
// so an account is read again only when something may have changed it.
"use strict";

const { ALL_SYSVARS, accountOf, snapshotNow, stateOf, toBase64 } = require("./state.cjs");
const { beforeCall } = require("./wrap.cjs");

/** @typedef {import("./state.cjs").Account} Account */

const CHANGES_NO_ACCOUNT = /^(constructor|get|latest|minimum|to|save|send|simulate|set(Compute|Log|Sigverify))/;
const CHANGES_ONE_ACCOUNT = /^(setAccount|airdrop)$/;
const CHANGES_SYSVARS = /^(warpToSlot|expireBlockhash|set(Clock|Rent|Epoch|LastRestart|Slot|StakeHistory))/;

/** @type {WeakMap<object, Map<string, Account>>} */
const ledgers = new WeakMap();

/** @param {any} prototype */
function watchChanges(prototype) {
    for (const method of Object.getOwnPropertyNames(prototype).filter((name) => !CHANGES_NO_ACCOUNT.test(name))) {
        beforeCall(prototype, method, (svm, [address]) => {
            const known = ledgers.get(svm);
            if (CHANGES_ONE_ACCOUNT.test(method) && address?.buffer) known?.delete(toBase64(address));
            else if (CHANGES_SYSVARS.test(method)) ALL_SYSVARS.forEach((sysvar) => known?.delete(sysvar));
            else known?.clear();
        });
    }
}

/**
 * @param {string} address
 * @param {any} native
 */
function fromNative(address, native) {
    return accountOf(
        address,
        native && {
            owner: native.owner(),
            lamports: native.lamports(),
            executable: native.executable(),
            data: native.data(),
        },
    );
}

/**
 * @param {any} svm
 * @param {Buffer} wire of a transaction that is about to run
 * @returns {(result: any) => import("./spool.cjs").State} for when it has run
 */
function takeState(svm, wire) {
    const known = ledgers.get(svm) ?? new Map();
    ledgers.set(svm, known);
    const read = (/** @type {string} */ address) => {
        if (!known.has(address))
            known.set(address, fromNative(address, svm.getAccount(Buffer.from(address, "base64"))));
        return known.get(address);
    };
    const { before, writable } = snapshotNow(wire, read);
    writable.forEach((address) => known.delete(address));
    const accountsAfter = (/** @type {any} */ result) => {
        if (!result.postAccounts) return writable.map(read);
        /** @type {any[]} */
        const simulated = result.postAccounts();
        return simulated
            .filter((each) => writable.includes(toBase64(each.address)))
            .map((each) => fromNative(toBase64(each.address), each.account()));
    };
    return (result) => {
        const returned = (result.meta?.() ?? result).returnData().data();
        const state = stateOf(before, result.err ? undefined : accountsAfter(result), returned);
        const budget = svm.getComputeBudget();
        return budget ? { ...state, computeLimit: Number(budget.computeUnitLimit), heapBytes: budget.heapSize } : state;
    };
}

module.exports = { watchChanges, takeState };
