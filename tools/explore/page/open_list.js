// The open list during playback: the nodes that wait after the current visit, least first.

import { byId, fill, link, make, remark, say, table } from "./dom.js";
import { brief, grouped, numeric, sentence } from "./format.js";
import { Inputs, refresh, remembered } from "./frames.js";
import { nameOf, successorAt } from "./nodes.js";
import { comparable } from "./numbers.js";

/** @import {Explorer, Run} from "./explorer.js" */
/** @import {Playback, Waiting} from "./protocol.d.ts" */

const SORT_KEYS = /** @type {const} */ (["f", "g", "h", "depth"]);
/** @typedef {typeof SORT_KEYS[number]} Key */

/** @type {Map<string, Key>} What the algorithms that do not go by f go by. */
const PRIORITIES = new Map([
    ["ucs", "g"],
    ["dijkstra", "g"],
    ["greedy", "h"],
    ["bfs", "depth"],
]);
const MOST_WAITING = 40;

/** @param {Run} run */
function usualKey({ listed: { algorithm } }) {
    return PRIORITIES.get(algorithm) ?? "f";
}

/**
 * Whether a row waits once that visit has been made and expanded.
 * @param {Waiting} waiting
 * @param {number} row
 * @param {bigint} time
 */
export function isWaiting({ since, until }, row, time) {
    const end = until[row];
    return comparable(since[row]) <= time && (end === null || time < comparable(end));
}

/**
 * Why the open list at that visit is not known, if it is not.
 * @param {Playback} playback
 * @param {bigint} time
 */
export function whyNoOpenList({ why_no_open_list, end, whole }, time) {
    if (why_no_open_list) return sentence(why_no_open_list);
    return whole || time < BigInt(end)
        ? undefined
        : `The open list is shown only before visit ${grouped(end)}.`;
}

export class OpenList {
    /** @type {Key | undefined} */
    #key;
    #inputs = new Inputs();

    /** @param {Explorer} explorer */
    constructor(explorer) {
        this.explorer = explorer;
    }

    update() {
        const { run, time } = this.explorer;
        byId("open-panel").hidden = !run || time === undefined;
        if (!run || time === undefined) return;
        const reply = this.explorer.playback();
        if (!this.#inputs.changed(reply, time, this.#key)) return;

        const playback = reply?.answer;
        const problem = playback
            ? whyNoOpenList(playback, time)
            : (reply?.error ?? "Reading the run…");
        byId("open-panel").classList.toggle("listing", !problem);
        if (!playback || problem) {
            say("open-count", "");
            return fill(byId("open-list"), remark(problem));
        }
        const { waiting } = playback;
        const key = this.#key ?? usualKey(run);
        const rows = this.#sorted(waiting, key).filter((row) => isWaiting(waiting, row, time));
        say("open-count", `${grouped(rows.length)} waiting, least ${key} first`);
        fill(
            byId("open-list"),
            rows.length > 0 && this.#table(waiting, rows.slice(0, MOST_WAITING), time, run),
            rows.length > MOST_WAITING && remark(`and ${grouped(rows.length - MOST_WAITING)} more`),
        );
    }

    /** Of equals, the one that leaves first comes first. */
    #sorted = remembered(
        /** @type {(waiting: Waiting, key: Key) => number[]} */
        (waiting, key) => {
            const values = waiting[key].map((value) => numeric(value ?? "Inf"));
            const ends = waiting.until.map((until) => Number(until ?? Infinity));
            return [...values.keys()].sort(
                (a, b) => values[a] - values[b] || ends[a] - ends[b] || 0,
            );
        },
    );

    /**
     * @param {Waiting} waiting
     * @param {number[]} rows
     * @param {bigint} time
     * @param {Run} run
     */
    #table(waiting, rows, time, run) {
        const sortBy = (/** @type {Key} */ key) => {
            this.#key = key;
            refresh();
        };
        /** @param {number} row */
        const name = (row) => {
            const node = successorAt(waiting, row, run);
            const isNew = BigInt(waiting.since[row]) === time;
            return make(
                "span",
                {},
                isNew && make("span", { className: "badge new" }, "new"),
                node.state || nameOf(node),
            );
        };
        const keys = SORT_KEYS.filter((key) => key !== "depth" || usualKey(run) === key);
        return table(
            [
                { heading: "node", cell: name },
                ...keys.map((key) => ({
                    heading: link(key, () => sortBy(key)),
                    cell: (/** @type {number} */ row) => brief(waiting[key][row]),
                    isNumber: true,
                })),
            ],
            rows,
        );
    }
}
