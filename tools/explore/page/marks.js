// What the canvases draw alike: text, routes, dots and boards.

import { theme } from "./colours.js";

/** @import {Point} from "./surface.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

/**
 * @param {Pen} pen
 * @param {number} size
 * @param {CanvasTextAlign} align
 * @param {string} colour
 */
export function setText(pen, size, align, colour, weight = 400) {
    pen.font = `${weight} ${size}px ${theme.font}`;
    pen.textAlign = align;
    pen.fillStyle = colour;
}

/**
 * As much of a text as fits in a width, or "" if too little would.
 * @param {Pen} pen
 * @param {string} text
 * @param {number} room
 */
export function fitted(pen, text, room) {
    const { width } = pen.measureText(text);
    if (width <= room) return text;
    const kept = Math.floor((text.length * room) / width) - 2;
    return kept < 3 ? "" : `${text.slice(0, kept)}…`;
}

/**
 * Text with a rim of the background, so that it reads on anything.
 * @param {Pen} pen
 * @param {string} text
 * @param {Point} point
 */
export function drawRimmedText(pen, text, { x, y }) {
    pen.strokeStyle = theme.panel;
    pen.lineWidth = 3.5;
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
}

/**
 * A line with a rim, likewise.
 * @param {Pen} pen
 * @param {Point[]} points
 * @param {string} colour
 * @param {number} width
 */
export function drawRoute(pen, points, colour, width) {
    pen.beginPath();
    for (const { x, y } of points) pen.lineTo(x, y);
    pen.strokeStyle = theme.panel;
    pen.lineWidth = width + 2;
    pen.stroke();
    pen.strokeStyle = colour;
    pen.lineWidth = width;
    pen.stroke();
}

/**
 * @param {Pen} pen
 * @param {Point} point
 * @param {number} radius
 * @param {string} colour
 */
export function drawDot(pen, { x, y }, radius, colour, rim = theme.panel) {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    finish(pen, colour, rim);
}

/**
 * The diamond that stands for a goal or a solution.
 * @param {Pen} pen
 * @param {Point} point
 */
export function drawGoal(pen, { x, y }, radius = 7) {
    pen.beginPath();
    pen.moveTo(x, y - radius);
    pen.lineTo(x + radius, y);
    pen.lineTo(x, y + radius);
    pen.lineTo(x - radius, y);
    pen.closePath();
    finish(pen, theme.solution, theme.panel);
}

/**
 * The ring around whatever is selected.
 * @param {Pen} pen
 * @param {Point} point
 * @param {number} radius
 */
export function drawRing(pen, { x, y }, radius) {
    const turns = Array.from({ length: 33 }, (_, i) => (i * Math.PI) / 16);
    const points = turns.map((turn) => ({
        x: x + radius * Math.cos(turn),
        y: y + radius * Math.sin(turn),
    }));
    drawRoute(pen, points, theme.text, 2);
}

/**
 * @param {Pen} pen
 * @param {string} colour
 * @param {string} rim
 */
function finish(pen, colour, rim) {
    pen.fillStyle = colour;
    pen.fill();
    pen.strokeStyle = rim;
    pen.lineWidth = 1.5;
    pen.stroke();
}

/**
 * Draws a board within a square, and marks the pieces that were not there on an earlier one.
 * @param {Pen} pen
 * @param {{board: string, before?: string | null, kind: string | null}} what
 * @param {Point} middle
 * @param {number} size
 */
export function drawBoard(pen, { board, before, kind }, middle, size) {
    const squaresOf = (/** @type {string} */ text) => text.split("/").map((row) => row.split(" "));
    const rows = squaresOf(board);
    const old = squaresOf(before ?? board);
    const side = size / Math.max(rows.length, rows[0].length);
    const gap = kind === "queens" ? 0 : side / 24;
    rows.forEach((row, r) =>
        row.forEach((piece, c) => {
            const x = middle.x + (c - row.length / 2) * side;
            const y = middle.y + (r - rows.length / 2) * side;
            const isNew = piece !== "." && piece !== old[r]?.[c];
            const isShaded = kind === "queens" ? (r + c) % 2 : piece !== ".";
            pen.fillStyle = isNew ? theme.accent : isShaded ? theme.tint : theme.raised;
            pen.beginPath();
            pen.roundRect(x + gap, y + gap, side - 2 * gap, side - 2 * gap, 3 * gap);
            pen.fill();
            if (piece === ".") return;
            setText(
                pen,
                side * (kind === "queens" ? 0.95 : piece.length > 1 ? 0.5 : 0.62),
                "center",
                isNew ? theme.panel : theme.text,
                600,
            );
            if (side < 8) pen.fillRect(x + side / 5, y + side / 5, side * 0.6, side * 0.6);
            else pen.fillText(kind === "queens" ? "♛" : piece, x + side / 2, y + side * 0.54);
        }),
    );
}
