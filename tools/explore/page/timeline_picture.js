// Draws one frame of the timeline: a column against the visits in order.

import { theme } from "./colours.js";
import { abbreviated, brief } from "./format.js";
import { drawDot, drawGoal, drawRoute, setText } from "./marks.js";
import { clamp, extent, roundStep } from "./numbers.js";

/** @import {Range} from "./address.js" */
/** @import {Run} from "./explorer.js" */
/** @import {Pen} from "./marks.js" */
/** @import {Bins} from "./protocol.d.ts" */
/** @import {Surface} from "./surface.js" */

const MARGIN = { left: 46, right: 12, top: 18, bottom: 20 };

/** Where visits lie along the canvas. Each has an equal stretch of it. */
export class TimeAxis {
    /**
     * @param {Range} span
     * @param {number} width of the canvas
     */
    constructor(span, width) {
        this.span = span;
        this.length = Number(span.last - span.first) + 1;
        this.left = MARGIN.left;
        this.right = Math.max(this.left + 2, width - MARGIN.right);
        this.pixels = this.right - this.left;
    }

    /**
     * @param {bigint} visit
     * @param {number} along its stretch, from 0 to 1
     */
    x(visit, along = 0.5) {
        return this.left + ((Number(visit - this.span.first) + along) / this.length) * this.pixels;
    }

    /** @param {number} x */
    visitAt(x) {
        const { first, last } = this.span;
        return clamp(
            first + BigInt(Math.floor(((x - this.left) / this.pixels) * this.length)),
            first,
            last,
        );
    }

    /** @param {bigint} visit */
    holds(visit) {
        return visit >= this.span.first && visit <= this.span.last;
    }
}

export class TimelinePicture {
    /**
     * @param {Pen} pen
     * @param {Surface} surface
     * @param {TimeAxis} axis
     */
    constructor(pen, surface, axis) {
        this.pen = pen;
        this.axis = axis;
        this.top = MARGIN.top;
        this.bottom = surface.height - MARGIN.bottom;
    }

