// Lays out a small tree as nodes and edges. Each subtree is pushed up against those before it, and
// a parent sits midway over its children.

import { successorAt } from "./nodes.js";

/** @import {Described, TreeNode} from "./nodes.js" */
/** @import {RunFacts, Waiting} from "./protocol.d.ts" */

/**
 * @typedef {object} Item
 * @property {Described} about
 * @property {TreeNode} [node] none for one that was generated or pruned, and never visited
 * @property {Item} [parent]
 * @property {Item[]} children
 * @property {number} x
 * @property {number} y
 * @property {number} order among its siblings, if the run logged them as they were generated
 * @property {bigint} [since] the visit at which it was generated
 * @property {bigint} [until] the visit at which it stopped waiting
 */

export const ROW_HEIGHT = 1.3;

/**
 * @param {TreeNode[]} nodes in preorder
 * @param {Waiting | undefined} waiting successors to add, where their parents are among the nodes
 * @param {RunFacts} run
 * @param {number} mostSuccessors if there are more, none is added
 */
export function layOut(nodes, waiting, run, mostSuccessors) {
    /** @type {Item[]} */
    const roots = [];
    /** @type {Item[]} */
    const path = [];
    const items = nodes.map((node) => {
        path.length = node.row - nodes[0].row;
        const item = addItem({ about: node, node }, path.at(-1));
        if (!item.parent) roots.push(item);
        path.push(item);
        return item;
    });
    if (waiting) addSuccessors(items, waiting, run, mostSuccessors);

    // Parents come before their children, so this order finishes each subtree before it is used.
    /** @type {Map<Item, Outline>} */
    const outlines = new Map();
    for (const item of items.toReversed()) {
        item.children.sort((a, b) => a.order - b.order || 0);
        const outline = sideBySide(item.children, outlines);
        outlines.set(item, { left: [0, ...outline.left], right: [0, ...outline.right] });
    }
    const { left, right } = sideBySide(roots, outlines);
    const [leftmost, rightmost] = [Math.min(...left), Math.max(...right)];
    for (const item of items) {
        item.x += item.parent?.x ?? 0.5 - leftmost;
        item.y = item.parent ? item.parent.y + ROW_HEIGHT : 0.5;
    }
    return { items, width: rightmost - leftmost + 1, height: (left.length - 1) * ROW_HEIGHT + 1 };
}

/**
 * @param {Pick<Item, "about" | "node">} what
 * @param {Item | undefined} parent
 */
function addItem(what, parent) {
    /** @type {Item} */
    const item = { ...what, parent, children: [], x: 0, y: 0, order: -1 };
    parent?.children.push(item);
    return item;
}

/**
 * @param {Item[]} items
 * @param {Waiting} waiting
 * @param {RunFacts} run
 * @param {number} most
 */
function addSuccessors(items, waiting, run, most) {
    const byVisit = new Map(items.map((item) => [String(item.node?.visit), item]));
    const rows = [...waiting.parent.keys()].filter(
        (i) =>
            byVisit.has(String(waiting.parent[i])) &&
            run.outcomes[waiting.outcome[i]] !== "rejected",
    );
    if (rows.length > most) return;
    /** @type {Map<number, Item>} The latest that was pruned at each depth. */
    const pruned = new Map();
    for (const i of rows) {
        const about = successorAt(waiting, i, run);
        const ancestor = byVisit.get(String(waiting.parent[i]));
        const until = waiting.until[i];
        const taken = byVisit.get(String(until));
        const isTaken =
            taken?.parent === ancestor &&
            about.outcome !== "skipped" &&
            taken &&
            isSame(taken.about, about);
        // The nodes of a pruned subtree all name its last visited ancestor as their parent.
        const isDeeper = waiting.depth[i] > Number(ancestor?.about.values.get("depth")) + 1;
        const parent = (isDeeper && pruned.get(waiting.depth[i] - 1)) || ancestor;
        const item = isTaken ? taken : addItem({ about }, parent);
        if (!isTaken) items.push(item);
        if (about.outcome === "skipped") pruned.set(waiting.depth[i], item);
        item.order = i;
        item.since = BigInt(waiting.since[i]);
        item.until = until === null ? undefined : BigInt(until);
    }
}

/**
 * @param {Described} visit
 * @param {Described} successor
 */
function isSame(visit, successor) {
    const agree = (/** @type {string} */ name) =>
        (visit.values.get(name) ?? null) === successor.values.get(name);
    return agree("g") && agree("action") && (!successor.state || visit.state === successor.state);
}

/** @typedef {{left: number[], right: number[]}} Outline the ends of each level of a subtree */

/**
 * Sets each sibling's x from their middle, and returns the outline of them all.
 * @param {Item[]} siblings
 * @param {Map<Item, Outline>} outlines which are used up
 * @returns {Outline}
 */
function sideBySide(siblings, outlines) {
    /** @type {Outline} */
    const all = { left: [], right: [] };
    for (const item of siblings) {
        const { left = [], right = [] } = outlines.get(item) ?? {};
        outlines.delete(item);
        item.x = Math.max(0, ...left.map((x, level) => (all.right[level] ?? -Infinity) + 1 - x));
        left.forEach((x, level) => {
            all.left[level] ??= item.x + x;
            all.right[level] = item.x + right[level];
        });
    }
    const middle = (siblings.at(-1)?.x ?? 0) / 2;
    for (const item of siblings) item.x -= middle;
    return { left: all.left.map((x) => x - middle), right: all.right.map((x) => x - middle) };
}
