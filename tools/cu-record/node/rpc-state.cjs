// Reads a node's accounts just before a transaction is sent, and again once it has landed.
"use strict";

const { call, pause, waitAtMost } = require("./rpc-client.cjs");
const { CLOCK, HISTORIES, SYSVARS, accountOf, addressOf, snapshotLater, stateOf, toBase64 } = require("./state.cjs");
const { fromBase58, readMessage, toBase58 } = require("./wire.cjs");

const { now } = Date; // Taken now, before a test can fake it.

/**
 * @typedef {import("./state.cjs").Account} Account
 * @typedef {import("./state.cjs").Snapshot} Snapshot
 * @typedef {import("./rpc-client.cjs").Route} Route
 *
 * @typedef {object} Effects What the node says of a transaction, beside its logs.
 * @property {number} [slot]
 * @property {string} [payerBefore] in lamports
 * @property {string} [payerAfter]
 * @property {string} [returnData]
 */

const READERS_OF_HISTORY = [
    "AddressLookupTab1e1111111111111111111111111",
    "Stake11111111111111111111111111111111111111",
    "Vote111111111111111111111111111111111111111",
].map(addressOf);
const MAX_ADDRESSES = 100;
/** A programdata account's header, which has the slot of its last deployment. */
const HEAD = { offset: 0, length: 45 };
const LANDING_MS = 200;
const POLL_MS = 10;
/** Surfpool runs one transaction at a time, so to take turns loses little. A validator would run them side by side. */
const TURN_MS = { surfpool: 10_000, validator: 1_000 };

/** By URL. @type {Map<string, Ledger>} */
const ledgers = new Map();

/** @param {any} found an account in JSON-RPC, whole or only its head */
function stampOf(found) {
    return found && `${found.lamports} ${found.space} ${found.data[0].slice(0, (HEAD.length * 4) / 3)}`;
}

class Ledger {
    /** Programs, which are too large to fetch for each transaction. @type {Map<string, Account & {stamp: string}>} */
    code = new Map();
    /** @type {Set<Turn>} */
    turns = new Set();
}

/** One request's time at the node, which others of this thread that use the same accounts wait for. */
class Turn {
    /** The programs that were found unchanged. @type {Set<string>} */
    #checked = new Set();
    /** @type {(Snapshot | undefined)[]} */
    #snapshots = [];
    /** @type {Account[] | undefined} */
    #after;
    /** @type {Account | undefined} */
    #laterClock;
    end = () => {};

    /**
     * @param {Route} route
     * @param {Buffer[]} wires more than one for a bundle
     * @param {boolean} isSent
     * @param {string} commitment
     */
    constructor(route, wires, isSent, commitment) {
        this.route = route;
        this.wires = wires;
        this.commitment = commitment;
        this.ledger = ledgers.get(route.url) ?? new Ledger();
        ledgers.set(route.url, this.ledger);
        const used = wires.map(readMessage).flatMap(({ keys, lookups, isWritable }) => {
            const names = [...keys.map(toBase64), ...lookups.map(({ table, index }) => `${toBase64(table)}${index}`)];
            return names.map((name, index) => ({ name, isWritten: isSent && isWritable(index) }));
        });
        this.reads = new Set(used.map(({ name }) => name));
        this.writes = used.filter(({ isWritten }) => isWritten).map(({ name }) => name);
        const meets = (/** @type {Turn} */ a, /** @type {Turn} */ b) => a.writes.some((name) => b.reads.has(name));
        const earlier = [...this.ledger.turns].filter((turn) => meets(this, turn) || meets(turn, this));
        this.isDue = earlier.length ? Promise.all(earlier.map((turn) => turn.isOver)) : undefined;
        /** @type {Promise<boolean>} */
        this.isOver = new Promise((resolve) => (this.end = () => resolve(this.ledger.turns.delete(this))));
        this.ledger.turns.add(this);
    }

