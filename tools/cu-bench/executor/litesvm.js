// The package's binding takes transactions as bytes, and loads in half the time of its wrapper.
// The lock file pins the version whose binding this is.
import { createRequire } from "node:module";
import { RENT_EXEMPT_EPOCH } from "./ledger.js";

const require = createRequire(`${process.argv[2]}/`);
/** @type {typeof import("litesvm/dist/internal.js")} */
const { Account, FailedTransactionMetadata, LiteSvm } = require("litesvm/dist/internal.js");

/**
 * The error as JSON-RPC spells it. The binding has the names only in its debug text.
 * @param {InstanceType<typeof FailedTransactionMetadata>} failure
 */
function errorOf(failure) {
    const text = /err: (.*?), meta: /.exec(failure.toString())?.[1] ?? "unknown error";
    const parts = /^InstructionError\((\d+), (Custom\((\d+)\)|.*)\)$/.exec(text);
    if (!parts) return text;
    const [, index, name, code] = parts;
    return { InstructionError: [Number(index), code ? { Custom: Number(code) } : name] };
}

/**
 * @param {ReturnType<InstanceType<typeof LiteSvm>["sendLegacyTransaction" | "simulateLegacyTransaction"]>} result
 * @returns {import("./ledger.js").Outcome}
 */
function outcomeOf(result) {
    const meta = "meta" in result ? result.meta() : result;
    const err = result instanceof FailedTransactionMetadata ? errorOf(result) : null;
    return { err, logs: meta.logs(), unitsConsumed: Number(meta.computeUnitsConsumed()) };
}

/**
 * @param {import("./ledger.js").Program[]} programs
 * @param {bigint} unixTimestamp
 * @returns {Promise<import("./ledger.js").Runtime>}
 */
export async function open(programs, unixTimestamp) {
    const svm = new LiteSvm();
    svm.setSigverify(false);
    svm.setBlockhashCheck(false);
    svm.setTransactionHistory(0n);
    svm.setLogBytesLimit(null);
    const clock = svm.getClock();
    clock.unixTimestamp = unixTimestamp;
    svm.setClock(clock);
    for (const { path, address, elf } of programs) {
        try {
            svm.addProgram(address, elf);
        } catch (cause) {
            throw new Error(`LiteSVM cannot load ${path}; build it with cargo build-sbf (${cause})`, { cause });
        }
    }
    return {
        name: `litesvm ${require("litesvm/package.json").version}`,
        async getAccount(address) {
            const found = svm.getAccount(address);
            if (!found) return undefined;
            const executable = found.executable();
            return { address, owner: found.owner(), data: found.data(), lamports: found.lamports(), executable };
        },
        setAccount({ address, owner, data, lamports, executable = false }) {
            svm.setAccount(address, new Account(lamports, data, owner, executable, RENT_EXEMPT_EPOCH));
        },
        commit: async (transaction) => outcomeOf(svm.sendLegacyTransaction(transaction)),
        simulate: async (transaction) => outcomeOf(svm.simulateLegacyTransaction(transaction)),
    };
}
