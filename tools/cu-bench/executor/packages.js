// Finds the runtimes: in the folder that `cu-bench --setup` fills, which is the one argument, or else from here, as in a
// checkout and in the npm package.
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

export const NOT_INSTALLED = "the executor's runtimes are not installed; run `cu-bench --setup` once";

const require = createRequire(import.meta.url);
const paths = [process.argv[2], fileURLToPath(new URL(".", import.meta.url))];

/**
 * @param {string} name
 * @returns {any}
 */
export function load(name) {
    try {
        return require(require.resolve(name, { paths }));
    } catch (cause) {
        if (/** @type {NodeJS.ErrnoException} */ (cause).code !== "MODULE_NOT_FOUND") throw cause;
        throw new Error(NOT_INSTALLED, { cause });
    }
}
