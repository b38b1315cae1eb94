// What limits_modules.c writes before limits_lookup.ts, so that tsc can check that file alone.
declare const COMPUTE_UNIT_LIMITS: readonly { instructions: readonly string[]; units: number }[];
declare const SIZES: readonly (readonly [budgetUnits: number, dataBytes: number, heapBytes: number])[];
declare const OWN_LIMITS: readonly (readonly [name: string, units: number, calls: number, data: number, heap: number])[];
declare const DISCRIMINATORS: readonly (readonly [name: string, program: string, start: readonly number[]])[];
declare const COMPUTE_BUDGET_PROGRAM: string;
declare const PRECOMPILES: readonly string[];
