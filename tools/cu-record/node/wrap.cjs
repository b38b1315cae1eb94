"use strict";

const Module = require("node:module");
const { guarded } = require("./spool.cjs");

/**
 * Puts `around` in a function's place. A proxy keeps the name, length and properties that callers may rely on.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => any} around
 */
function wrap(owner, name, around) {
    owner[name] = new Proxy(owner[name], { apply: around });
}

/**
 * @param {any} owner
 * @param {string} name
 * @param {(self: any, args: any[]) => void} listener called before each call
 */
function beforeCall(owner, name, listener) {
    wrap(owner, name, (original, self, args) => {
        listener(self, args);
        return Reflect.apply(original, self, args);
    });
}

/**
 * @param {any} owner
 * @param {string} name of a class
 * @param {(args: any[]) => void} listener called before each `new`
 */
function beforeNew(owner, name, listener) {
    owner[name] = new Proxy(owner[name], {
        construct(original, args, target) {
            listener(args);
            return Reflect.construct(original, args, target === owner[name] ? original : target);
        },
    });
}

/**
 * @param {RegExp} path of a CommonJS module
 * @param {(exports: any) => void} listener
 */
function afterLoad(path, listener) {
    wrap(Module.prototype, "load", (load, module, args) => {
        const result = load.apply(module, args);
        if (path.test(args[0])) guarded(() => listener(module.exports));
        return result;
    });
}

module.exports = { wrap, beforeCall, beforeNew, afterLoad };
