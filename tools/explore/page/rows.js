// Where the icicle's rows lie. There is no scrolling: the rows that matter get the room, while the
// ancestors that span the whole window, and the path down to a node too small to see, are pressed
// into a band above and a band below.

import { between } from "./numbers.js";

const TALLEST_ROW = 52;
const ROOMY_ROW = 24;
const UPPER_BAND = 0.15;
const LOWER_BAND = 0.14;

export class Rows {
    /**
     * Rows have even heights between one bound and the next.
     * @param {number[]} bounds rows, in order
     * @param {number[]} heights the y of each bound
     */
    constructor(bounds, heights) {
        this.bounds = bounds;
        this.heights = heights;
    }

    /**
     * @param {number[]} bounds the first row, and the ends of the three bands
     * @param {number} top
     * @param {number} room
     */
    static fitting(bounds, top, room) {
        const [first, spanning, drawn, deepest] = bounds;
        const even = Math.min(TALLEST_ROW, room / Math.max(1, deepest - first));
        const isTight = even < ROOMY_ROW;
        const above = Math.min((spanning - first) * even, isTight ? UPPER_BAND * room : room);
        const below = Math.min((deepest - drawn) * even, isTight ? LOWER_BAND * room : room);
        const middle = Math.min((drawn - spanning) * TALLEST_ROW, room - above - below);
        const heights = [0, above, above + middle, above + middle + below];
        return new Rows(
            bounds,
            heights.map((y) => top + y),
        );
    }

    /**
     * @param {Rows} goal
     * @param {number} part of the way there
     */
    toward(goal, part) {
        if (part === 1) return goal;
        return new Rows(
            this.bounds.map((bound, i) => between(bound, goal.bounds[i], part)),
            this.heights.map((height, i) => between(height, goal.heights[i], part)),
        );
    }

    /** @param {number} row */
    y(row) {
        return interpolate(this.bounds, this.heights, row);
    }

    /** @param {number} y */
    row(y) {
        return Math.floor(interpolate(this.heights, this.bounds, y));
    }
}

/**
 * @param {number[]} inputs ascending
 * @param {number[]} outputs
 * @param {number} input
 */
function interpolate(inputs, outputs, input) {
    let i = 0;
    while (i < inputs.length && inputs[i] <= input) i++;
    if (i === 0) return outputs[0];
    if (i === inputs.length) return outputs[i - 1];
    return between(
        outputs[i - 1],
        outputs[i],
        (input - inputs[i - 1]) / (inputs[i] - inputs[i - 1]),
    );
}
