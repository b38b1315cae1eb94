// Runs transactions for cu-bench and cu-replay, which have built them. Each line of standard input
// is a Request, and gets one line in reply: the answer, or {"error": MESSAGE}. Bytes are in base64,
// and 64-bit numbers are strings.
import { createInterface } from "node:readline";
import { Ledger } from "./ledger.js";
import { Traces } from "./traces.js";

/**
 * @typedef {{address: string, owner: string, data: string, lamports: string}} SentAccount
 * @typedef {{type: "start", backend: string, unixTimestamp: string, traceDir?: string,
 *     accounts: SentAccount[], programs: {path: string, address: string, elf: string}[]}} Start
 * @typedef {{type: "reset", accounts: SentAccount[], payers: SentAccount[]}} Reset
 * @typedef {{type: "commit", transaction: string}} Commit
 * @typedef {{type: "measure", transaction: string, number: number, scenario: string}} Measure
 * @typedef {Start | Reset | Commit | Measure | {type: "name"} | import("./replay.js").Replay} Request
 * @typedef {{runtime: import("./ledger.js").Runtime, ledger: Ledger, traces?: Traces}} Bench
 */

/** @param {string} text */
const bytes = (text) => Buffer.from(text, "base64");

/**
 * @param {SentAccount} sent
 * @returns {import("./ledger.js").Account}
 */
function account({ address, owner, data, lamports }) {
    return { address: bytes(address), owner: bytes(owner), data: bytes(data), lamports: BigInt(lamports) };
}

/**
 * @param {Start} request
 * @returns {Promise<Bench>}
 */
async function start(request) {
    const traces = request.traceDir ? new Traces(request.traceDir) : undefined;
    const { open } = await (request.backend === "litesvm" ? import("./litesvm.js") : import("./bankrun.js"));
    const runtime = await open(
        request.programs.map(({ path, address, elf }) => ({ path, address: bytes(address), elf: bytes(elf) })),
        BigInt(request.unixTimestamp),
    );
    request.accounts.map(account).forEach(runtime.setAccount);
    return { runtime, ledger: new Ledger(runtime), traces };
}

/**
 * @param {Bench} bench
 * @param {Reset | Commit | Measure} request
 */
async function answer({ runtime, ledger, traces }, request) {
    if (request.type === "reset") {
        await ledger.reset(request.accounts.map(account), request.payers.map(account));
        return {};
    }
    if (request.type === "commit") {
        const outcome = await ledger.commit(bytes(request.transaction));
        traces?.discard();
        return outcome;
    }
    const outcome = await runtime.simulate(bytes(request.transaction));
    traces?.keep(request.number, request.scenario);
    return outcome;
}

/** @type {Bench | undefined} */
let bench;

/** @param {Request} request */
async function serve(request) {
    if (request.type === "name") return { runtime: (await import("./svm.js")).name };
    if (request.type === "replay") return (await import("./replay.js")).replay(request);
    if (request.type === "start") {
        bench = await start(request);
        return { runtime: bench.runtime.name };
    }
    if (!bench) throw new Error("the executor was not started");
    return answer(bench, request);
}

for await (const line of createInterface({ input: process.stdin })) {
    const reply = await serve(JSON.parse(line)).catch((error) => ({ error: String(error.message ?? error) }));
    process.stdout.write(`${JSON.stringify(reply)}\n`);
}
// A runtime's own threads would keep the process alive.
process.exit(0);
