// The timeline's panel. A click selects a visit, a drag chooses the range that the tree counts, and
// the wheel zooms.

import { byId, say, setOptions, typed } from "./dom.js";
import { brief, grouped } from "./format.js";
import { Inputs, refresh } from "./frames.js";
import { clamp } from "./numbers.js";
import { Query } from "./query.js";
import { Surface } from "./surface.js";
import { TimeAxis, TimelinePicture } from "./timeline_picture.js";

/** @import {Range} from "./address.js" */
/** @import {Explorer, Run} from "./explorer.js" */
/** @import {Bins, Column} from "./protocol.d.ts" */
/** @import {Gestures, Point} from "./surface.js" */

const SHORTEST_SPAN = 10;
const MOST_BINS = 4096;
/** An arrow key moves by this much of the span. */
const KEY_SHARE = 1 / 100;

/** @param {Run} run */
function seriesOf(run) {
    const isOfUse = (/** @type {Column} */ { name, type }) =>
        type !== "text" &&
        name !== "visit" &&
        name !== "parent" &&
        name !== "iteration" &&
        (name !== "depth" || run.has_depths);
    return run.columns.filter(isOfUse);
}

/**
 * @param {bigint} a
 * @param {bigint} b
 */
function rangeOf(a, b) {
    return a < b ? { first: a, last: b } : { first: b, last: a };
}

export class Timeline {
    /** @type {{anchor: bigint, range: Range} | undefined} While a range is being dragged out. */
    #dragged;
    /** @type {{bins: Bins, name: string} | undefined} */
    #drawn;
    #controls = new Inputs();

    /** @param {Explorer} explorer */
    constructor(explorer) {
        this.explorer = explorer;
        this.query = new Query(explorer.source, "timeline", ["first", "last", "bins"]);
        this.surface = new Surface("timeline", () => this.#gestures);
        this.surface.canvas.onkeydown = (event) => this.#press(event);
        const series = typed("series", HTMLSelectElement);
        series.onchange = () => explorer.change({ series: series.value });
        byId("timeline-all").onclick = () => explorer.change({ span: undefined });
    }

    /** Of the part that is on screen. */
    get axis() {
        const { run, view } = this.explorer;
        const all = run?.numbers ?? { first: 0n, last: 0n };
        const [first, last] = [view.span?.first ?? all.first, view.span?.last ?? all.last];
        const span = {
            first: clamp(first, all.first, all.last),
            last: clamp(last, all.first, all.last),
        };
        return new TimeAxis(span, this.surface.width);
    }

    update() {
        const { run, view, time } = this.explorer;
        if (!run || !this.surface.width) return void this.query.get(undefined);
        const columns = seriesOf(run);
        const expression = view.series ?? columns[0]?.expression ?? "depth";
        if (this.#controls.changed(run, expression))
            setOptions(
                "series",
                columns.map((column) => [column.expression, column.name]),
                expression,
            );
        byId("timeline-all").hidden = !view.span;

        const { axis } = this;
        const bins = clamp(Math.round(axis.pixels), 2, MOST_BINS);
        const column = expression === "depth" ? undefined : expression;
        const reply = this.query.get({ run: run.index, ...axis.span, bins, column });
        if (!reply) return this.surface.wait();
        if (!reply.answer) return say("timeline-message", reply.error);
        const known = columns.find((candidate) => candidate.expression === expression);
        this.#drawn = { bins: reply.answer, name: known?.name ?? expression };

        const range = this.#dragged?.range ?? view.range;
        const { first, last } = axis.span;
        const pen = this.surface.begin(reply, first, last, range, view.visit, view.window, time);
        if (!pen) return;
        const picture = new TimelinePicture(pen, this.surface, axis);
        picture.drawIterations(run);
        const hasValues = picture.drawSeries(reply.answer, known?.type === "integer");
        picture.drawVisitAxis();
        if (time !== undefined) picture.drawOnly({ first: run.numbers.first, last: time }, false);
        if (range) picture.drawOnly(range, true);
        if (view.window && run.depth_first && !run.hasGaps) {
            const start = clamp(view.range?.first ?? 0n, run.numbers.first, run.numbers.last);
            picture.drawTreeWindow({
                first: start + BigInt(view.window.from),
                last: start + BigInt(view.window.to - 1),
            });
        }
        if (view.visit !== undefined) picture.drawSelected(view.visit);
        picture.drawSolutions(run);
        say("timeline-message", "");
        say("timeline-note", this.#note(run, reply.answer, hasValues));
    }

    /**
     * @param {Run} run
     * @param {Bins} bins
     * @param {boolean} hasValues
     */
    #note(run, { step }, hasValues) {
        if (!hasValues) return "No visit here has a value in this column.";
        const what =
            BigInt(step) > 1n ? `Least, mean and greatest of every ${grouped(step)} visits.` : "";
        return `${what} ${run.limit ? "This file has no finer detail." : "Drag to narrow the tree."}`;
    }

    /** @returns {Gestures} */
    get #gestures() {
        const { axis } = this;
        return {
            describe: (point) => this.#describe(point),
            click: (point) =>
                this.#select(this.#solutionAt(point)?.visit ?? axis.visitAt(point.x), "next"),
            doubleClick: (point) => this.#zoom(4, point),
            drag: (from, to) => {
                const anchor = this.#dragged?.anchor ?? axis.visitAt(from.x);
                this.#dragged = { anchor, range: rangeOf(anchor, axis.visitAt(to.x)) };
                refresh();
            },
            drop: () => {
                if (this.#dragged) this.explorer.setRange(this.#dragged.range);
                this.#dragged = undefined;
            },
            slide: (pixels) =>
                this.#show(BigInt(Math.round((pixels / axis.pixels) * axis.length)), axis.length),
            zoom: (factor, about) => this.#zoom(factor, about),
        };
    }

    /** @param {Point} point */
    #solutionAt({ x, y }) {
        const { visit = [], cost = [] } = this.explorer.run?.solutions ?? {};
        const i = visit.findLastIndex(
            (at) => at !== null && y < 18 && Math.abs(this.axis.x(BigInt(at)) - x) < 7,
        );
        return i < 0 ? undefined : { visit: BigInt(visit[i] ?? 0), cost: cost[i] };
    }

    /** @param {Point} point */
    #describe(point) {
        const solution = this.#solutionAt(point);
        if (solution)
            return [`Solution of cost ${brief(solution.cost)}`, `Visit ${grouped(solution.visit)}`];
        const numbers = this.explorer.run?.numbers;
        if (!this.#drawn || !numbers || point.x < this.axis.left) return undefined;
        const { bins, name } = this.#drawn;
        const [start, step] = [BigInt(bins.first), BigInt(bins.step)];
        const bin = (this.axis.visitAt(point.x) - start) / step;
        const [first, last] = [bin * step, (bin + 1n) * step - 1n].map((visit) =>
            grouped(clamp(start + visit, numbers.first, numbers.last)),
        );
        const [least, mean, greatest] = [bins.least, bins.mean, bins.greatest].map((values) =>
            brief(values[Number(bin)]),
        );
        const values = least === greatest ? least : `${least} to ${greatest}, mean ${mean}`;
        return [
            first === last ? `Visit ${first}` : `Visits ${first} to ${last}`,
            least && `${name} ${values}`,
        ].filter(Boolean);
    }

    /**
     * @param {bigint} number
     * @param {"next" | "previous"} seek
     * @param {string} [gesture]
     */
    async #select(number, seek, gesture) {
        this.explorer.goTo(await this.explorer.nearestVisit(number, seek), "pan", gesture);
    }

