// The transactions of a small client, for search.c and the Associated Token Account program on LiteSVM.
import * as kit from "@solana/kit";
import { findAssociatedTokenPda, getCreateAssociatedTokenInstruction, getMintEncoder } from "@solana-program/token";
import { FailedTransactionMetadata, LiteSVM } from "litesvm";

const SEARCH = kit.address("5Z6Ay5NEcbg3xhopc522sBCRXQujkTiuDRnHGfQdcnSf");
const STORED = kit.address("7v54NWdBtkjuAFJrLGsS2SXnuk8nKam81mZJeeYxVFi9");
const MINT = kit.address("8qbHbw2BbbTHBW1sbeqakYXVKRQM8Ne7pLK7m6CVfeR");
const TOKEN = kit.address("TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA");
const COMPUTE_BUDGET = kit.address("ComputeBudget111111111111111111111111111111");

const svm = new LiteSVM();
svm.addProgramFromFile(SEARCH, "target/deploy/search.so");
svm.addProgramFromFile(STORED, "target/deploy/search.so");
const mint = { mintAuthority: null, supply: 0, decimals: 0, isInitialized: true, freezeAuthority: null };
const data = new Uint8Array(getMintEncoder().encode(mint));
const lamports = kit.lamports(1_000_000_000n);
svm.setAccount({ address: MINT, programAddress: TOKEN, data, lamports, executable: false, space: BigInt(data.length) });

/** @type {(programAddress: kit.Address, payer: kit.KeyPairSigner, searches: number) => kit.Instruction} */
const search = (programAddress, payer, searches) => ({
    programAddress,
    accounts: [{ address: payer.address, role: kit.AccountRole.READONLY }],
    data: new Uint8Array([searches]),
});

/**
 * By the name that cu-tools gives each.
 * @type {Record<string, (payer: kit.KeyPairSigner) => kit.Instruction | Promise<kit.Instruction>>}
 */
const INSTRUCTIONS = {
    search: (payer) => search(SEARCH, payer, 4),
    stored: (payer) => search(STORED, payer, 0),
    "Associated Token Account Program::Create": async (payer) => {
        const [ata] = await findAssociatedTokenPda({ owner: payer.address, mint: MINT, tokenProgram: TOKEN });
        return getCreateAssociatedTokenInstruction({ payer, ata, owner: payer.address, mint: MINT });
    },
};

// The last one searches for each of four addresses twice, so one unlucky key costs it double.
export const TRANSACTIONS = [["search"], ["stored"], ["Associated Token Account Program::Create", "search", "search"]];

/**
 * SetComputeUnitLimit and SetComputeUnitPrice.
 * @param {number} limit
 */
const budgetInstructions = (limit) => [
    { programAddress: COMPUTE_BUDGET, data: new Uint8Array([2, ...kit.getU32Encoder().encode(limit)]) },
    { programAddress: COMPUTE_BUDGET, data: new Uint8Array([3, ...kit.getU64Encoder().encode(1)]) },
];

/**
 * Sends the instructions from a new wallet, and says whether the transaction succeeded.
 * @param {string[]} names
 * @param {number} [limit]
 */
export async function send(names, limit) {
    const payer = await kit.generateKeyPairSigner();
    svm.airdrop(payer.address, lamports);
    const instructions = await Promise.all(names.map((name) => INSTRUCTIONS[name](payer)));
    if (limit !== undefined) instructions.unshift(...budgetInstructions(limit));
    const transaction = await kit.pipe(
        kit.createTransactionMessage({ version: 0 }),
        (message) => kit.setTransactionMessageFeePayerSigner(payer, message),
        (message) => svm.setTransactionMessageLifetimeUsingLatestBlockhash(message),
        (message) => kit.appendTransactionMessageInstructions(instructions, message),
        (message) => kit.signTransactionMessageWithSigners(message),
    );
    return !(svm.sendTransaction(transaction) instanceof FailedTransactionMetadata);
}
