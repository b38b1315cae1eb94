// solana-program-test and BanksClient. The package's binding takes transactions as bytes, unsigned
// ones too, which its wrapper does not. The lock file pins the version whose binding this is.
import { setTimeout as sleep } from "node:timers/promises";
import { partsOf, RENT_EXEMPT_EPOCH } from "./ledger.js";
import { load } from "./packages.js";

/** @type {typeof import("solana-bankrun/dist/internal.js")} */
const { Account, Clock, start } = load("solana-bankrun/dist/internal.js");
/** @type {{decode: (text: string) => Buffer}} */
const base58 = load("bs58");

const LOADER = base58.decode("BPFLoader2111111111111111111111111111111111");
const PROGRAM_LAMPORTS = 100_000_000_000n;
const MAX_BLOCKHASH_WAITS = 5000;

/**
 * A bank takes a message only once, so a repeat waits for the next blockhash, a few milliseconds on.
 * @param {import("solana-bankrun/dist/internal.js").BanksClient} client
 * @param {"tryProcessLegacyTransaction" | "simulateLegacyTransaction"} method
 * @param {Buffer} transaction
 * @returns {Promise<import("./ledger.js").Outcome>}
 */
async function run(client, method, transaction) {
    for (let waits = 0; ; waits++) {
        const latest = await client.getLatestBlockhash();
        if (!latest) throw new Error("solana-program-test has no blockhash");
        partsOf(transaction).blockhash.set(base58.decode(latest.blockhash));
        const { result, meta } = await client[method](transaction);
        if (!result?.includes("already been processed") || waits === MAX_BLOCKHASH_WAITS) {
            const unitsConsumed = Number(meta?.computeUnitsConsumed ?? 0);
            return { err: result, logs: meta?.logMessages ?? [], unitsConsumed };
        }
        await sleep(1);
    }
}

/**
 * @param {import("./ledger.js").Program[]} programs
 * @param {bigint} unixTimestamp
 * @returns {Promise<import("./ledger.js").Runtime>}
 */
export async function open(programs, unixTimestamp) {
    // Otherwise every log line is printed as well, and `2>&1` would count each transaction twice.
    process.env.RUST_LOG = "off";
    /** @type {Parameters<typeof start>[1]} */
    const accounts = programs.map(({ address, elf }) => [
        address,
        new Account(PROGRAM_LAMPORTS, elf, LOADER, true, RENT_EXEMPT_EPOCH),
    ]);
    const context = await start([], accounts);
    // start() reads them on another thread and holds no reference, so this keeps them from being collected before.
    accounts.length = 0;
    const client = context.banksClient;
    const { slot, epoch, leaderScheduleEpoch } = await client.getClock();
    context.setClock(new Clock(slot, 0n, epoch, leaderScheduleEpoch, unixTimestamp));
    return {
        name: `solana-bankrun ${load("solana-bankrun/package.json").version}`,
        async getAccount(address) {
            const found = await client.getAccount(address);
            if (!found) return undefined;
            const { owner, data, lamports, executable } = found;
            return { address, owner, data, lamports, executable };
        },
        setAccount({ address, owner, data, lamports, executable = false }) {
            context.setAccount(address, new Account(lamports, data, owner, executable, RENT_EXEMPT_EPOCH));
        },
        commit: (transaction) => run(client, "tryProcessLegacyTransaction", transaction),
        simulate: (transaction) => run(client, "simulateLegacyTransaction", transaction),
    };
}
