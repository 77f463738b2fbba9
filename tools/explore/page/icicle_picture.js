// Draws one frame of the icicle, and says what lies under a point of it.

import { inkOn, theme } from "./colours.js";
import { counted } from "./format.js";
import { drawDot, drawGoal, drawRing, drawRoute, fitted, setText } from "./marks.js";
import { nameOf, overlaps } from "./nodes.js";
import { clamp, comparable, roundStep } from "./numbers.js";
import { distance } from "./surface.js";

/** @import {Stretch} from "./address.js" */
/** @import {Pen} from "./marks.js" */
/** @import {TreeNode} from "./nodes.js" */
/** @import {Cells} from "./protocol.d.ts" */
/** @import {Rows} from "./rows.js" */
/** @import {Point} from "./surface.js" */

export const LEFT = 46;
export const RIGHT = 12;
export const TOP = 18;
export const LABEL_WIDTH = 30;
export const LABEL_HEIGHT = 13;

/** Of nodes that playback has not reached, and ancestors from outside the range. */
const FAINT = 0.16;

export class IciclePicture {
    #density = devicePixelRatio;

    /**
     * @param {Pen} pen
     * @param {number} width of the canvas
     * @param {Stretch} window
     * @param {Rows} rows
     * @param {bigint | undefined} time of playback
     */
    constructor(pen, width, window, rows, time) {
        this.pen = pen;
        this.right = width - RIGHT;
        this.window = window;
        this.scale = (this.right - LEFT) / (window.to - window.from);
        this.rows = rows;
        this.time = time;
    }

    /** @param {number} pixels */
    #snapped(pixels) {
        return Math.round(pixels * this.#density) / this.#density;
    }

    /** @param {number} position */
    x(position) {
        return clamp(LEFT + (position - this.window.from) * this.scale, LEFT, this.right);
    }