    /**
     * @param {number} factor
     * @param {Point} about
     */
    #zoom(factor, about) {
        const { axis } = this;
        const length = Math.max(
            SHORTEST_SPAN,
            (factor > 1 ? Math.floor : Math.ceil)(axis.length / factor),
        );
        const along = clamp((about.x - axis.left) / axis.pixels, 0, 1);
        this.#show(BigInt(Math.round((axis.length - length) * along)), length);
    }

    /**
     * @param {bigint} shift of the span's start
     * @param {number} length
     */
    #show(shift, length) {
        const all = this.explorer.run?.numbers;
        if (!all) return;
        const reach = BigInt(length - 1);
        const first = clamp(this.axis.span.first + shift, all.first, all.last - reach);
        const isAll = reach >= all.last - all.first;
        this.explorer.change({ span: isAll ? undefined : { first, last: first + reach } }, "span");
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        const { explorer, axis } = this;
        const { visit = axis.span.first, range } = explorer.view;
        const factor = { "+": 2, "=": 2, "-": 1 / 2, 0: 2 ** -64 }[event.key];
        const direction = { ArrowLeft: -1n, ArrowRight: 1n }[event.key];
        if (event.ctrlKey || event.metaKey || event.altKey || !(factor || direction)) return;
        event.preventDefault();
        if (!direction) return this.#zoom(factor ?? 1, { x: axis.x(visit), y: 0 });

        const step = direction * BigInt(Math.ceil(axis.length * KEY_SHARE));
        if (!event.shiftKey)
            return void this.#select(visit + step, direction > 0 ? "next" : "previous", "arrows");
        const end = range ? (range.first < visit ? range.first : range.last) : visit;
        explorer.setRange(
            rangeOf(visit, clamp(end + step, axis.span.first, axis.span.last)),
            "arrows",
        );
    }
}