    /**
     * @param {number} from
     * @param {number} to
     */
    #fillBetween(from, to, top = this.top, bottom = this.bottom) {
        const [left, right] = [from, to].map((x) => clamp(x, this.axis.left, this.axis.right));
        this.pen.fillRect(left, top, right - left, bottom - top);
    }

    /** @param {Run} run */
    drawIterations({ iterations, iteration_count, numbers }) {
        const { pen, axis } = this;
        if (iteration_count < 2) return;
        const starts = [...iterations.first.map(BigInt), numbers.last + 1n].map((visit) =>
            axis.x(visit, 0),
        );
        const isComplete = iterations.index.length === iteration_count;
        iterations.index.forEach((index, i) => {
            const [left, right] = [
                Math.max(axis.left, starts[i]),
                Math.min(axis.right, starts[i + 1]),
            ];
            if (right - left < 1.5) return;
            pen.fillStyle = theme.raised;
            if (isComplete && i % 2 === 0) this.#fillBetween(left, right, 0);
            pen.fillStyle = theme.line;
            this.#fillBetween(starts[i], starts[i] + 1, 0);
            const threshold = brief(iterations.threshold[i]);
            const names = threshold
                ? [`iteration ${index}, threshold ${threshold}`, `≤ ${threshold}`]
                : [`iteration ${index}`, `${index}`];
            setText(pen, 10.5, "left", theme.muted);
            const name = names.find((text) => pen.measureText(text).width < right - left - 8);
            if (name && isComplete) pen.fillText(name, left + 5, 9);
        });
    }

    /**
     * A band from each bin's least value to its greatest, and a line through the means.
     * @param {Bins} bins
     * @param {boolean} isWhole whether the values are integers
     */
    drawSeries(bins, isWhole) {
        const { pen, axis } = this;
        const [first, step] = [BigInt(bins.first), Number(bins.step)];
        const shown = bins.count
            .map((count, i) => ({
                count,
                left: axis.x(first, i * step),
                right: axis.x(first, (i + 1) * step),
                least: bins.least[i] ?? NaN,
                greatest: bins.greatest[i] ?? NaN,
                mean: bins.mean[i] ?? NaN,
            }))
            .filter(({ count, left, right }) => count && right > axis.left && left < axis.right);
        const range = extent(shown.flatMap(({ least, greatest }) => [least, greatest]));
        if (!range) return false;
        const y = this.#drawValueAxis(range, isWhole);

        pen.save();
        pen.beginPath();
        pen.rect(axis.left, 0, axis.pixels, this.bottom);
        pen.clip();
        pen.fillStyle = theme.closed;
        for (const { left, right, least, greatest } of step > 1 ? shown : [])
            pen.fillRect(
                Math.floor(left),
                y(greatest),
                Math.ceil(right) - Math.floor(left),
                y(least) - y(greatest),
            );
        const points = shown.map(({ left, right, mean }) => ({
            x: (left + right) / 2,
            y: y(mean),
        }));
        pen.beginPath();
        for (const point of points) pen.lineTo(point.x, point.y);
        pen.strokeStyle = theme.accent;
        pen.lineWidth = 1.2;
        pen.stroke();
        if (points.length * 9 < axis.pixels)
            for (const point of points) drawDot(pen, point, 3.5, theme.accent);
        pen.restore();
        return true;
    }

    /**
     * @param {{least: number, greatest: number}} range
     * @param {boolean} isWhole
     */
    #drawValueAxis({ least, greatest }, isWhole) {
        const { pen, axis } = this;
        const spread = greatest - least || Math.abs(least) || 1;
        const room = this.bottom - this.top - 12;
        const base = greatest > least ? least : least - spread / 2;
        const y = (/** @type {number} */ value) =>
            this.bottom - 6 - ((value - base) / spread) * room;
        const step = roundStep(Math.max(spread / Math.max(2, room / 24), isWhole ? 1 : 0));
        const ticks = Array.from(
            { length: 40 },
            (_, i) => (Math.ceil(least / step) + i) * step,
        ).filter((tick) => tick <= greatest);
        for (const tick of new Set(ticks.length ? ticks : [least])) {
            pen.fillStyle = theme.line;
            pen.fillRect(axis.left, Math.round(y(tick)), axis.pixels, 0.6);
            const text = `${Number(tick.toPrecision(12))}`;
            setText(pen, 10.5, "right", theme.muted);
            pen.fillText(
                text.length > 8 && tick ? tick.toExponential(3) : text,
                axis.left - 6,
                y(tick),
                axis.left - 8,
            );
        }
        return y;
    }

    drawVisitAxis() {
        const { pen, axis } = this;
        const { first, last } = axis.span;
        setText(pen, 10.5, "right", theme.muted);
        pen.fillText("visit", axis.left - 12, this.bottom + 12);
        pen.textAlign = "center";
        const room = 30 + pen.measureText(abbreviated(last)).width;
        const step = BigInt(Math.round(roundStep(Math.max(1, (axis.length * room) / axis.pixels))));
        for (let visit = ((first + step - 1n) / step) * step; visit <= last; visit += step) {
            const [x, text] = [axis.x(visit), abbreviated(visit)];
            const half = pen.measureText(text).width / 2;
            pen.fillRect(Math.floor(x), this.bottom, 1, 3);
            if (x - half > axis.left - 10 && x + half < axis.right + MARGIN.right)
                pen.fillText(text, x, this.bottom + 12);
        }
    }

    /** @param {Run} run */
    drawSolutions({ solutions }) {
        solutions.visit.forEach((visit, i) => {
            if (visit === null || !this.axis.holds(BigInt(visit))) return;
            const isAnswer = i === solutions.visit.length - 1;
            drawGoal(this.pen, { x: this.axis.x(BigInt(visit)), y: 9 }, isAnswer ? 7 : 5);
        });
    }

    /**
     * Veils all but a range.
     * @param {Range} range
     * @param {boolean} hasEdges
     */
    drawOnly({ first, last }, hasEdges) {
        const { pen, axis } = this;
        const [left, right] = [axis.x(first, 0), axis.x(last, 1)];
        pen.fillStyle = theme.panel;
        pen.globalAlpha = 0.7;
        this.#fillBetween(axis.left, left);
        this.#fillBetween(right, axis.right);
        pen.globalAlpha = 1;
        pen.fillStyle = theme.accent;
        for (const x of hasEdges ? [left, right] : []) this.#fillBetween(x - 1, x + 1);
    }

    /**
     * Underlines the visits that the tree's window holds.
     * @param {Range} range
     */
    drawTreeWindow({ first, last }) {
        this.pen.fillStyle = theme.accent;
        this.#fillBetween(
            this.axis.x(first, 0) - 1.5,
            this.axis.x(last, 1) + 1.5,
            this.bottom - 1,
            this.bottom + 3,
        );
    }

    /** @param {bigint} visit */
    drawSelected(visit) {
        if (!this.axis.holds(visit)) return;
        const x = this.axis.x(visit);
        drawRoute(
            this.pen,
            [
                { x, y: this.top },
                { x, y: this.bottom },
            ],
            theme.text,
            1.5,
        );
    }
}
