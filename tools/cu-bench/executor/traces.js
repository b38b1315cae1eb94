// LiteSVM writes all register traces to the one folder that it was started with. This sorts them
// into a numbered folder for each scenario.
import fs from "node:fs";
import { join, resolve } from "node:path";

const NAME_FILE = "scenario";
const PENDING = ".pending-";
const TRACE_FILE = /^[0-9a-f]+\.(regs|insns|program_id|exec\.sha256|trace)$/;

export class Traces {
    #folder;
    #pending;

    /**
     * Must come before LiteSVM starts.
     * @param {string} folder
     */
    constructor(folder) {
        this.#folder = resolve(folder);
        try {
            fs.mkdirSync(this.#folder, { recursive: true });
            this.#removeEarlierRun();
            this.#pending = fs.mkdtempSync(join(this.#folder, PENDING));
        } catch (cause) {
            throw new Error(`cannot write traces to ${folder}; give --trace-dir another (${cause})`, { cause });
        }
        process.env.SBF_TRACE_DIR = this.#pending;
        process.on("exit", () => fs.rmSync(this.#pending, { recursive: true, force: true }));
    }

    /** Its traces would be added to this run's. Files that are not ours stay. */
    #removeEarlierRun() {
        for (const name of fs.readdirSync(this.#folder)) {
            const folder = join(this.#folder, name);
            if (name.startsWith(PENDING)) fs.rmSync(folder, { recursive: true });
            if (!/^\d+$/.test(name) || !fs.existsSync(join(folder, NAME_FILE))) continue;
            for (const file of fs.readdirSync(folder)) {
                if (file === NAME_FILE || TRACE_FILE.test(file)) fs.rmSync(join(folder, file));
            }
            if (!fs.readdirSync(folder).length) fs.rmdirSync(folder);
        }
    }

    discard() {
        for (const file of fs.readdirSync(this.#pending)) fs.rmSync(join(this.#pending, file));
    }

    /**
     * @param {number} number
     * @param {string} scenario
     */
    keep(number, scenario) {
        const folder = join(this.#folder, String(number));
        fs.mkdirSync(folder, { recursive: true });
        fs.writeFileSync(join(folder, NAME_FILE), scenario);
        for (const file of fs.readdirSync(this.#pending)) {
            fs.renameSync(join(this.#pending, file), join(folder, file));
        }
    }
}