    /**
     * @param {string[]} addresses
     * @param {object} [dataSlice]
     * @returns {Promise<any[]>}
     */
    async #fetch(addresses, dataSlice) {
        if (!addresses.length) return [];
        const names = addresses.slice(0, MAX_ADDRESSES).map((address) => toBase58(Buffer.from(address, "base64")));
        const options = { encoding: "base64", commitment: this.commitment, dataSlice };
        const { result } = await call(this.route, "getMultipleAccounts", [names, options]);
        if (result?.value?.length !== names.length) throw new Error("the node gave no accounts");
        return [...result.value, ...(await this.#fetch(addresses.slice(MAX_ADDRESSES), dataSlice))];
    }

    /** @param {string[]} addresses */
    async #readWhole(addresses) {
        return (await this.#fetch(addresses)).map((found, index) => {
            const fields = found && {
                ...found,
                owner: fromBase58(found.owner),
                data: Buffer.from(found.data[0], "base64"),
            };
            const account = accountOf(addresses[index], fields);
            if (account.isCode) this.ledger.code.set(addresses[index], { ...account, stamp: stampOf(found) });
            return account;
        });
    }

    /**
     * Another process may have replaced a program, so the head of each is compared with the one that was kept.
     * @param {string[]} addresses
     */
    async #read(addresses) {
        const { code } = this.ledger;
        const withData = addresses.flatMap((address) => [address, code.get(address)?.programData ?? ""]);
        const kept = [...new Set(withData)].filter((address) => code.has(address) && !this.#checked.has(address));
        const others = addresses.filter((address) => !code.has(address));
        const [heads, accounts] = await Promise.all([this.#fetch(kept, HEAD), this.#readWhole(others)]);
        const found = new Map(others.map((address, index) => [address, accounts[index]]));
        kept.forEach((address, index) => {
            if (stampOf(heads[index]) === code.get(address)?.stamp) this.#checked.add(address);
            else code.delete(address);
        });
        const ready = addresses.map((address) => found.get(address) ?? code.get(address));
        const changed = await this.#readWhole(addresses.filter((_, index) => !ready[index]));
        return ready.map((account) => account ?? /** @type {Account} */ (changed.shift()));
    }

    /** @param {boolean} isSurfpool */
    async readBefore(isSurfpool) {
        if (this.isDue && !(await waitAtMost(this.isDue, TURN_MS[isSurfpool ? "surfpool" : "validator"]))) return;
        const needsHistory = READERS_OF_HISTORY.some((program) => this.reads.has(program));
        const sysvars = SYSVARS.filter((sysvar) => needsHistory || !HISTORIES.includes(sysvar));
        const written = new Set();
        for (const wire of this.wires) {
            const snapshot = await snapshotLater(wire, (addresses) => this.#read(addresses), sysvars);
            // What an earlier transaction of a bundle writes cannot be seen, but for its payer's balance.
            const isKnown = snapshot.before.slice(1).every(({ entry }) => !written.has(entry[0]));
            this.#snapshots.push(isKnown ? snapshot : undefined);
            snapshot.writable.forEach((address) => written.add(address));
        }
        written.forEach((address) => this.ledger.code.get(address)?.entry[3] || this.ledger.code.delete(address));
    }

    /** The fee shows that a transaction has landed. Of a bundle, only the last one's accounts can be seen. */
    async readAfter() {
        const snapshot = this.#snapshots[this.wires.length - 1];
        for (const deadline = now() + LANDING_MS; snapshot && now() < deadline; await pause(POLL_MS)) {
            const [clock, ...accounts] = await this.#readWhole([CLOCK, ...snapshot.writable]);
            if (accounts[0].entry[2] === snapshot.before[0].entry[2]) continue;
            this.#laterClock = clock;
            this.#after = accounts;
            return;
        }
    }

    /**
     * @param {number} index of the transaction
     * @param {boolean} hasFailed
     * @param {Effects} effects
     */
    stateOf(index, hasFailed, { slot, payerBefore, payerAfter, returnData }) {
        const snapshot = this.#snapshots[index];
        if (!snapshot) return undefined;
        const clock = snapshot.before.find(({ entry }) => entry[0] === CLOCK);
        const isLate = clock?.slot !== slot && this.#laterClock?.slot === slot;
        const before = snapshot.before.map((account) => (account === clock && isLate && this.#laterClock) || account);
        const after = hasFailed || index < this.wires.length - 1 ? undefined : this.#after;
        const returned = Buffer.from(returnData ?? "", "base64");
        return stateOf(withBalance(before, payerBefore), after && withBalance(after, payerAfter), returned);
    }
}

/**
 * Tests in other processes may pay from the same wallet, so the node's word on its balance is better than a reading.
 * @param {Account[]} accounts with the payer first
 * @param {string | undefined} lamports
 */
function withBalance([payer, ...others], lamports) {
    const isBetter = lamports && lamports !== "0" && payer.entry.length > 1;
    return [isBetter ? { entry: payer.entry.map((field, at) => (at === 2 ? lamports : field)) } : payer, ...others];
}

/**
 * A cheatcode can replace a program and leave its head as it was.
 * @param {string} url
 * @param {unknown} address the cheatcode's first parameter
 */
function noteCheatcode(url, address) {
    const code = ledgers.get(url)?.code;
    if (typeof address !== "string" || address.length > 44) return;
    const key = addressOf(address);
    code?.delete(code.get(key)?.programData ?? "");
    code?.delete(key);
}

module.exports = { Turn, noteCheatcode };
