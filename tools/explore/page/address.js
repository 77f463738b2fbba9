// The view, which is all that the user has chosen, and its place after the # of the address.

/**
 * @typedef {{from: number, to: number}} Stretch positions along the tree, up to but without `to`
 * @typedef {{first: bigint, last: bigint}} Range visits, with both ends
 *
 * @typedef {object} View Whatever is undefined takes a default that suits the run.
 * @property {number} run from 0, though the address counts from 1, as ts-filter does
 * @property {bigint} [visit] the selected one
 * @property {Stretch} [window] the part of the tree that is on screen
 * @property {Range} [range] the visits that the tree counts
 * @property {Range} [span] the part of the timeline that is on screen
 * @property {string} [form] "icicle" or "nodes"
 * @property {string} [colour] a column
 * @property {string} [series] the timeline's column
 * @property {string} [find] a condition
 * @property {number} [other] a run to compare with
 * @property {boolean} [playback] the search is shown as it stood at the selected visit
 */

const TEXTS = /** @type {const} */ (["form", "colour", "series", "find"]);
const MOST_VISITS = 2n ** 62n;

/** @param {View} view */
export function formatView(view) {
    const { run, visit, window, range, span, other, playback } = view;
    const parts = new URLSearchParams();
    if (run) parts.set("run", `${run + 1}`);
    if (visit !== undefined) parts.set("visit", `${visit}`);
    // A visit with no window at all asks for one that shows it.
    if (window) parts.set("window", `${window.from}-${window.to}`);
    else if (visit !== undefined) parts.set("window", "all");
    if (range) parts.set("range", `${range.first}-${range.last}`);
    if (span) parts.set("span", `${span.first}-${span.last}`);
    for (const name of TEXTS) if (view[name]) parts.set(name, view[name]);
    if (other !== undefined) parts.set("other", `${other + 1}`);
    if (playback) parts.set("playback", "1");
    return `#${parts}`;
}

/**
 * Any part that makes no sense is named in `ignored`.
 * @param {string} hash
 */
export function parseView(hash) {
    const parts = new URLSearchParams(hash.slice(1));
    /** @type {View} */
    const view = { run: 0 };
    const ignored = [];
    for (const [name, text] of parts)
        if (!parsePart(view, name, text)) ignored.push(`${name}=${text}`);
    return { view, ignored, hasWindow: parts.has("window") };
}

/**
 * @param {View} view
 * @param {string} name
 * @param {string} text
 */
function parsePart(view, name, text) {
    const numbers = /^\d+(-\d+)?$/.test(text) ? text.split("-").map(BigInt) : [];
    const [first, last] = numbers;
    const isNumber = numbers.length === 1 && first <= MOST_VISITS;
    const isPair = numbers.length === 2 && first <= last && last <= MOST_VISITS;
    const textName = TEXTS.find((known) => known === name);

    if (textName) view[textName] = text;
    else if (name === "playback") view.playback = text === "1";
    else if (name === "visit" && isNumber) view.visit = first;
    else if ((name === "run" || name === "other") && isNumber && first)
        view[name] = Number(first) - 1;
    else if ((name === "range" || name === "span") && isPair) view[name] = { first, last };
    else if (name === "window" && isPair && first < last)
        view.window = { from: Number(first), to: Number(last) };
    else return name === "window" && text === "all";
    return true;
}

const GESTURE_MILLISECONDS = 1000;
/** Browsers limit how often the address may change. */
const WRITE_MILLISECONDS = 350;

/** Writes views to the browser's history, so that Back undoes one click or one whole gesture. */
export class ViewHistory {
    /** @type {string | undefined} */
    #unwritten;
    #timer = 0;
    #gesture = "";
    #gestureEnd = 0;

    /**
     * @param {View} view
     * @param {string} gesture changes of one name, in quick succession, make one entry
     */
    add(view, gesture) {
        const now = performance.now();
        const goesOn = gesture && gesture === this.#gesture && now < this.#gestureEnd;
        this.#gesture = gesture;
        this.#gestureEnd = now + GESTURE_MILLISECONDS;
        if (goesOn) return this.amend(view);
        this.#write();
        if (formatView(view) !== (location.hash || "#"))
            history.pushState(null, "", formatView(view));
    }

    /** @param {View} view */
    amend(view) {
        this.#unwritten = formatView(view);
        if (this.#timer) return;
        this.#write();
        this.#timer = setTimeout(() => {
            this.#timer = 0;
            this.#write();
        }, WRITE_MILLISECONDS);
    }

    /** Call when the browser has moved to another entry. */
    leave() {
        this.#unwritten = undefined;
        this.#gesture = "";
    }

    #write() {
        if (this.#unwritten) history.replaceState(null, "", this.#unwritten);
        this.#unwritten = undefined;
    }
}
