/** One of cu-tools' names, an instruction of `@solana/kit`, or one of `@solana/web3.js`. */
export type InstructionRef =
    | string
    | { readonly programAddress: string; readonly data?: ArrayLike<number> | undefined }
    | { readonly programId: { toString(): string }; readonly data?: ArrayLike<number> | undefined };

export interface TransactionLimits {
    units: number;
    /** Undefined when it is not known. Version 1 needs one, and then gets the runtime's ceiling. */
    loadedAccountsDataSize: number | undefined;
    /** Undefined when the default heap is enough. */
    heapBytes: number | undefined;
}

const MAX_UNITS = 1_400_000;
const MAX_DATA_BYTES = 64 * 1024 * 1024;
const BUDGET_INSTRUCTION_UNITS = 150;
const HEAP_PAGE_BYTES = 32 * 1024;
const HEAP_PAGE_UNITS = 8;

/** `budgetUnits` is the part of `units` for Compute Budget instructions. A size of 0 is absent. */
type Needs = { units: number; budgetUnits: number; dataBytes: number; heapBytes: number };

function programOf(instruction: InstructionRef): string {
    if (typeof instruction === "string") return "";
    return "programAddress" in instruction ? instruction.programAddress : instruction.programId.toString();
}

function nameOf(instruction: InstructionRef): string | undefined {
    if (typeof instruction === "string") return instruction;
    const program = programOf(instruction);
    const [first, ...others] = DISCRIMINATORS.filter(
        ([, address, start]) => address === program && start.every((byte, i) => byte === (instruction.data?.[i] ?? 0)),
    );
    return others.length ? undefined : first?.[0];
}

function sumOfOwnLimits(names: readonly (string | undefined)[]): Needs | undefined {
    const sum = { units: 0, budgetUnits: 0, dataBytes: 0, heapBytes: 0 };
    let allCalls = 0;
    let hasSizes = true;
    for (const name of names) {
        const own = OWN_LIMITS.find((row) => row[0] === name);
        if (!own) return undefined;
        const [, units, calls, dataBytes, heapBytes] = own;
        sum.units += units;
        sum.dataBytes += dataBytes;
        sum.heapBytes = Math.max(sum.heapBytes, heapBytes);
        allCalls += calls;
        hasSizes = hasSizes && dataBytes > 0;
    }
    sum.units += allCalls * HEAP_PAGE_UNITS * Math.floor(Math.max(sum.heapBytes - 1, 0) / HEAP_PAGE_BYTES);
    sum.dataBytes = hasSizes ? Math.min(sum.dataBytes, MAX_DATA_BYTES) : 0;
    return names.length ? sum : undefined;
}

function namesOf(instructions: readonly InstructionRef[]): (string | undefined)[] {
    const unlisted = [COMPUTE_BUDGET_PROGRAM, ...PRECOMPILES];
    return instructions.filter((instruction) => unlisted.indexOf(programOf(instruction)) < 0).map(nameOf);
}

function measured(names: readonly (string | undefined)[]): Needs | undefined {
    const wanted = JSON.stringify(names);
    const index = COMPUTE_UNIT_LIMITS.findIndex((row) => JSON.stringify(row.instructions) === wanted);
    const row = COMPUTE_UNIT_LIMITS[index];
    const sizes = SIZES[index];
    return row && sizes && { units: row.units, budgetUnits: sizes[0], dataBytes: sizes[1], heapBytes: sizes[2] };
}

/**
 * What to request for these instructions in this order, or undefined if one of them is not known.
 * Unless the version is 1, `units` covers an instruction for each figure, and SetComputeUnitPrice.
 */
export function transactionLimits(
    instructions: readonly InstructionRef[],
    version: "legacy" | 0 | 1,
): TransactionLimits | undefined {
    const names = namesOf(instructions);
    const needs = measured(names) ?? sumOfOwnLimits(names);
    if (!needs) return undefined;
    const advised = 2 + (needs.dataBytes ? 1 : 0) + (needs.heapBytes ? 1 : 0);
    const listed = instructions.filter((instruction) => programOf(instruction) === COMPUTE_BUDGET_PROGRAM).length;
    const least = version === 1 ? 0 : Math.max(needs.budgetUnits, advised * BUDGET_INSTRUCTION_UNITS);
    const budgetUnits = Math.max(least, listed * BUDGET_INSTRUCTION_UNITS);
    return {
        units: Math.min(needs.units - needs.budgetUnits + budgetUnits, MAX_UNITS),
        loadedAccountsDataSize: needs.dataBytes || (version === 1 ? MAX_DATA_BYTES : undefined),
        heapBytes: needs.heapBytes || undefined,
    };
}

/** The compute limit alone: for the version that the tests sent, or else for version 0. */
export function computeUnitLimit(instructions: readonly InstructionRef[]): number | undefined {
    return (measured(namesOf(instructions)) ?? transactionLimits(instructions, 0))?.units;
}
