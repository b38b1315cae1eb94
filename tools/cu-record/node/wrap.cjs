"use strict";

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

module.exports = { wrap, beforeCall, beforeNew };
