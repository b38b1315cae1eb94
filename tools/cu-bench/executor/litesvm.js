// LiteSVM as a bench's runtime.
import { RENT_EXEMPT_EPOCH } from "./ledger.js";
import { binding, name, newSvm, outcomeOf } from "./svm.js";

/**
 * @param {import("./ledger.js").Program[]} programs
 * @param {bigint} unixTimestamp
 * @returns {Promise<import("./ledger.js").Runtime>}
 */
export async function open(programs, unixTimestamp) {
    const svm = newSvm();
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
        name,
        async getAccount(address) {
            const found = svm.getAccount(address);
            if (!found) return undefined;
            const executable = found.executable();
            return { address, owner: found.owner(), data: found.data(), lamports: found.lamports(), executable };
        },
        setAccount({ address, owner, data, lamports, executable = false }) {
            svm.setAccount(address, new binding.Account(lamports, data, owner, executable, RENT_EXEMPT_EPOCH));
        },
        commit: async (transaction) => outcomeOf(svm.sendLegacyTransaction(transaction)),
        simulate: async (transaction) => outcomeOf(svm.simulateLegacyTransaction(transaction)),
    };
}
