// The tree as an icicle: each node lies under its parent, as wide as its subtree has visits. It
// asks only for the window on screen, and moves the cells that it has until the next arrive.

import { theme } from "./colours.js";
import { grouped } from "./format.js";
import { glide, Inputs, remembered } from "./frames.js";
import { columnToAskFor, IcicleCells } from "./icicle_cells.js";
import { IciclePicture, LABEL_HEIGHT, LABEL_WIDTH, LEFT, RIGHT, TOP } from "./icicle_picture.js";
import { NO_NODES, nodesOf, overlaps } from "./nodes.js";
import { between, clamp } from "./numbers.js";
import { Query } from "./query.js";
import { Rows } from "./rows.js";

/** @import {Stretch} from "./address.js" */
/** @import {TreeNode} from "./nodes.js" */
/** @import {Parameters} from "./protocol.d.ts" */
/** @import {Point} from "./surface.js" */
/** @import {Scene, Shown, Target, TreePanel} from "./tree_panel.js" */

/** @type {(keyof Parameters)[]} */
const WINDOW = ["from", "to", "least"];
const NARROWEST_WINDOW = 4;
/** Of the nodes that span the window, how many to draw, and how many may have room for a label. */
const SPANNING = { drawn: 2000, labelled: 100 };

export class Icicle {
    /** @type {IciclePicture | undefined} The last that was drawn. */
    #picture;
    /** @type {IcicleCells | undefined} */
    #cells;
    /** @type {TreeNode[]} */
    #labels = [];
    /** @type {{start: number, window: Stretch, behind: IcicleCells} | undefined} */
    #flight;
    /** @type {{start: number, from: Rows, to: Rows} | undefined} */
    #rows;
    #inputs = {
        scope: new Inputs(),
        cells: new Inputs(),
        window: new Inputs(),
        rows: new Inputs(),
    };
    #nodesOf = remembered(nodesOf);
    /** Whether the last picture had room for them, and so whether to ask for them with the next. */
    #hasLabels = true;
    #isDragged = false;
    /** The part of a position that dragging has not yet used. */
    #remainder = 0;

    /** @param {TreePanel} panel */
    constructor(panel) {
        this.panel = panel;
        this.cellQuery = new Query(panel.explorer.source, "tree", [...WINDOW, "column"]);
        this.labelQuery = new Query(panel.explorer.source, "nodes", WINDOW);
    }

    /** Call in place of `update` while something else is shown. */
    rest() {
        this.cellQuery.get(undefined);
        this.labelQuery.get(undefined);
        this.#picture = this.#cells = this.#flight = this.#rows = undefined;
    }

    get #pixels() {
        return Math.max(1, this.panel.surface.width - LEFT - RIGHT);
    }

    /**
     * @param {Scene} scene
     * @returns {Shown | undefined} nothing while it waits
     */
    update(scene) {
        const { scope } = this.panel.explorer;
        const { run, window } = scene;
        if (this.#inputs.scope.changed(run, scope.first, scope.last)) this.rest();
        const drawnWindow = this.#fly(window);

        const perPixel = (window.to - window.from) / this.#pixels;
        const request = { ...scope, ...window, spanning: SPANNING.drawn };
        const column = columnToAskFor(scene);
        const reply = this.cellQuery.get({ ...request, least: Math.ceil(perPixel), column });
        const labelRequest = {
            ...request,
            least: Math.ceil(perPixel * LABEL_WIDTH),
            spanning: SPANNING.labelled,
        };
        if (!reply) this.labelQuery.get(this.#hasLabels ? labelRequest : undefined);
        if (!reply?.answer) return reply && { error: reply.error };
        if (this.#inputs.cells.changed(reply, scene.column, scene.rootDepth, theme) || !this.#cells)
            this.#cells = new IcicleCells(
                reply.answer,
                reply.parameters,
                scene,
                this.panel.palette,
            );
        const cells = this.#cells;

        const rows = this.#settle(cells, scene);
        this.#hasLabels = rows.y(cells.spanningRow + 1) - rows.y(cells.spanningRow) >= LABEL_HEIGHT;
        const labels = this.labelQuery.get(this.#hasLabels ? labelRequest : undefined)?.answer;
        this.#labels = labels ? this.#nodesOf(labels.cells, run) : NO_NODES;

        this.#draw(cells, drawnWindow, rows, scene);
        const cut = `Levels from ${grouped(cells.endRow)} down are left out: zoom in to see them.`;
        return { legend: cells.legend, note: cells.isCut ? cut : "" };
    }

    /**
     * @param {IcicleCells} cells
     * @param {Stretch} window
     * @param {Rows} rows
     * @param {Scene} scene
     */
    #draw(cells, window, rows, { solution, selected, rootDepth, whole }) {
        const { surface, explorer } = this.panel;
        const { time } = explorer;
        const pen = surface.begin(
            cells,
            window.from,
            window.to,
            rows,
            this.#labels,
            solution,
            selected,
            time,
        );
        if (!pen) return;
        const picture = (this.#picture = new IciclePicture(pen, surface.width, window, rows, time));
        const behind = this.#flight?.behind;
        if (behind && behind !== cells && time === undefined)
            picture.drawCells(behind.cells, behind.colours);
        picture.drawCells(cells.cells, cells.colours);
        const crossed = new Set(solution.map((node) => node.visit));
        for (const node of this.#labels) {
            const i = cells.indexes.get(String(node.visit));
            if (i !== undefined)
                picture.drawLabel(
                    node,
                    cells.colours[i],
                    cells.valueText(i),
                    crossed.has(node.visit),
                );
        }
        picture.drawSolution(solution);
        picture.drawSelection(selected);
        picture.drawAxis(rootDepth);
        picture.drawLocator(whole);
    }

    /**
     * The window as it is drawn, on its way to the one that is wanted.
     * @param {Stretch} goal
     */
    #fly(goal) {
        if (this.#inputs.window.changed(goal.from, goal.to) && this.#picture && this.#cells) {
            const flight = {
                start: performance.now(),
                window: this.#picture.window,
                behind: this.#cells,
            };
            this.#flight = this.#isDragged ? undefined : flight;
        }
        this.#isDragged = false;
        const part = this.#flight ? glide(this.#flight.start) : 1;
        if (part === 1) this.#flight = undefined;
        if (!this.#flight) return goal;

        // The width changes by equal factors, about a point that stays where it is.
        const { from: start, to: end } = this.#flight.window;
        const [before, after] = [end - start, goal.to - goal.from];
        const width = before * (after / before) ** part;
        const isPan = Math.abs(after / before - 1) < 1e-6;
        const from = between(start, goal.from, isPan ? part : (width - before) / (after - before));
        return { from, to: from + width };
    }

    /**
     * The rows as they are drawn, on their way to fitting the cells.
     * @param {IcicleCells} cells
     * @param {Scene} scene
     */
    #settle({ firstRow, spanningRow, endRow, isCut }, { window, solution, selected }) {
        const ends = [solution, selected].map(
            (path) => path.findLast((node) => overlaps(node, window))?.row ?? 0,
        );
        const deepest = isCut ? endRow : Math.max(endRow - 1, ...ends) + 1;
        const room = this.panel.surface.height - TOP - 8;
        if (
            this.#inputs.rows.changed(firstRow, spanningRow, endRow, deepest, room) ||
            !this.#rows
        ) {
            const to = Rows.fitting([firstRow, spanningRow, endRow, deepest], TOP, room);
            this.#rows = {
                start: this.#picture ? performance.now() : -Infinity,
                from: this.#picture?.rows ?? to,
                to,
            };
        }
        return this.#rows.from.toward(this.#rows.to, glide(this.#rows.start));
    }

    /**
     * @param {Point} point
     * @param {Scene} scene
     * @returns {Target | undefined}
     */
    targetAt(point, { run, solution, selected }) {
        if (!this.#picture || !this.#cells) return undefined;
        const { cells, column, values } = this.#cells;
        const i = this.#picture.cellAt(cells, point);
        const place = { position: cells.position[i], size: cells.size[i] };
        if (i < 0 || cells.visit[i] === null)
            return (
                this.#picture.nodeNear([...solution, ...selected], point) ??
                (i < 0 ? undefined : place)
            );
        const visit = BigInt(cells.visit[i]);
        const outcome = run.outcomes[cells.outcome[i]];
        const labelled = this.#labels.find((node) => node.visit === visit);
        return (
            labelled ?? { ...place, visit, outcome, values: new Map([[column.name, values[i]]]) }
        );
    }

    /** @param {TreeNode} node */
    pointOf(node) {
        return this.#picture && overlaps(node, this.#picture.window)
            ? this.#picture.middle(node)
            : undefined;
    }

    /**
     * @param {Point} from
     * @param {Point} to
     * @param {Scene} scene
     */
    drag(from, to, { window }) {
        const exactly =
            this.#remainder + ((from.x - to.x) / this.#pixels) * (window.to - window.from);
        const shift = Math.round(exactly);
        this.#remainder = exactly - shift;
        // With only a few nodes across, each whole step is a jump, which is better glided.
        this.#isDragged = window.to - window.from > this.#pixels / 8;
        this.panel.showWindow({ from: window.from + shift, to: window.to + shift }, "pan");
    }

    /**
     * @param {number} factor
     * @param {Point} about
     * @param {Scene} scene
     */
    zoom(factor, about, { window, whole }) {
        const before = window.to - window.from;
        const rounded = (factor > 1 ? Math.floor : Math.ceil)(before / factor);
        const after = clamp(rounded, Math.min(before, NARROWEST_WINDOW), whole);
        const along = clamp((about.x - LEFT) / this.#pixels, 0, 1);
        const from = window.from + Math.round((before - after) * along);
        this.panel.showWindow({ from, to: from + after }, "zoom");
    }
}
