// The tree as nodes and edges: all of a small window, or the largest subtrees of a larger one.

import { Camera } from "./camera.js";
import { theme } from "./colours.js";
import { layOut } from "./diagram_layout.js";
import { DiagramPicture } from "./diagram_picture.js";
import { legendEntry } from "./dom.js";
import { grouped } from "./format.js";
import { Inputs, remembered } from "./frames.js";
import { nodesOf } from "./nodes.js";
import { Query } from "./query.js";
import { distance } from "./surface.js";

/** @import {Item} from "./diagram_layout.js" */
/** @import {TreeNode} from "./nodes.js" */
/** @import {Point} from "./surface.js" */
/** @import {Scene, Shown, Target, TreePanel} from "./tree_panel.js" */

/** A window up to this wide is drawn whole. */
export const MOST_NODES = 1200;
/** Of a wider one, the subtrees that have this share of it. */
const LEAST_SHARE = 1 / 40;
const MOST_SUCCESSORS = 400;
/** Of the ancestors, among which zooming out looks for a wider one. */
const MOST_ABOVE = 100;

export class Diagram {
    /** @type {TreeNode | undefined} The nearest ancestor that is wider than the window. */
    above;
    /** @type {Item[]} */
    #items = [];
    /** @type {DiagramPicture | undefined} */
    #picture;
    #inputs = { layout: new Inputs(), selected: new Inputs() };

    /** @param {TreePanel} panel */
    constructor(panel) {
        this.panel = panel;
        this.query = new Query(panel.explorer.source, "nodes");
        this.camera = new Camera(panel.surface);
    }

    /** Call in place of `update` while something else is shown. */
    rest() {
        this.query.get(undefined);
    }

    /**
     * @param {Scene} scene
     * @returns {Shown | undefined} nothing while it waits
     */
    update(scene) {
        const { explorer, surface } = this.panel;
        const { run, window, solution, selected } = scene;
        const width = window.to - window.from;
        const least = width <= MOST_NODES ? 1 : Math.ceil(width * LEAST_SHARE);
        const reply = this.query.get({ ...explorer.scope, ...window, least, spanning: MOST_ABOVE });
        if (!reply?.answer) return reply && { error: reply.error };
        const { cells, rows, end_row } = reply.answer;

        // Successors that were never visited belong only in a picture that has every node.
        const isWhole = least === 1 && !run.limit && !explorer.view.range;
        const hasSuccessors = isWhole && run.width <= MOST_NODES;
        const playback = hasSuccessors ? explorer.playback() : undefined;
        if (hasSuccessors && !playback) return undefined;
        const waiting = playback?.answer?.waiting;
        if (this.#inputs.layout.changed(cells, waiting)) {
            const nodes = nodesOf(cells, run);
            const top = nodes.findLastIndex(
                ({ position, size, visit }) =>
                    visit !== undefined && position <= window.from && position + size >= window.to,
            );
            const { items, ...size } = layOut(
                nodes.slice(Math.max(0, top)),
                waiting,
                run,
                MOST_SUCCESSORS,
            );
            this.above = nodes.slice(0, top + 1).findLast((node) => node.size > width);
            this.#items = items;
            this.camera.fit({ ...size, margin: 18, mostScale: 135, stretch: { x: 128, y: 75 } });
        }
        const items = this.#items;
        const chosen =
            selected.length && items.find((item) => item.node?.visit === selected.at(-1)?.visit);
        if (this.#inputs.selected.changed(chosen) && chosen) this.camera.follow(chosen);

        const { colours, legend } = this.#paint(items, scene.column, theme);
        const { time } = explorer;
        const pen = surface.begin(colours, this.camera.moves, solution, selected, time);
        if (pen) {
            const picture = (this.#picture = new DiagramPicture(
                pen,
                this.camera,
                scene,
                time,
                items,
            ));
            picture.drawEdges(items);
            items.forEach((item, i) => picture.drawItem(item, colours[i]));
            picture.drawMarks(items);
        }
        if (end_row < rows)
            return {
                legend,
                note: `Levels from ${grouped(end_row)} down are left out: the icicle has them.`,
            };
        return {
            legend,
            note:
                least > 1
                    ? `Only subtrees of ${grouped(least)} or more: double-click one to open it.`
                    : "",
        };
    }

    #paint = remembered(
        /** @type {(items: Item[], column: Scene["column"], theme: object) => {colours: string[], legend: HTMLElement[]}} */
        (items, { name, type }, _theme) => {
            const valueOf = (/** @type {Item} */ { about }) => about.values.get(name) ?? null;
            const visited = items.filter(({ node }) => node?.visit !== undefined);
            const { of, legend } = this.panel.palette.colouring(name, type, visited.map(valueOf));
            const unvisited = items.filter(({ node }) => !node);
            if (items.some(({ since, until }) => since !== undefined && since !== until))
                legend.push(legendEntry(theme.open, "waiting", "hollow"));
            if (unvisited.some(({ until }) => until !== undefined))
                legend.push(legendEntry(theme.muted, "never visited", "hollow"));
            if (visited.length + unvisited.length < items.length)
                legend.push(legendEntry(theme.small, "smaller subtrees"));
            return { colours: items.map((item) => of(valueOf(item))), legend };
        },
    );

    /**
     * @param {Point} point
     * @returns {Target | undefined}
     */
    targetAt(point) {
        const picture = this.#picture;
        if (!picture) return undefined;
        let reach = picture.hasCards ? picture.card.x / 2 + 4 : picture.radius + 6;
        let nearest;
        for (const item of this.#items) {
            const away = distance(picture.project(item), point);
            if (away < reach) [nearest, reach] = [item, away];
        }
        return nearest?.node ?? nearest?.about;
    }

    /** @param {TreeNode} node */
    pointOf({ visit }) {
        const item = this.#items.find(({ node }) => node?.visit === visit);
        return item && this.#picture?.project(item);
    }

    /**
     * @param {Point} from
     * @param {Point} to
     */
    drag(from, to) {
        this.camera.drag(from, to);
    }

    /**
     * @param {number} factor
     * @param {Point} about
     */
    zoom(factor, about) {
        this.camera.zoom(factor, about);
    }
}
