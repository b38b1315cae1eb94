// Runs unsigned transactions on LiteSVM, and keeps each one's traces and log in a folder of its own.
//
//     node litesvm_trace.js < JOB.json
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

const requireOfExecutor = createRequire(new URL("../../tools/cu-bench/executor/", import.meta.url));
/** @type {typeof import("../../tools/cu-bench/executor/node_modules/@solana/kit/dist/types/index.js")} */
const kit = requireOfExecutor("@solana/kit");
/** @type {typeof import("../../tools/cu-bench/executor/node_modules/litesvm/dist/index.js")} */
const { FailedTransactionMetadata, FeatureSet, LiteSVM } = requireOfExecutor("litesvm");

/**
 * @typedef {object} Job
 * @property {Record<string, string>} programs The file to load at each address.
 * @property {Record<string, {owner: string, lamports: number, data: string}>} accounts Data is in hex.
 * @property {Record<string, string>} transactions The wire bytes in hex, by the folder to write.
 * @property {Record<string, string>} bundled The file to save each of LiteSVM's own programs to.
 * @property {boolean} allFeatures
 */

const POINTER_ACCOUNT_BYTES = 36;
const PROGRAM_DATA_HEADER_BYTES = 45;

/** @type {Job} */
const job = JSON.parse(fs.readFileSync(0, "utf8"));
const traces = process.env.SBF_TRACE_DIR ?? "";
const svm = new LiteSVM().withSigverify(false).withBlockhashCheck(false).withTransactionHistory(0n);
if (job.allFeatures) {
  const features = FeatureSet.allEnabled();
  const disableFeesSysvar = kit.address("JAN1trEUEtZjgXYzNBYHU9DYd7GnThhXfFP7SzPXkPsG");
  features.deactivate(new Uint8Array(kit.getAddressEncoder().encode(disableFeesSysvar)));
  svm.withFeatureSet(features).withBuiltins().withSysvars();
}

/** @param {string} address */
function dataOf(address) {
  const account = svm.getAccount(kit.address(address));
  if (!account.exists) throw new Error(`there is no account at ${address}`);
  return account.data;
}

for (const [address, file] of Object.entries(job.bundled)) {
  const data = dataOf(address);
  const upgradeable = data.length === POINTER_ACCOUNT_BYTES;
  const stored = upgradeable ? dataOf(kit.getAddressDecoder().decode(data.slice(4))) : data;
  fs.writeFileSync(file, stored.slice(upgradeable ? PROGRAM_DATA_HEADER_BYTES : 0));
}
for (const [address, file] of Object.entries(job.programs)) svm.addProgramFromFile(kit.address(address), file);
for (const [address, { owner, lamports, data }] of Object.entries(job.accounts)) {
  const bytes = Buffer.from(data, "hex");
  svm.setAccount({
    address: kit.address(address),
    programAddress: kit.address(owner),
    lamports: kit.lamports(BigInt(lamports)),
    data: bytes,
    space: BigInt(bytes.length),
    executable: false,
  });
}
for (const [folder, wire] of Object.entries(job.transactions)) {
  fs.mkdirSync(traces, { recursive: true });
  const result = svm.sendTransaction(kit.getTransactionDecoder().decode(Buffer.from(wire, "hex")));
  const logs = (result instanceof FailedTransactionMetadata ? result.meta() : result).logs();
  if (!logs.length) throw new Error(`${folder} did not run: ${result}`);
  fs.writeFileSync(path.join(traces, "run.txt"), `${logs.join("\n")}\n`);
  fs.mkdirSync(path.dirname(folder), { recursive: true });
  fs.renameSync(traces, folder);
}
