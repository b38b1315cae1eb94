import { FailedTransactionMetadata } from "litesvm";

/** @param {ReturnType<import("litesvm").LiteSVM["sendTransaction"]>} result */
export function record(result) {
    const failed = result instanceof FailedTransactionMetadata;
    const meta = failed ? result.meta() : result;
    const unitsConsumed = Number(meta.computeUnitsConsumed());
    console.log(JSON.stringify({ logs: meta.logs(), unitsConsumed, err: failed ? "failed" : null }));
    return result;
}
