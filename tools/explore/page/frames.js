// When the page is drawn. Whatever changes calls `refresh`, and on the next frame every view brings
// itself up to date. The body's data-state is "busy" until nothing is left to fetch or draw, then
// "ready"; or "failed" for good.

import { byId, say, typed } from "./dom.js";
import { sentence } from "./format.js";

/** A request that cannot be answered, though others can. */
export class Refusal extends Error {}

/** After this no picture can be trusted. */
export class Failure extends Error {
    /**
     * @param {string} title
     * @param {string} message
     */
    constructor(title, message) {
        super(message);
        this.title = title;
    }
}

const state = document.body.dataset;
/** @type {Map<object, {doing: string, progress: number | null}>} */
const slowWork = new Map();
let update = () => {};
let isScheduled = false;
let awaited = 0;

/** @param {() => void} updateViews */
export function startFrames(updateViews) {
    update = updateViews;
    // The first questions need not wait for a frame.
    update();
    refresh();
}

export function refresh() {
    if (isScheduled || state.state === "failed") return;
    isScheduled = true;
    state.state = "busy";
    requestAnimationFrame(() => {
        isScheduled = false;
        if (state.state === "failed") return;
        update();
        if (!isScheduled && !awaited) state.state = "ready";
    });
}

/**
 * Keeps the page busy until the work ends.
 * @template T
 * @param {Promise<T>} work
 */
export async function busyWith(work) {
    awaited++;
    if (state.state === "ready") state.state = "busy";
    try {
        return await work;
    } finally {
        awaited--;
        refresh();
    }
}

/**
 * @param {object} work identifies it
 * @param {{doing: string, progress: number | null}} [report] nothing once it has ended
 */
export function reportProgress(work, report) {
    if (report) slowWork.set(work, report);
    else slowWork.delete(work);
    const [oldest] = slowWork.values();
    byId("progress").hidden = !oldest;
    if (!oldest) return;
    const bar = typed("progress-bar", HTMLProgressElement);
    if (oldest.progress === null) bar.removeAttribute("value");
    else bar.value = oldest.progress;
    say("progress-text", `${oldest.doing || "Working"}…`);
}

/**
 * Takes every picture away, and says why.
 * @param {unknown} cause
 */
export function fail(cause) {
    if (state.state === "failed") return;
    state.state = "failed";
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    say("failure-title", cause instanceof Failure ? cause.title : "The page has met a fault");
    say("failure-text", sentence(cause instanceof Error ? cause.message : String(cause)));
    byId("failure").hidden = false;
}

/** Tells whether anything that a result depends on has changed since the last call. */
export class Inputs {
    /** @type {unknown[] | undefined} */
    #last;

    /** @param {unknown[]} inputs */
    changed(...inputs) {
        const last = this.#last;
        this.#last = inputs;
        return !last || inputs.some((input, i) => !Object.is(input, last[i]));
    }
}

/**
 * A function that works again only when its arguments differ from the last.
 * @template {unknown[]} Arguments
 * @template Result
 * @param {(...inputs: Arguments) => Result} compute
 * @returns {(...inputs: Arguments) => Result}
 */
export function remembered(compute) {
    const last = new Inputs();
    /** @type {Result} */
    let result;
    return (...inputs) => (last.changed(...inputs) ? (result = compute(...inputs)) : result);
}

const GLIDE_MILLISECONDS = 260;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * How far a movement that began at that time has come, from 0 to 1. It asks for the next frame.
 * @param {number} start from performance.now()
 */
export function glide(start) {
    // A frame's head start keeps it moving when each frame brings a new goal.
    const part = (performance.now() - start + 16) / GLIDE_MILLISECONDS;
    if (part >= 1 || stillness.matches) return 1;
    refresh();
    return 1 - (1 - part) ** 3;
}
