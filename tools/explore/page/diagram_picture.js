// Draws one frame of the tree as nodes and edges. As room grows, a dot becomes a card with the node's
// name or board, and its numbers.

import { inkOn, theme } from "./colours.js";
import { ROW_HEIGHT } from "./diagram_layout.js";
import { brief, grouped } from "./format.js";
import { drawBoard, drawDot, drawGoal, drawRing, drawRoute, fitted, setText } from "./marks.js";
import { nameOf } from "./nodes.js";
import { clamp } from "./numbers.js";

/** @import {Camera} from "./camera.js" */
/** @import {Item} from "./diagram_layout.js" */
/** @import {Pen} from "./marks.js" */
/** @import {Described} from "./nodes.js" */
/** @import {Scene} from "./tree_panel.js" */

const LEAST_CARD = { x: 34, y: 28 };
const LEAST_BOARD = 40;
const CAPTION_HEIGHT = 15;
const FAINT_CARD = 0.14;
/** A name may be this much wider than its card, and is then drawn narrower. */
const SQUEEZE = 1.25;

/**
 * The numbers on a card, from the fullest form to the shortest.
 * @param {Described} about
 * @param {string} coloured the name of the column that colours it
 */
function captions({ values }, coloured) {
    const [g, h, f, value] = ["g", "h", "f", "value"].map((name) => brief(values.get(name)));
    if (g && h && ["outcome", "f", "g", "h"].includes(coloured))
        return [`${f} = ${g} + ${h}`, `f ${f}`];
    if (coloured !== "outcome" && coloured !== "value")
        return [`${coloured} ${brief(values.get(coloured))}`, brief(values.get(coloured))];
    const bound = ["≤ ", "", "≥ "][Number(values.get("bound") ?? 0) + 1] ?? "";
    if (value) return [bound + value];
    return [h ? `h ${h}` : g && `g ${g}`];
}

export class DiagramPicture {
    /**
     * @param {Pen} pen
     * @param {Camera} camera
     * @param {Scene} scene
     * @param {bigint | undefined} time of playback
     * @param {Item[]} items
     */
    constructor(pen, camera, scene, time, items) {
        this.pen = pen;
        this.scene = scene;
        this.time = time;
        this.surface = camera.surface;
        this.project = camera.projection();
        /** What each node has to itself. */
        this.room = { x: camera.scale.x, y: camera.scale.y * ROW_HEIGHT };
        this.hasCards = this.room.x >= LEAST_CARD.x && this.room.y >= LEAST_CARD.y;
        this.radius = clamp(Math.min(this.room.x, this.room.y) * 0.36, 1.5, 9);
        const tall = Math.min(this.room.y * 0.78, this.room.y - 12);
        const side = Math.min(this.room.x - 8, tall - CAPTION_HEIGHT, 112);
        /** Of a card's board, or 0 if there is too little room for one. */
        this.boardSide = scene.run.board && side >= LEAST_BOARD ? side : 0;
        this.card = this.boardSide
            ? { x: side, y: side + CAPTION_HEIGHT }
            : {
                  x: Math.min(this.room.x - clamp(this.room.x / 12, 3, 8), 120),
                  y: Math.min(tall, 40),
              };
        setText(pen, 10.5, "center", theme.text);
        /** All cards take the shortest form of caption, if any must. */
        this.isTerse =
            this.hasCards &&
            items.some(({ about }) => !this.#fits(captions(about, scene.column.name)[0]));
    }

    /** @param {string} caption */
    #fits(caption) {
        return this.pen.measureText(caption).width < this.card.x - 4;
    }

    /**
     * How playback finds an item, or how the search left it.
     * @param {Item} item
     * @returns {"future" | "visited" | "waiting" | "dropped"}
     */
    standing({ node, parent, since, until }) {
        const { time } = this;
        if (node && node.visit === undefined)
            return parent && this.standing(parent) !== "visited" ? "future" : "visited";
        if (node?.visit !== undefined && (time === undefined || node.visit <= time))
            return "visited";
        if (since === undefined || (time !== undefined && since > time)) return "future";
        return until === undefined || (time !== undefined && time < until) ? "waiting" : "dropped";
    }

    /** @param {Item[]} items */
    drawEdges(items) {
        const { pen } = this;
        const solution = new Set(this.scene.solution.map((node) => node.visit));
        for (const item of items) {
            if (!item.parent) continue;
            const standing = this.standing(item);
            const isOnPath = standing === "visited" && item.node && solution.has(item.node.visit);
            const [from, to] = [this.project(item.parent), this.project(item)];
            if (this.hasCards) {
                from.y += this.card.y / 2;
                to.y -= this.card.y / 2;
            }
            const middle = (from.y + to.y) / 2;
            pen.globalAlpha = standing === "future" ? FAINT_CARD : isOnPath ? 1 : 0.6;
            pen.strokeStyle = isOnPath ? theme.solution : theme.muted;
            pen.lineWidth = isOnPath ? 3 : clamp(this.radius / 5, 0.5, 1.2);
            pen.setLineDash(standing === "visited" || standing === "future" ? [] : [3, 4]);
            pen.beginPath();
            pen.moveTo(from.x, from.y);
            pen.bezierCurveTo(from.x, middle, to.x, middle, to.x, to.y);
            pen.stroke();
        }
        pen.setLineDash([]);
    }

