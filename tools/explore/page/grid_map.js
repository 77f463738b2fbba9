// A search on a maze or a grid, drawn as an image with a pixel for each square.

import { channels, RAMP, rampStep, theme } from "./colours.js";
import { Inputs } from "./frames.js";

/** @import {Camera, Plane} from "./camera.js" */
/** @import {MapState, Spot} from "./map_panel.js" */
/** @import {Pen} from "./marks.js" */
/** @import {Grid, Place} from "./protocol.d.ts" */
/** @import {Point} from "./surface.js" */

const WALL = -1;

/**
 * A colour as the four bytes of a pixel.
 * @param {string} colour
 */
function pixelOf(colour) {
    return new Uint32Array(Uint8Array.of(...channels(colour), 255).buffer)[0];
}

export class GridMap {
    #inputs = new Inputs();

    /** @param {Grid} grid */
    constructor(grid) {
        this.grid = grid;
        /** The first visit to each spot; negative if there was none. */
        this.firstVisits = grid.pixels;
        /** @type {Plane} */
        this.plane = { width: grid.width, height: grid.height, margin: 10, mostScale: 48 };
        this.image = new OffscreenCanvas(grid.columns, grid.rows);
        const { scale } = grid;
        this.note = scale > 1 ? `Each dot is ${scale} by ${scale} squares.` : "";
    }

    /** @param {Place} place */
    pointOf(place) {
        const { width } = this.grid;
        return { x: (Number(place) % width) + 0.5, y: Math.floor(Number(place) / width) + 0.5 };
    }

    /** @param {Place} place */
    spotOf(place) {
        return this.#spotAt(this.pointOf(place));
    }

    /** @param {Point} point */
    #spotAt({ x, y }) {
        const { scale, columns } = this.grid;
        return Math.floor(y / scale) * columns + Math.floor(x / scale);
    }

    /**
     * @param {Point} point on the canvas
     * @param {Camera} camera
     * @returns {Spot | undefined}
     */
    spotNear(point, camera) {
        const { x, y } = camera.toPlane(point);
        if (x < 0 || y < 0 || x >= this.grid.width || y >= this.grid.height) return undefined;
        const first = this.grid.pixels[this.#spotAt({ x, y })];
        const name = this.#nameOf(Math.floor(x), Math.floor(y));
        return first === WALL ? undefined : { name, first: first < 0 ? undefined : BigInt(first) };
    }

    /**
     * As the trace's states have it.
     * @param {number} x
     * @param {number} y
     */
    #nameOf(x, y) {
        if (!this.grid.is_maze) return `Square ${x},${y}`;
        return x % 2 && y % 2 ? `Cell ${x >> 1},${y >> 1}` : "Doorway";
    }

    /**
     * @param {Pen} pen
     * @param {Camera} camera
     * @param {MapState} state
     */
    drawGround(pen, camera, state) {
        const { columns, rows, scale } = this.grid;
        if (this.#inputs.changed(state, theme)) this.#paint(state);
        const corner = camera.projection()({ x: 0, y: 0 });
        const side = camera.scale.x * scale;
        pen.imageSmoothingEnabled = side * devicePixelRatio < 1.5;
        pen.drawImage(this.image, corner.x, corner.y, columns * side, rows * side);
    }

    /** @param {MapState} state */
    #paint({ firstVisits, order, time, open }) {
        const { columns, rows, pixels } = this.grid;
        const image = new ImageData(columns, rows);
        const colours = new Uint32Array(image.data.buffer);
        const ramp = RAMP.map(pixelOf);
        const [wall, floor, closed, waiting] = [
            theme.wall,
            theme.raised,
            theme.closed,
            theme.open,
        ].map(pixelOf);
        for (let i = 0; i < colours.length; i++) {
            const first = firstVisits[i];
            if (first < 0 || first > (time ?? Infinity))
                colours[i] = pixels[i] === WALL ? wall : floor;
            else colours[i] = time === undefined ? ramp[rampStep(first, order)] : closed;
        }
        for (const spot of open) colours[spot] = waiting;
        this.image.getContext("2d")?.putImageData(image, 0, 0);
    }

    /** Nothing lies over the routes. */
    drawPlaces() {}

    /**
     * How large a mark on a place should be.
     * @param {Camera} camera
     */
    radius(camera) {
        return Math.max(3, camera.scale.x * 0.3);
    }
}
