// What each recipe's suite sends to fixtures/sbf/demo.c, which is demo.so in the working directory.
import { appendFileSync } from "node:fs";

export const PROGRAM = "5Z6Ay5NEcbg3xhopc522sBCRXQujkTiuDRnHGfQdcnSf";

export const CALLS = [
    { name: "little work", data: [5, 20], succeeds: true },
    { name: "more work", data: [5, 100], succeeds: true },
    { name: "a refusal", data: [10], succeeds: false },
];

/**
 * Keeps the runtime's own figure, for comparison with what cu-ci reads.
 * @param {bigint | number | undefined} units
 */
export function keepCharge(units) {
    appendFileSync("charged.txt", `${units}\n`);
}