    /**
     * @param {Item} item
     * @param {string} colour for when it has been visited
     */
    drawItem(item, colour) {
        const { pen, room } = this;
        const point = this.project(item);
        const { width, height } = this.surface;
        if (
            point.x < -room.x ||
            point.y < -room.y ||
            point.x > width + room.x ||
            point.y > height + room.y
        )
            return;
        const standing = this.standing(item);
        pen.globalAlpha =
            standing === "future" ||
            (item.node?.isCounted === false && item.node.visit !== undefined)
                ? FAINT_CARD
                : 1;
        if (item.node && item.node.visit === undefined)
            return this.#drawLump(item.node.size, point);

        const isHollow = standing === "waiting" || standing === "dropped";
        const rim = standing === "waiting" ? theme.open : theme.muted;
        if (this.hasCards) this.#drawCard(item, point, isHollow ? undefined : colour, rim);
        else if (isHollow) drawDot(pen, point, this.radius * 0.8, theme.panel, rim);
        else
            drawDot(pen, point, this.radius, colour, this.radius < 4 ? "transparent" : theme.panel);
    }

    /**
     * @param {number} size
     * @param {import("./surface.js").Point} point
     */
    #drawLump(size, { x, y }) {
        const { pen } = this;
        const half = this.hasCards ? 13 : this.radius * 1.1;
        const top = y - (this.hasCards ? this.card.y / 2 : half);
        pen.fillStyle = theme.small;
        pen.beginPath();
        pen.moveTo(x, top);
        pen.lineTo(x + half, top + 2 * half);
        pen.lineTo(x - half, top + 2 * half);
        pen.fill();
        setText(pen, 10.5, "center", theme.muted);
        if (pen.measureText(grouped(size)).width < this.room.x - 2)
            pen.fillText(grouped(size), x, top + 2 * half + 9);
    }

    /**
     * @param {Item} item
     * @param {import("./surface.js").Point} point
     * @param {string | undefined} colour none for a hollow card
     * @param {string} rim of a hollow card
     */
    #drawCard({ about, parent }, point, colour, rim) {
        const { pen, card } = this;
        pen.beginPath();
        pen.roundRect(point.x - card.x / 2, point.y - card.y / 2, card.x, card.y, 7);
        pen.fillStyle = colour ?? theme.panel;
        pen.fill();
        if (!colour) {
            pen.strokeStyle = rim;
            pen.lineWidth = rim === theme.open ? 2 : 1;
            pen.stroke();
        }
        const ink = colour ? inkOn(colour) : rim === theme.open ? theme.text : theme.muted;
        setText(pen, 10.5, "center", ink);
        const caption = captions(about, this.scene.column.name)
            .slice(this.isTerse ? -1 : 0)
            .find((text) => text && text !== about.state && this.#fits(text));
        const hasCaption = caption && card.y >= 28;
        if (hasCaption)
            pen.fillText(caption, point.x, point.y + card.y / 2 - Math.min(10.5, card.y / 4));

        const middle = {
            x: point.x,
            y: point.y - (hasCaption || this.boardSide ? CAPTION_HEIGHT / 2 : 0),
        };
        if (about.board && this.boardSide) {
            const side = this.boardSide - 5;
            pen.fillStyle = theme.panel;
            pen.beginPath();
            pen.roundRect(middle.x - side / 2, middle.y - side / 2, side, side, 5);
            pen.fill();
            const board = {
                board: about.board,
                before: parent?.about.board,
                kind: this.scene.run.board,
            };
            drawBoard(pen, board, middle, side - 3);
        } else {
            setText(pen, card.x < 70 ? 10.5 : 12, "center", ink, 600);
            const room = card.x - 6;
            pen.fillText(
                fitted(pen, nameOf(about), room * SQUEEZE),
                middle.x,
                middle.y + 0.5,
                room,
            );
        }
    }

    /**
     * Marks the solution's goal and the selected node.
     * @param {Item[]} items
     */
    drawMarks(items) {
        const { pen, card, scene } = this;
        pen.globalAlpha = 1;
        const [goal, selected] = [scene.solution, scene.selected].map(
            (path) => path.length && items.find((item) => item.node?.visit === path.at(-1)?.visit),
        );
        if (selected && this.hasCards) {
            const { x, y } = this.project(selected);
            pen.beginPath();
            pen.roundRect(x - card.x / 2 - 2.5, y - card.y / 2 - 2.5, card.x + 5, card.y + 5, 9);
            pen.strokeStyle = theme.text;
            pen.lineWidth = 2;
            pen.stroke();
        } else if (selected) drawRing(pen, this.project(selected), this.radius + 3);
        if (goal && this.standing(goal) === "visited") {
            const { x, y } = this.project(goal);
            drawGoal(pen, this.hasCards ? { x: x + card.x / 2, y: y - card.y / 2 } : { x, y });
        }
        // The rest of the tree lies above.
        for (const item of items.filter(({ parent, node }) => !parent && node?.row)) {
            const { x, y } = this.project(item);
            const top = y - (this.hasCards ? card.y / 2 : this.radius) - 5;
            drawRoute(
                pen,
                [
                    { x: x - 4, y: top },
                    { x, y: top - 4 },
                    { x: x + 4, y: top },
                ],
                theme.muted,
                1.5,
            );
        }
    }
}
