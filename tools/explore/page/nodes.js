// The protocol's tables as objects, and what a node is called.

import { brief, grouped, shortened } from "./format.js";

/** @import {Family, Nodes, Place, RunFacts, Successors, Value} from "./protocol.d.ts" */

/**
 * @typedef {object} Described What visits share with nodes that were only generated.
 * @property {string} outcome
 * @property {Map<string, Value>} values by column
 * @property {string | null} state
 * @property {Place | null} place
 * @property {string | null} board
 *
 * @typedef {object} Placed
 * @property {bigint | undefined} visit none for a lump of small subtrees
 * @property {number} position
 * @property {number} size
 * @property {number} row
 * @property {boolean} isCounted
 *
 * @typedef {Described & Placed} TreeNode
 */

/** @type {TreeNode[]} Always the same array, so that it never counts as a change. */
export const NO_NODES = [];

/**
 * @param {{position: number, size: number}} node
 * @param {import("./address.js").Stretch} window
 */
export function overlaps({ position, size }, { from, to }) {
    return size > 0 && position < to && position + size > from;
}

/**
 * @param {Nodes} table
 * @param {RunFacts} run
 * @returns {TreeNode[]}
 */
export function nodesOf(table, run) {
    return table.visit.map((visit, i) => ({
        visit: visit === null ? undefined : BigInt(visit),
        position: table.position[i],
        size: table.size[i],
        row: table.row[i],
        isCounted: Boolean(table.counted[i]),
        outcome: run.outcomes[table.outcome[i]],
        values: new Map(run.columns.map(({ name }, c) => [name, table.columns[c][i]])),
        state: table.state[i],
        place: table.place[i],
        board: table.board[i],
    }));
}

/**
 * @param {Successors} table
 * @param {number} i
 * @param {RunFacts} run
 * @returns {Described}
 */
export function successorAt(table, i, run) {
    const names = /** @type {const} */ (["depth", "g", "h", "f", "action"]);
    return {
        outcome: run.outcomes[table.outcome[i]],
        values: new Map(names.map((name) => [name, table[name][i]])),
        state: table.state[i],
        place: table.place[i],
        board: table.board?.[i] ?? null,
    };
}

/**
 * @param {Family | undefined} family
 * @param {RunFacts} run
 */
export function selectionOf(family, run) {
    if (!family) return undefined;
    const path = nodesOf(family.path, run);
    return {
        /** Undefined if no visit was asked for, and then the children are the roots. */
        node: path.at(-1),
        path,
        pathOmitted: family.path_omitted,
        children: nodesOf(family.children, run),
        hasMoreChildren: family.more_children,
        generated: family.generated.outcome.map((_, i) => successorAt(family.generated, i, run)),
        tour: family.tour?.length ? family.tour : undefined,
    };
}

/** @typedef {NonNullable<ReturnType<typeof selectionOf>>} Selection */

const LONGEST_NAME = 24;

/**
 * Its state if that reads as a name, or else the move that led to it, or else its number.
 * @param {Described & Partial<Placed>} node
 */
export function nameOf({ state, board, values, visit }) {
    if (state && !board && state.length <= LONGEST_NAME) return state;
    const move = brief(values.get("action")).replace(/^\d+$/, "move $&");
    const name = move || (values.get("depth") === 0 ? "root" : state);
    if (name) return shortened(name, LONGEST_NAME);
    return visit === undefined ? "?" : `#${grouped(visit)}`;
}

/** @type {Record<string, string>} */
export const OUTCOME_MEANINGS = {
    expanded: "Its successors were generated",
    cutoff: "It lay beyond the threshold, the bound or the depth limit",
    leaf: "It has no successors",
    duplicate: "Its state had been met before",
    goal: "It is a goal",
    queued: "It was put on the open list",
    improved: "It was queued again, by a cheaper path",
    rejected: "It was generated, but not queued",
    skipped: "It was pruned without being examined",
};
