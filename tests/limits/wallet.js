// The transactions of a small client, for search.c and the Associated Token Account program on LiteSVM.
import { createHash } from "node:crypto";
import * as kit from "@solana/kit";
import * as token from "@solana-program/token";
import { FailedTransactionMetadata, LiteSVM } from "litesvm";

const SEARCH = kit.address("5Z6Ay5NEcbg3xhopc522sBCRXQujkTiuDRnHGfQdcnSf");
const MINT = kit.address("8qbHbw2BbbTHBW1sbeqakYXVKRQM8Ne7pLK7m6CVfeR");
const TOKEN = kit.address("TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA");
const SYSTEM = kit.address("11111111111111111111111111111111");
const COMPUTE_BUDGET = kit.address("ComputeBudget111111111111111111111111111111");

// Wallets have no private keys here, since making and using those would take most of the time.
const svm = new LiteSVM().withSigverify(false).withTransactionHistory(0n);
svm.addProgramFromFile(SEARCH, "target/deploy/search.so");
if (process.env.TOKEN_ELF) svm.addProgramFromFile(TOKEN, process.env.TOKEN_ELF);

/** @type {(address: kit.Address, programAddress: kit.Address, data: Uint8Array) => void} */
function setAccount(address, programAddress, data) {
    const lamports = kit.lamports(1_000_000_000n);
    svm.setAccount({ address, programAddress, data, lamports, executable: false, space: BigInt(data.length) });
}

/** @param {string} seed */
const addressOf = (seed) => kit.getAddressDecoder().decode(createHash("sha256").update(seed).digest());

const mint = { mintAuthority: null, supply: 0, decimals: 0, isInitialized: true, freezeAuthority: null };
setAccount(MINT, TOKEN, new Uint8Array(token.getMintEncoder().encode(mint)));

/** @typedef {(owner: kit.Address) => kit.Instruction | Promise<kit.Instruction>} Maker */

/** @type {(tag: number, searches?: number) => Maker} */
const call =
    (tag, searches = 0) =>
    (address) => ({
        programAddress: SEARCH,
        accounts: [{ address, role: kit.AccountRole.READONLY }],
        data: new Uint8Array([tag, searches]),
    });

/** @type {Maker} */
const create = (owner) =>
    token.getCreateAssociatedTokenIdempotentInstructionAsync({ payer: kit.createNoopSigner(owner), owner, mint: MINT });

/** @param {kit.Address} owner */
function mintTo(owner) {
    const accounts = { mint: addressOf(`${owner} mint`), token: addressOf(`${owner} token`) };
    const unset = { delegate: null, isNative: null, closeAuthority: null, amount: 0, delegatedAmount: 0 };
    const holding = { ...unset, mint: accounts.mint, owner, state: token.AccountState.Initialized };
    setAccount(accounts.mint, TOKEN, new Uint8Array(token.getMintEncoder().encode({ ...mint, mintAuthority: owner })));
    setAccount(accounts.token, TOKEN, new Uint8Array(token.getTokenEncoder().encode(holding)));
    return token.getMintToInstruction({ ...accounts, mintAuthority: kit.createNoopSigner(owner), amount: 1 });
}

/**
 * The Token program's MintTo, with the mint taken from a lookup table.
 * @param {kit.Address} owner
 * @returns {kit.Instruction}
 */
export function mintThroughTable(owner) {
    const instruction = mintTo(owner);
    const [first, ...others] = instruction.accounts;
    const lookupTableAddress = addressOf(`${owner} table`);
    const table = new Uint8Array([1, 0, 0, 0, ...Array(8).fill(255), ...Array(44).fill(0)]);
    table[20] = 1; // the addresses that it had before its last extension
    const program = kit.address("AddressLookupTab1e1111111111111111111111111");
    const { address } = first;
    setAccount(lookupTableAddress, program, new Uint8Array([...table, ...kit.getAddressEncoder().encode(address)]));
    const lookedUp = { address, role: kit.AccountRole.WRITABLE, lookupTableAddress, addressIndex: 0 };
    return { ...instruction, accounts: [lookedUp, ...others] };
}

const [find, hash, stored, heap] = [call(0, 1), call(1, 1), call(2), call(3)];

/**
 * "several" searches for one address twice, and "repeated" four times, so an unlucky key costs them that much more.
 * @type {Record<string, Maker[]>}
 */
export const TESTED = {
    find: [find],
    hash: [hash],
    several: [create, call(0, 3), find, call(1, 2)],
    repeated: [find, find, find, find],
    stored: [stored],
    heap: [heap],
    mint: [mintTo],
};

/** @type {Record<string, Maker[]>} */
export const UNTESTED = { summed: [create, create, hash, stored, heap] };

/** @typedef {{ units?: number, loadedAccountsDataSize?: number, heapBytes?: number }} Limits */

/** @param {Limits} limits */
function budgetInstructions({ units, loadedAccountsDataSize, heapBytes }) {
    const u32 = (/** @type {number} */ tag, /** @type {number | undefined} */ value) =>
        value ? [[tag, ...kit.getU32Encoder().encode(value)]] : [];
    const price = units ? [[3, ...kit.getU64Encoder().encode(1)]] : [];
    return [...u32(2, units), ...price, ...u32(4, loadedAccountsDataSize), ...u32(1, heapBytes)].map((data) => ({
        programAddress: COMPUTE_BUDGET,
        data: new Uint8Array(data),
    }));
}

/**
 * Sends the instructions from the new wallet that `seed` gives. The result is its CU, or undefined if it fails.
 * @param {Maker[]} makers
 * @param {string} seed
 * @param {(instructions: kit.Instruction[]) => Limits} limitsOf
 * @param {0 | 1} version
 */
export async function send(makers, seed, limitsOf, version = 0) {
    const payer = addressOf(seed);
    setAccount(payer, SYSTEM, new Uint8Array());
    const instructions = await Promise.all(makers.map((make) => make(payer)));
    const limits = limitsOf(instructions);
    const config = {
        computeUnitLimit: limits.units,
        loadedAccountsDataSizeLimit: limits.loadedAccountsDataSize,
        heapSize: limits.heapBytes,
    };
    const transaction = kit.compileTransaction({
        ...(version === 1
            ? { version, config, instructions }
            : { version, instructions: [...budgetInstructions(limits), ...instructions] }),
        feePayer: { address: payer },
        lifetimeConstraint: { blockhash: svm.latestBlockhash(), lastValidBlockHeight: 0n },
    });
    const signature = kit.signatureBytes(createHash("sha512").update(seed).digest());
    const result = svm.sendTransaction({ ...transaction, signatures: { [payer]: signature } });
    return result instanceof FailedTransactionMetadata ? undefined : Number(result.computeUnitsConsumed());
}
