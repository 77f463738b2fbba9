// Puts texts on a canvas where they cover neither each other nor the marks that they are told of.

import { drawRimmedText } from "./marks.js";
import { clamp } from "./numbers.js";

/** @import {Pen} from "./marks.js" */
/** @import {Point, Surface} from "./surface.js" */

/** @typedef {Point & {across: number, down: number}} Box its middle, and how far it reaches */

const HALF_HEIGHT = 5.5;

export class Labels {
    /** @type {Box[]} */
    #taken = [];

    /**
     * @param {Pen} pen which must centre its text
     * @param {Surface} surface
     */
    constructor(pen, surface) {
        this.pen = pen;
        this.surface = surface;
    }

    /**
     * @param {Point} point
     * @param {number} radius
     */
    avoid(point, radius) {
        this.#taken.push({ ...point, across: radius, down: radius });
    }

    /**
     * Where a text would lie, a gap away from a point in some direction.
     * @param {string} text
     * @param {Point} point
     * @param {number} gap
     * @param {number} angle
     * @returns {Box}
     */
    beside(text, { x, y }, gap, angle) {
        const across = this.pen.measureText(text).width / 2 + 1;
        const shift = (/** @type {number} */ part, /** @type {number} */ half) =>
            part * gap + clamp(part * Math.SQRT2, -1, 1) * half;
        return {
            x: x + shift(Math.cos(angle), across),
            y: y + shift(Math.sin(angle), HALF_HEIGHT),
            across,
            down: HALF_HEIGHT,
        };
    }

    /**
     * Draws a text in the first of some places that is free, if any is.
     * @param {string} text
     * @param {Box[]} places
     */
    draw(text, places) {
        const free = places.find((box) => this.#isFree(box));
        if (!free) return;
        this.#taken.push(free);
        drawRimmedText(this.pen, text, free);
    }

    /** @param {Box} box */
    #isFree({ x, y, across, down }) {
        const isClearOf = (/** @type {Box} */ other) =>
            Math.abs(other.x - x) >= other.across + across ||
            Math.abs(other.y - y) >= other.down + down;
        return x > across && x + across < this.surface.width && this.#taken.every(isClearOf);
    }
}
