// The theme, and the colours of values. Kinds take Okabe and Ito's colours and amounts viridis, as
// in ts-plot's figures; both suit colour-blind readers. Vermilion is kept for the solution.

import { legendEntry, make, swatch } from "./dom.js";
import { brief, numeric, shortened } from "./format.js";
import { refresh } from "./frames.js";
import { between, clamp, extent } from "./numbers.js";

/** @import {Value, ValueType} from "./protocol.d.ts" */

function readTheme() {
    const style = getComputedStyle(document.documentElement);
    /** @param {string} name */
    const read = (name) => style.getPropertyValue(`--${name}`).trim();
    return {
        font: getComputedStyle(document.body).fontFamily,
        panel: read("panel"),
        raised: read("raised"),
        line: read("line"),
        text: read("text"),
        muted: read("muted"),
        accent: read("accent"),
        tint: read("tint"),
        solution: read("solution"),
        small: read("small"),
        wall: read("wall"),
        closed: read("closed"),
        open: read("open"),
        expanded: read("expanded"),
    };
}

/** A new object after each change of theme. */
export let theme = readTheme();

/** @param {boolean} isDark */
export function setTheme(isDark) {
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    theme = readTheme();
    refresh();
}

/** @param {string} colour as #rrggbb */
export function channels(colour) {
    return [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
}

/**
 * Black or white, whichever reads better on a colour.
 * @param {string} colour
 */
export function inkOn(colour) {
    const [red, green, blue] = channels(colour).map((channel) => (channel / 255) ** 2.2);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.27 ? "#10161f" : "#ffffff";
}

const VIRIDIS = "#fde725 #addc30 #5ec962 #28ae80 #21918c #2c728e #3b528b #472d7b".split(" ");
const KINDS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#f0e442"];
const OTHER = "#8a8f98";

/** From light for little to dark for much. */
export const RAMP = Array.from({ length: 128 }, (_, step) => {
    const along = (step / 128) * (VIRIDIS.length - 1);
    const [from, to] = VIRIDIS.slice(Math.floor(along)).map(channels);
    const mixed = from.map((channel, i) => Math.round(between(channel, to[i], along % 1)));
    return `#${mixed.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
});

/**
 * Which step of the ramp a number has.
 * @param {number} number
 * @param {{least: number, greatest: number}} range
 */
export function rampStep(number, { least, greatest }) {
    const part = greatest > least ? (number - least) / (greatest - least) : 0.5;
    return clamp(Math.floor(part * RAMP.length), 0, RAMP.length - 1);
}

/**
 * @param {string} name
 * @param {string} least
 * @param {string} greatest
 */
export function rampLegend(name, least, greatest) {
    const ramp = swatch(`linear-gradient(to right, ${VIRIDIS})`, "ramp");
    return make("li", {}, make("b", {}, name), least, ramp, greatest);
}

/** @param {string} outcome */
export function outcomeColour(outcome) {
    /** @type {Record<string, string>} */
    const colours = {
        expanded: theme.expanded,
        cutoff: "#eeb64b",
        duplicate: "#cc79a7",
        goal: "#007a5a",
    };
    return colours[outcome] ?? "#a3abb8";
}

/** @typedef {{of: (value: Value | undefined) => string, legend: HTMLElement[]}} Colouring */

/** Gives colours to the values on screen, and changes them as little as it can when those change. */
export class Palette {
    #column = "";
    /** @type {Map<Value, string>} */
    #kinds = new Map();
    /** @type {ReturnType<typeof extent>} */
    #range;

    /**
     * @param {string} column its name
     * @param {ValueType} type
     * @param {Value[]} values
     * @returns {Colouring}
     */
    colouring(column, type, values) {
        if (column !== this.#column) {
            this.#column = column;
            this.#kinds.clear();
            this.#range = undefined;
        }
        const present = values.filter((value) => value !== null);
        const { of, legend } =
            type === "text" ? this.#byKind(new Set(present)) : this.#byAmount(present);
        if (present.length < values.length) legend.push(legendEntry(theme.line, "no value"));
        return {
            of: (value) => (value === null || value === undefined ? theme.line : of(value)),
            legend,
        };
    }

    /** @param {Set<Value>} present */
    #byKind(present) {
        if (this.#column === "outcome") {
            const of = (/** @type {Value} */ value) => outcomeColour(String(value));
            return {
                of,
                legend: [...present].map((value) => legendEntry(of(value), String(value))),
            };
        }
        const kinds = new Map([...this.#kinds].filter(([value]) => present.has(value)));
        const free = KINDS.filter((colour) => ![...kinds.values()].includes(colour));
        const unknown = [...present].filter((value) => !kinds.has(value));
        unknown.slice(0, free.length).forEach((value, i) => kinds.set(value, free[i]));
        this.#kinds = kinds;
        const legend = [...kinds].map(([value, colour]) =>
            legendEntry(colour, shortened(`${value}`, 20)),
        );
        if (present.size > kinds.size) legend.push(legendEntry(OTHER, "others"));
        return { of: (/** @type {Value} */ value) => kinds.get(value) ?? OTHER, legend };
    }

    /** @param {Value[]} present */
    #byAmount(present) {
        const now = extent(present.map(numeric)) ?? { least: 0, greatest: 0 };
        const old = this.#range;
        const fits = old && old.least <= now.least && now.greatest <= old.greatest;
        const isNarrow = old && now.greatest - now.least < 0.7 * (old.greatest - old.least);
        const range = (this.#range = fits && !isNarrow ? old : now);
        const of = (/** @type {Value} */ value) => RAMP[rampStep(numeric(value), range)];
        const [least, greatest] = [range.least, range.greatest].map((end) =>
            Math.abs(end) > Number.MAX_SAFE_INTEGER ? end.toPrecision(5) : brief(end),
        );
        if (!present.length) return { of, legend: [] };
        if (present.every((value) => value === present[0]))
            return {
                of,
                legend: [legendEntry(of(present[0]), `${this.#column} ${brief(present[0])}`)],
            };
        return { of, legend: [rampLegend(this.#column, least, greatest)] };
    }
}
