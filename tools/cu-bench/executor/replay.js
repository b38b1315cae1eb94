// Runs recorded transactions for cu-replay. Each is simulated, so an instance holds only what cu-replay has put there.
import { RENT_EXEMPT_EPOCH } from "./ledger.js";
import { binding, metaOf, newSvm, outcomeOf } from "./svm.js";

/**
 * @typedef {import("./svm.js").LiteSvm} LiteSvm
 * @typedef {import("./main.js").SentAccount & {executable?: boolean}} Account
 * @typedef {{limit: number, heapBytes: number, tryCost: number, curveDiscount: number}} Budget
 *
 * @typedef {object} Replay
 * @property {"replay"} type
 * @property {number} instance Loading a program is slow, so each set of programs has its own.
 * @property {string} [traceDir] For an instance that writes traces.
 * @property {Budget} [budget] An instance that was given one needs one ever after.
 * @property {Account[]} accounts Those that differ from the last transaction's.
 * @property {Account[]} programs Loaded after them.
 * @property {string} transaction
 */

const NATIVE_LOADER = Buffer.from("BYeEvxSLpCgvsBJXSIip8VOgfa33ZcBFXJqXA4AAAAA=", "base64");

/** @type {Map<number, LiteSvm>} */
const instances = new Map();

/** @param {string} text */
const bytes = (text) => Buffer.from(text, "base64");
/** @param {Uint8Array} data */
const base64 = (data) => Buffer.from(data.buffer, data.byteOffset, data.length).toString("base64");

/** @param {Replay} request */
function instanceFor({ instance, traceDir }) {
    let svm = instances.get(instance);
    if (svm) return svm;
    // LiteSVM reads this once, as it starts.
    if (traceDir) process.env.SBF_TRACE_DIR = traceDir;
    else delete process.env.SBF_TRACE_DIR;
    instances.set(instance, (svm = newSvm()));
    return svm;
}

/**
 * @param {LiteSvm} svm
 * @param {Account} account
 */
function setAccount(svm, account) {
    const address = bytes(account.address);
    const old = svm.getAccount(address);
    const wasProgram = old?.executable();
    if (wasProgram && old && NATIVE_LOADER.equals(old.owner())) return;
    // LiteSVM panics at a program that it has loaded and whose account is gone.
    const lamports = BigInt(account.lamports) || (wasProgram ? 1n : 0n);
    const { data, owner, executable = false } = account;
    svm.setAccount(address, new binding.Account(lamports, bytes(data), bytes(owner), executable, RENT_EXEMPT_EPOCH));
}

/**
 * At slot 0, since a program cannot be called before the slot in which it was loaded.
 * @param {LiteSvm} svm
 * @param {Account[]} programs
 * @returns {number[]} the indexes of those that it refused
 */
function loadPrograms(svm, programs) {
    if (!programs.length) return [];
    const clock = svm.getClock();
    svm.warpToSlot(0n);
    const refused = programs.flatMap((program, index) => {
        try {
            setAccount(svm, program);
            return [];
        } catch {
            setAccount(svm, { ...program, executable: false });
            return [index];
        }
    });
    svm.setClock(clock);
    return refused;
}

/**
 * @param {LiteSvm} svm
 * @param {Budget} wanted
 */
function setBudget(svm, { limit, heapBytes, tryCost, curveDiscount }) {
    const budget = new binding.ComputeBudget();
    budget.computeUnitLimit = BigInt(limit);
    budget.heapSize = heapBytes;
    budget.createProgramAddressUnits = BigInt(tryCost);
    budget.curve25519EdwardsValidatePointCost -= BigInt(curveDiscount);
    svm.setComputeBudget(budget);
}

/** @param {import("./svm.js").Result} result */
function effectsOf(result, meta = metaOf(result)) {
    const written = "postAccounts" in result ? result.postAccounts() : [];
    return {
        ...outcomeOf(result, meta),
        returnData: base64(meta.returnData().data()),
        calls: meta.innerInstructions().flatMap((calls, parent) =>
            calls.map((inner) => {
                const call = inner.instruction();
                const [accounts, data] = [base64(call.accounts()), base64(call.data())];
                return { parent, program: call.programIdIndex(), accounts, data, depth: inner.stackHeight() };
            }),
        ),
        accounts: written.map((entry) => {
            const account = entry.account();
            const [address, owner, data] = [entry.address, account.owner(), account.data()].map(base64);
            return { address, owner, data, lamports: String(account.lamports()), executable: account.executable() };
        }),
    };
}

/** @param {Replay} request */
export function replay(request) {
    const svm = instanceFor(request);
    if (request.budget) setBudget(svm, request.budget);
    for (const account of request.accounts) {
        try {
            setAccount(svm, account);
        } catch {
            // A sysvar in another runtime's layout. LiteSVM keeps its own, and the outcome shows whether that mattered.
        }
    }
    const refused = loadPrograms(svm, request.programs);
    return { refused, ...effectsOf(svm.simulateVersionedTransaction(bytes(request.transaction))) };
}
