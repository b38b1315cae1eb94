// Reads bankrun's accounts. Each read is a round trip, so an account is read again only when it may have changed.
"use strict";

const { accountOf, snapshotLater, stateOf, toBase64 } = require("./state.cjs");
const { beforeCall } = require("./wrap.cjs");

/** @typedef {import("./state.cjs").Account} Account */

const DEFAULT_HEAP_BYTES = 32 * 1024;

/** @type {WeakMap<object, Bank>} */
const banks = new WeakMap();

class Bank {
    /** @type {Map<string, Account>} */
    known = new Map();
    /** @type {Promise<unknown>} */
    lastTurn = Promise.resolve();

    /**
     * @param {any} context
     * @param {bigint | null | undefined} maxUnits which replaces each transaction's own budget
     */
    constructor(context, maxUnits) {
        const prototype = Object.getPrototypeOf(context);
        this.client = context.banksClient;
        this.budget = maxUnits ? { computeLimit: Number(maxUnits), heapBytes: DEFAULT_HEAP_BYTES } : {};
        banks.set(context, this);
        // Each use of this property makes another client.
        Object.defineProperty(context, "banksClient", {
            get: () => {
                const client = Reflect.get(prototype, "banksClient", context);
                banks.set(client, this);
                return client;
            },
        });
    }

    /** @param {string} address */
    async readOne(address) {
        const known = this.known.get(address);
        if (known) return known;
        const key = Buffer.from(address, "base64");
        const native = await this.client.getAccount(key);
        const account = accountOf(toBase64(key), native); // The key must outlive the call, which only borrows it.
        this.known.set(address, account);
        return account;
    }

    /** @param {string[]} addresses */
    read = (addresses) => Promise.all(addresses.map((address) => this.readOne(address)));

    /**
     * @param {Buffer} wire
     * @param {boolean} isSent
     * @param {() => Promise<any>} run
     */
    async runWithState(wire, isSent, run) {
        const snapshot = await snapshotLater(wire, this.read).catch(() => undefined);
        const reply = await run().finally(() => {
            if (!snapshot) this.known.clear();
            else if (isSent) snapshot.writable.forEach((address) => this.known.delete(address));
        });
        if (!snapshot) return { reply };
        const after = isSent && !reply.result ? await this.read(snapshot.writable).catch(() => undefined) : undefined;
        return { reply, state: { ...stateOf(snapshot.before, after, reply.meta?.returnData?.data), ...this.budget } };
    }
}

/**
 * Transactions that a test sends together take turns, so that none runs between another and the reading of its state.
 * @param {any} client
 * @param {Buffer} wire
 * @param {boolean} isSent
 * @param {() => Promise<any>} run
 * @returns {Promise<{reply: any, state?: import("./spool.cjs").State}>}
 */
async function withState(client, wire, isSent, run) {
    const bank = banks.get(client);
    if (!bank) return { reply: await run() };
    const turn = bank.lastTurn.then(() => bank.runWithState(wire, isSent, run));
    bank.lastTurn = turn.catch(() => {});
    return turn;
}

/** @param {any} prototype of the contexts */
function watchChanges(prototype) {
    for (const method of Object.getOwnPropertyNames(prototype).filter((name) => /^(set|warp)/.test(name))) {
        beforeCall(prototype, method, (context, [address]) => {
            const known = banks.get(context)?.known;
            if (method === "setAccount" && address?.buffer) known?.delete(toBase64(address));
            else known?.forEach((account, key) => account.isCode || known.delete(key));
        });
    }
}

module.exports = { Bank, withState, watchChanges };
