// Lets one runtime serve every scenario, by undoing what each did. Starting a new one is far slower.

/**
 * An account without lamports does not exist.
 * @typedef {{address: Buffer, owner: Uint8Array, data: Uint8Array, lamports: bigint,
 *     executable?: boolean}} Account
 * @typedef {{path: string, address: Buffer, elf: Buffer}} Program
 * @typedef {{err: unknown, logs: string[], unitsConsumed: number}} Outcome
 *
 * @typedef {object} Runtime
 * @property {string} name With its version.
 * @property {(address: Buffer) => Promise<Account | undefined>} getAccount
 * @property {(account: Account) => void} setAccount
 * @property {(transaction: Buffer) => Promise<Outcome>} commit
 * @property {(transaction: Buffer) => Promise<Outcome>} simulate
 */

const KEY_BYTES = 32;
const SIGNATURE_BYTES = 64;
const MESSAGE_HEADER_BYTES = 3;

/** Never due for rent, as for every account on a cluster. */
export const RENT_EXEMPT_EPOCH = 2n ** 64n - 1n;

/**
 * Views into a legacy transaction of fewer than 128 keys, whose counts then take one byte each.
 * @param {Buffer} transaction
 */
export function partsOf(transaction) {
    const countAt = 1 + transaction[0] * SIGNATURE_BYTES + MESSAGE_HEADER_BYTES;
    /** @param {number} index */
    const slot = (index) => transaction.subarray(countAt + 1 + index * KEY_BYTES).subarray(0, KEY_BYTES);
    const count = transaction[countAt];
    return { keys: Array.from({ length: count }, (_, index) => slot(index)), blockhash: slot(count) };
}

/**
 * @param {Account} a
 * @param {Account} b
 */
function same(a, b) {
    return a.lamports === b.lamports && !Buffer.compare(a.owner, b.owner) && !Buffer.compare(a.data, b.data);
}

export class Ledger {
    #runtime;
    /** @type {Map<string, Account>} What each account was before the present scenario touched it. */
    #originals = new Map();

    /** @param {Runtime} runtime */
    constructor(runtime) {
        this.#runtime = runtime;
    }

    /**
     * @param {Buffer} address
     * @returns {Promise<Account>}
     */
    async #current(address) {
        const found = await this.#runtime.getAccount(address);
        return found ?? { address, owner: Buffer.alloc(KEY_BYTES), data: Buffer.alloc(0), lamports: 0n };
    }

    /** @param {Buffer} address */
    async #touch(address) {
        const current = await this.#current(address);
        const key = address.toString("hex");
        if (!this.#originals.has(key)) this.#originals.set(key, current);
        return current;
    }

    /**
     * @param {Account[]} accounts
     * @param {Account[]} payers Each is made only if it does not exist.
     */
    async reset(accounts, payers) {
        for (const original of this.#originals.values()) {
            if (!same(original, await this.#current(original.address))) this.#runtime.setAccount(original);
        }
        this.#originals.clear();
        for (const account of accounts) {
            // A plan may give a balance to every account that it lists, and must not replace a program.
            if (!(await this.#touch(account.address)).executable) this.#runtime.setAccount(account);
        }
        for (const payer of payers) {
            if (!(await this.#touch(payer.address)).lamports) this.#runtime.setAccount(payer);
        }
    }

    /** @param {Buffer} transaction */
    async commit(transaction) {
        for (const key of partsOf(transaction).keys) await this.#touch(key);
        return this.#runtime.commit(transaction);
    }
}
