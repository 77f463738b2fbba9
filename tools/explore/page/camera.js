// Zooming and panning over a plane, for the map and for the tree as nodes and edges.

import { refresh } from "./frames.js";
import { clamp } from "./numbers.js";

/** @import {Point, Surface} from "./surface.js" */

/**
 * @typedef {object} Plane It reaches from 0 to its width and height.
 * @property {number} width
 * @property {number} height
 * @property {number} margin in pixels
 * @property {number} mostScale pixels to a unit
 * @property {Point} [stretch] if an axis with room to spare may be drawn out, the most scale for that
 */

export class Camera {
    /** @type {Plane} */
    #plane = { width: 1, height: 1, margin: 0, mostScale: 1 };
    #zoom = 1;
    #middle = { x: 0, y: 0 };
    /** Counts the moves, so that a picture can tell when it is out of date. */
    moves = 0;

    /** @param {Surface} surface */
    constructor(surface) {
        this.surface = surface;
    }

    /** Shows the whole of a plane. */
    fit(plane = this.#plane) {
        this.#plane = plane;
        this.#zoom = 1;
        this.#moveTo({ x: plane.width / 2, y: plane.height / 2 });
    }

    get #room() {
        const { margin } = this.#plane;
        const { width, height } = this.surface;
        return { x: Math.max(1, width - 2 * margin), y: Math.max(1, height - 2 * margin) };
    }

    get #fittingScale() {
        const { width, height, mostScale } = this.#plane;
        return Math.min(this.#room.x / width, this.#room.y / height, mostScale);
    }

    /** Pixels to a unit, along each axis. */
    get scale() {
        const { width, height, stretch = { x: 0, y: 0 } } = this.#plane;
        const even = this.#fittingScale * this.#zoom;
        return {
            x: Math.max(even, Math.min(this.#room.x / width, stretch.x)),
            y: Math.max(even, Math.min(this.#room.y / height, stretch.y)),
        };
    }

    /** A function from the plane to the canvas, as they lie now. */
    projection() {
        const { scale } = this;
        const left = this.surface.width / 2 - this.#middle.x * scale.x;
        const top = this.surface.height / 2 - this.#middle.y * scale.y;
        return (/** @type {Point} */ { x, y }) => ({ x: left + x * scale.x, y: top + y * scale.y });
    }

    /** @param {Point} point on the canvas */
    toPlane({ x, y }) {
        const origin = this.projection()({ x: 0, y: 0 });
        return { x: (x - origin.x) / this.scale.x, y: (y - origin.y) / this.scale.y };
    }

    /**
     * @param {Point} from on the canvas
     * @param {Point} to
     */
    drag(from, to) {
        this.#put(this.toPlane(from), to);
    }

    /**
     * @param {number} factor
     * @param {Point} about on the canvas
     */
    zoom(factor, about) {
        const fixed = this.toPlane(about);
        this.#zoom = clamp(this.#zoom * factor, 1, this.#plane.mostScale / this.#fittingScale);
        this.#put(fixed, about);
    }

    get isFitted() {
        return this.#zoom === 1;
    }

    /**
     * Moves to a point of the plane if it is out of sight.
     * @param {Point} point
     */
    follow(point) {
        const { x, y } = this.projection()(point);
        if (x < 0 || y < 0 || x > this.surface.width || y > this.surface.height)
            this.#moveTo(point);
    }

    /**
     * @param {Point} point of the plane
     * @param {Point} onto the canvas
     */
    #put(point, onto) {
        const { middle } = this.surface;
        const { scale } = this;
        this.#moveTo({
            x: point.x - (onto.x - middle.x) / scale.x,
            y: point.y - (onto.y - middle.y) / scale.y,
        });
    }

    /** @param {Point} middle */
    #moveTo({ x, y }) {
        const { width, height } = this.#plane;
        const across = Math.min(width, this.#room.x / this.scale.x) / 2;
        const down = Math.min(height, this.#room.y / this.scale.y) / 2;
        this.#middle = { x: clamp(x, across, width - across), y: clamp(y, down, height - down) };
        this.moves++;
        refresh();
    }
}
