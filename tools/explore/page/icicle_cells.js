// One answer about the icicle, with what is worked out from it once: its rows and its colours.

import { theme } from "./colours.js";
import { legendEntry } from "./dom.js";
import { brief } from "./format.js";

/** @import {Palette} from "./colours.js" */
/** @import {Column, Parameters, Tree, Value} from "./protocol.d.ts" */
/** @import {Scene} from "./tree_panel.js" */

/**
 * The columns whose values come with every cell, so that the run need not be read for them.
 * @type {Record<string, (tree: Tree, scene: Scene) => Value[]>}
 */
const FREE_COLUMNS = {
    outcome: ({ cells }, { run }) => cells.outcome.map((number) => run.outcomes[number]),
    visit: ({ cells }) => cells.visit,
    depth: ({ cells }, { rootDepth }) => cells.row.map((row) => row + (rootDepth ?? 0)),
};

/**
 * What the request must name, for the cells to be coloured as chosen.
 * @param {Scene} scene
 */
export function columnToAskFor({ column, rootDepth }) {
    const isFree =
        Object.hasOwn(FREE_COLUMNS, column.name) &&
        (column.name !== "depth" || rootDepth !== undefined);
    return isFree ? undefined : column.expression;
}

export class IcicleCells {
    /**
     * Until the chosen column's values have come, the colours are those of the outcomes.
     * @param {Tree} tree
     * @param {Parameters} request that it answers
     * @param {Scene} scene
     * @param {Palette} palette
     */
    constructor(tree, { from = 0, to = 0, column: asked }, scene, palette) {
        const { cells } = tree;
        this.cells = cells;
        this.isCut = tree.end_row < tree.rows;
        this.firstRow = cells.row[0] ?? 0;
        this.endRow = cells.row.reduce((end, row) => Math.max(end, row + 1), 0);
        const spanning = cells.position.findLastIndex(
            (position, i) =>
                position <= from && position + cells.size[i] >= to && cells.visit[i] !== null,
        );
        /** The row of the deepest node that spans the whole window, or else the first. */
        this.spanningRow = cells.row[spanning] ?? this.firstRow;
        this.indexes = new Map(cells.visit.map((visit, i) => [String(visit), i]));

        const wanted = columnToAskFor(scene);
        /** @type {Omit<Column, "expression">} */
        this.column = wanted && wanted !== asked ? { name: "outcome", type: "text" } : scene.column;
        const isAsked = wanted && wanted === asked;
        this.values = isAsked ? cells.value : FREE_COLUMNS[this.column.name](tree, scene);

        const ofNodes = this.values.filter((_, i) => cells.visit[i] !== null);
        const { of, legend } = palette.colouring(
            this.column.name,
            isAsked ? tree.type : this.column.type,
            ofNodes,
        );
        this.colours = this.values.map((value, i) =>
            cells.visit[i] === null ? theme.small : of(value),
        );
        this.legend = legend;
        if (ofNodes.length < cells.visit.length)
            legend.push(legendEntry(theme.small, "smaller subtrees"));
    }

    /**
     * What a cell's colour stands for, unless that is plain without it.
     * @param {number} i
     */
    valueText(i) {
        const { name } = this.column;
        const value = brief(this.values[i]);
        return value && !["outcome", "depth", "action", "state"].includes(name)
            ? `${name} ${value}`
            : "";
    }
}
