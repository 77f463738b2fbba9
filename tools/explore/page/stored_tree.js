// A run's tree as an offline file holds it, in preorder, cut to a window as the server would cut it.

import { remembered } from "./frames.js";
import { comparable } from "./numbers.js";

/** @import {Cells, Nodes, Parameters} from "./protocol.d.ts" */
/** @typedef {{index: number, position: number, size: number, isLump: boolean}} Cell */
/** @typedef {{position: number[], size: number[], counted: number[], width: number}} Layout */

/** In place of an index. */
export const NO_NODE = -1;

export class StoredTree {
    /** @param {Nodes} nodes */
    constructor(nodes) {
        const count = nodes.row.length;
        this.nodes = nodes;
        this.parent = new Int32Array(count);
        /** The index that follows each node's subtree. */
        this.end = new Int32Array(count).fill(count);
        /** @type {number[]} */
        const path = [];
        nodes.row.forEach((row, i) => {
            for (const finished of path.splice(row)) this.end[finished] = i;
            this.parent[i] = path.at(-1) ?? NO_NODE;
            path.push(i);
        });
        /** The nodes, without lumps, in the order of their visits. */
        this.inOrder = Int32Array.from(nodes.row.keys())
            .filter((i) => nodes.visit[i] !== null)
            .sort((a, b) => (this.visit(a) < this.visit(b) ? -1 : 1));
    }

    /** @param {number} index of a node */
    visit(index) {
        return comparable(this.nodes.visit[index] ?? -1);
    }

    /**
     * How many of the nodes were visited before that visit.
     * @param {bigint} visit
     */
    rank(visit) {
        let [low, high] = [0, this.inOrder.length];
        while (low < high) {
            const middle = (low + high) >> 1;
            if (this.visit(this.inOrder[middle]) < visit) low = middle + 1;
            else high = middle;
        }
        return low;
    }

    /**
     * @param {bigint} visit
     * @param {Parameters["seek"]} seek
     */
    find(visit, seek) {
        const rank = seek === "previous" ? this.rank(visit + 1n) - 1 : this.rank(visit);
        const index = this.inOrder[rank] ?? NO_NODE;
        return seek || BigInt(this.visit(index)) === visit ? index : NO_NODE;
    }

    /** Where each node lies if only a range of visits counts, which needs the whole run. */
    layout = remembered(
        /** @type {(first?: bigint, last?: bigint) => Layout} */
        (first, last) => {
            const { nodes, parent } = this;
            if (first === undefined || last === undefined) {
                const roots = this.children(NO_NODE);
                return { ...nodes, width: roots.reduce((sum, i) => sum + nodes.size[i], 0) };
            }
            const counted = nodes.row.map(
                (_, i) => +(this.visit(i) >= first && this.visit(i) <= last),
            );
            const size = [...counted];
            for (let i = size.length - 1; i >= 0; i--)
                if (parent[i] !== NO_NODE) size[parent[i]] += size[i];
            let width = 0;
            const position = counted.map((own) => (width += own) - own);
            return { position, size, counted, width };
        },
    );

    /** @param {number} index or NO_NODE, for the roots */
    children(index) {
        const end = index === NO_NODE ? this.end.length : this.end[index];
        const children = [];
        for (let i = index + 1; i < end; i = this.end[i]) children.push(i);
        return children;
    }

    /** @param {number} index */
    path(index) {
        const path = [];
        for (let i = index; i !== NO_NODE; i = this.parent[i]) path.push(i);
        return path.reverse();
    }

    /**
     * @param {number[]} indexes
     * @param {Layout} layout
     * @returns {Cell[]}
     */
    whole(indexes, { position, size }) {
        return indexes.map((index) => ({
            index,
            position: position[index],
            size: size[index],
            isLump: this.nodes.visit[index] === null,
        }));
    }

    /**
     * The nodes that overlap a window, with neighbours that are too small joined in lumps.
     * @param {Parameters} request
     * @param {Layout} layout
     */
    window({ from = 0, to = Infinity, least = 1, spanning = Infinity }, layout) {
        /** @type {Cell[]} */
        const cells = [];
        for (let index = 0, isOpen; index < this.end.length;) {
            const [position, size] = [layout.position[index], layout.size[index]];
            const isInside = size > 0 && position < to && position + size > from;
            isOpen = isInside && size >= least && this.nodes.visit[index] !== null;
            const last = cells.at(-1);
            if (isInside) {
                if (!isOpen && last?.isLump && this.parent[last.index] === this.parent[index])
                    last.size += size;
                else cells.push({ index, position, size, isLump: !isOpen });
            }
            index = isOpen ? index + 1 : this.end[index];
        }
        const end = Math.min(to, layout.width);
        const above = cells.filter(
            ({ position, size, isLump }) => !isLump && position <= from && position + size >= end,
        );
        return cells.slice(Math.max(0, above.length - spanning));
    }

    /**
     * @param {Cell[]} cells
     * @param {Layout} layout
     * @returns {Cells}
     */
    cellTable(cells, layout) {
        return {
            position: cells.map((cell) => cell.position),
            size: cells.map((cell) => cell.size),
            visit: pick(cells, this.nodes.visit),
            row: cells.map((cell) => this.nodes.row[cell.index]),
            outcome: cells.map((cell) => this.nodes.outcome[cell.index]),
            counted: cells.map((cell) => layout.counted[cell.index]),
        };
    }

    /**
     * @param {Cell[]} cells
     * @param {Layout} layout
     * @returns {Nodes}
     */
    nodeTable(cells, layout) {
        return {
            ...this.cellTable(cells, layout),
            columns: this.nodes.columns.map((column) => pick(cells, column)),
            state: pick(cells, this.nodes.state),
            place: pick(cells, this.nodes.place),
            board: pick(cells, this.nodes.board),
        };
    }
}

/**
 * The cells' values in one of the file's columns. A lump has none.
 * @template T
 * @param {Cell[]} cells
 * @param {T[]} column
 */
export function pick(cells, column) {
    return cells.map((cell) => (cell.isLump ? null : (column[cell.index] ?? null)));
}