    /**
     * The part of a node that is on screen.
     * @param {{position: number, size: number, row: number}} node
     */
    box({ position, size, row }) {
        const [x, y] = [this.#snapped(this.x(position)), this.#snapped(this.rows.y(row))];
        const width = this.#snapped(this.x(position + size)) - x;
        return { x, y, width, height: this.#snapped(this.rows.y(row + 1)) - y };
    }

    /** @param {TreeNode} node */
    middle(node) {
        const { x, y, width, height } = this.box(node);
        return { x: x + width / 2, y: y + height / 2 };
    }

    /**
     * @param {Cells} cells
     * @param {string[]} colours one for each
     */
    drawCells(cells, colours) {
        const { pen, time } = this;
        let futureRow = Infinity;
        cells.visit.forEach((visit, i) => {
            const row = cells.row[i];
            if (row <= futureRow) {
                const isFuture = time !== undefined && visit !== null && comparable(visit) > time;
                futureRow = isFuture ? row : Infinity;
            }
            const { x, y, width, height } = this.box({
                position: cells.position[i],
                size: cells.size[i],
                row,
            });
            if (!width || !height) return;
            const isFaint = row >= futureRow || (visit !== null && !cells.counted[i]);
            pen.globalAlpha = isFaint ? FAINT : 1;
            pen.fillStyle = colours[i];
            const [across, down] = [width - (width > 4 ? 1 : 0), height - (height > 5 ? 1 : 0)];
            if (across < 9 || down < 9) return pen.fillRect(x, y, across, down);
            pen.beginPath();
            pen.roundRect(x, y, across, down, 2.5);
            pen.fill();
        });
        pen.globalAlpha = 1;
    }

    /**
     * @param {TreeNode} node
     * @param {string} colour of its cell
     * @param {string} value what the colour stands for, where a second line has room for it
     * @param {boolean} isCrossed by the solution's line, which runs down its middle
     */
    drawLabel(node, colour, value, isCrossed) {
        const { pen, time } = this;
        const { x, y, width, height } = this.box(node);
        if (node.visit === undefined || width < LABEL_WIDTH || height < LABEL_HEIGHT) return;
        const isFaint = !node.isCounted || (time !== undefined && node.visit > time);
        setText(pen, height < 17 ? 10 : 11.5, "left", isFaint ? theme.muted : inkOn(colour), 500);
        const room = (isCrossed ? width / 2 - 4 : width) - 8;
        const name = fitted(pen, nameOf(node), room);
        if (!name) return;
        const isStacked = height >= 34;
        const indent = isStacked ? 0 : pen.measureText(name).width + 7;
        const size = node.size > 1 ? counted(node.size, "visit") : "";
        const details = isStacked
            ? [value && size && `${value} · ${size}`, value || size]
            : [size, size.split(" ")[0]];
        const detail = details.find((text) => text && indent + pen.measureText(text).width <= room);
        const [middle, shift] = [y + height / 2, isStacked && detail ? 7 : 0];
        pen.fillText(name, x + 5, middle - shift);
        pen.globalAlpha = 0.78;
        if (detail) pen.fillText(detail, x + 5 + indent, middle + shift);
        pen.globalAlpha = 1;
    }

    /** @param {TreeNode[]} path */
    drawSolution(path) {
        const { pen, time } = this;
        const shown = path.filter(
            (node) =>
                overlaps(node, this.window) && !(time !== undefined && (node.visit ?? 0n) > time),
        );
        const points = shown.map((node) => this.middle(node));
        // Where rows hold labels, the line turns between them, and so crosses none.
        const corners = shown.flatMap((node, i) => {
            const { y, height } = this.box(node);
            const turn = [points[i - 1], points[i]].map((end) => end && { x: end.x, y: y - 0.5 });
            return i && height >= LABEL_HEIGHT ? [...turn, points[i]] : [points[i]];
        });
        // It runs off the side on which it leaves the window.
        const next = path[shown.length];
        if (shown.length && next?.size && !overlaps(next, this.window)) {
            const { x, y } = this.box(next);
            corners.push({ x: points[shown.length - 1].x, y: y - 0.5 }, { x, y: y - 0.5 });
        }
        drawRoute(pen, corners, theme.solution, 2.5);
        shown.forEach((node, i) => {
            if (node === path.at(-1)) drawGoal(pen, points[i]);
            else if (this.box(node).height >= 12) drawDot(pen, points[i], 3.5, theme.solution);
        });
    }

    /** @param {TreeNode[]} path to the selected node */
    drawSelection(path) {
        const node = path.at(-1);
        if (!node || !overlaps(node, this.window)) return;
        const { x, y, width, height } = this.box(node);
        const [right, bottom] = [x + width - 1, y + height - 1];
        if (width >= 8 && height >= 6) {
            const corners = [
                { x, y },
                { x: right, y },
                { x: right, y: bottom },
                { x, y: bottom },
                { x, y },
            ];
            return drawRoute(this.pen, corners, theme.text, 2);
        }
        // Too small to outline, so a thread leads down to it from the last ancestor that can be seen.
        const seen = path.findLastIndex((ancestor) => this.box(ancestor).width >= 8);
        const end = this.middle(node);
        drawRoute(
            this.pen,
            [{ x: end.x, y: this.rows.y(path[Math.max(0, seen)].row + 1) }, end],
            theme.text,
            1,
        );
        drawRing(this.pen, end, 5);
    }

    /** @param {number | undefined} rootDepth undefined if the roots differ, so that rows are not depths */
    drawAxis(rootDepth) {
        const { pen, rows } = this;
        setText(pen, 10.5, "right", theme.muted);
        pen.fillText(rootDepth === undefined ? "level" : "depth", LEFT - 7, 7);
        let lastY = -Infinity;
        for (let band = 0; band < 3; band++) {
            const [first, end] = rows.bounds.slice(band).map(Math.round);
            if (first === end) continue;
            const step = roundStep(
                Math.max(1, (16 * (end - first)) / (rows.y(end) - rows.y(first))),
            );
            for (let row = Math.ceil(first / step) * step; row < end; row += step) {
                const y = Math.max(TOP + 3, rows.y(row + 0.5));
                if (y - lastY < 12) continue;
                pen.fillText(`${row + (rootDepth ?? 0)}`, LEFT - 7, y, LEFT - 8);
                lastY = y;
            }
        }
    }

    /**
     * A bar that shows where in the whole tree the window is.
     * @param {number} whole its width
     */
    drawLocator(whole) {
        const { from, to } = this.window;
        if (to - from >= whole) return;
        /** @param {number} position */
        const at = (position) => ({
            x: LEFT + 2 + (position / whole) * (this.right - LEFT - 6),
            y: 7,
        });
        drawRoute(this.pen, [at(0), at(whole)], theme.line, 3);
        drawRoute(this.pen, [at(from), { x: at(to).x + 2, y: 7 }], theme.accent, 5);
    }

    /**
     * The index of the cell at a point, or -1.
     * @param {Cells} cells
     * @param {Point} point
     */
    cellAt(cells, { x, y }) {
        if (x < LEFT || x > this.right || y < TOP) return -1;
        const row = this.rows.row(y);
        const at = this.window.from + (x - LEFT) / this.scale;
        return cells.position.findIndex(
            (position, i) =>
                cells.row[i] === row && position <= at && at < position + cells.size[i],
        );
    }

    /**
     * The last node of a path that is near a point.
     * @param {TreeNode[]} path
     * @param {Point} point
     */
    nodeNear(path, point) {
        return path.findLast(
            (node) => overlaps(node, this.window) && distance(this.middle(node), point) < 7,
        );
    }
}
