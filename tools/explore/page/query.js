// A view's standing question to the source. The view asks on every frame, and gets the best reply so
// far. One request is under way at a time, so a fast gesture never builds up a queue.

import { busyWith, Refusal } from "./frames.js";
import { sentence } from "./format.js";

/** @import {Answers, Parameters, Source} from "./protocol.d.ts" */

/**
 * @template {keyof Answers} Name
 * @typedef {{parameters: Parameters, answer?: Answers[Name], error?: string}} Reply
 */

/**
 * Asks once. There is no reply if the question stops being wanted while the work is slow.
 * @template {keyof Answers} Name
 * @param {Source} source
 * @param {Name} name
 * @param {Parameters} parameters
 * @param {() => boolean} isWanted
 * @returns {Promise<Reply<Name> | undefined>}
 */
export async function ask(source, name, parameters, isWanted = () => true) {
    try {
        const answer = await busyWith(source.ask(name, parameters, isWanted));
        return answer && { parameters, answer };
    } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return { parameters, error: sentence(error.message) };
    }
}

/**
 * @param {Parameters} a
 * @param {Parameters} b
 * @param {(keyof Parameters)[]} ignored
 */
function alike(a, b, ignored = []) {
    const names = /** @type {(keyof Parameters)[]} */ (Object.keys({ ...a, ...b }));
    return names.every((name) => a[name] === b[name] || ignored.includes(name));
}

/** @template {keyof Answers} Name */
export class Query {
    /** @type {Parameters | undefined} */
    #wanted;
    /** @type {Reply<Name> | undefined} */
    #reply;
    #isAsking = false;

    /**
     * @param {Source} source
     * @param {Name} name
     * @param {(keyof Parameters)[]} loose a reply that differs only in these will do meanwhile
     */
    constructor(source, name, loose = []) {
        this.source = source;
        this.name = name;
        this.loose = loose;
    }

    /** @param {Parameters | undefined} parameters or nothing, to stop asking */
    get(parameters) {
        this.#wanted = parameters;
        if (!parameters) return undefined;
        if (!this.isCurrent && !this.#isAsking) this.#ask(parameters);
        const reply = this.#reply;
        return reply && alike(reply.parameters, parameters, this.loose) ? reply : undefined;
    }

    /** Whether the reply is to just what was last asked. */
    get isCurrent() {
        return Boolean(this.#reply && this.#wanted && alike(this.#reply.parameters, this.#wanted));
    }

    /** @param {Parameters} parameters */
    async #ask(parameters) {
        const isWanted = () => Boolean(this.#wanted && alike(this.#wanted, parameters));
        this.#isAsking = true;
        this.#reply = (await ask(this.source, this.name, parameters, isWanted)) ?? this.#reply;
        this.#isAsking = false;
    }
}
