// What the views share: the view that the user has chosen, the run, and the selected node.

import { parseView, ViewHistory } from "./address.js";
import { counted, grouped } from "./format.js";
import { refresh, remembered } from "./frames.js";
import { selectionOf } from "./nodes.js";
import { clamp } from "./numbers.js";
import { ask, Query } from "./query.js";

/** @import {Range, View} from "./address.js" */
/** @import {Selection, TreeNode} from "./nodes.js" */
/** @import {ListedRun, RunFacts, RunList, Source} from "./protocol.d.ts" */

/**
 * @typedef {object} RunExtras
 * @property {number} index
 * @property {ListedRun} listed
 * @property {Range} numbers of its visits
 * @property {boolean} hasGaps among those numbers
 * @property {string | undefined} limit where the detail of its tree ends, in words, if it does
 *
 * @typedef {RunFacts & RunExtras} Run
 */

/** @typedef {"zoom" | "pan"} Reveal how far the tree should go to show a newly selected node */

export class Explorer {
    /** @type {View} */
    view = { run: 0 };
    /** @type {RunList | undefined} Of the current run alone. */
    list;
    /** @type {Run | undefined} Until it has been read, or if it cannot be shown. */
    run;
    /** @type {string | undefined} Why there is no run to show. */
    problem;
    /** @type {Selection | undefined} It may lag behind the view's visit by a request. */
    selection;
    /** @type {string | undefined} Why the view's visit cannot be shown. */
    selectionProblem;
    /** @type {Reveal | undefined} The tree clears it once it has moved. */
    reveal;
    /** What the page has to say about the last thing that was done. */
    notice = "";

    #history = new ViewHistory();

    /** @param {Source} source */
    constructor(source) {
        this.source = source;
        this.listQuery = new Query(source, "runs");
        this.runQuery = new Query(source, "run");
        this.nodeQuery = new Query(source, "node", ["visit"]);
        this.playbackQuery = new Query(source, "playback");
        addEventListener("popstate", () => this.#readAddress());
        this.#readAddress();
    }

    #readAddress() {
        const { view, ignored, hasWindow } = parseView(location.hash);
        this.#history.leave();
        this.view = view;
        this.reveal = hasWindow ? undefined : "zoom";
        this.notice = ignored.length
            ? `This part of the address was not understood: ${ignored.join("&")}`
            : "";
        refresh();
    }

    /**
     * @param {Partial<View>} changes
     * @param {string} gesture names a drag or the like, whose changes Back undoes together
     */
    change(changes, gesture = "") {
        this.view = { ...this.view, ...changes };
        this.notice = "";
        this.#history.add(this.view, gesture);
        refresh();
    }

    /**
     * Completes the last change, without a further step in the history.
     * @param {Partial<View>} changes
     */
    amend(changes) {
        this.view = { ...this.view, ...changes };
        this.#history.amend(this.view);
        refresh();
    }

    /**
     * Starts afresh, as with another run.
     * @param {View} view
     */
    open(view) {
        this.view = view;
        this.reveal = "zoom";
        this.change({});
    }

    /**
     * Positions in the tree depend on the range, so the window cannot be kept.
     * @param {Range | undefined} range
     * @param {string} [gesture]
     */
    setRange(range, gesture) {
        this.change({ range, window: undefined }, gesture);
    }

    /** @param {string} notice */
    tell(notice) {
        this.notice = notice;
        refresh();
    }

    /**
     * Selects a visit, and brings it into sight, even if that means dropping the range.
     * @param {bigint | undefined} visit
     * @param {Reveal} reveal
     * @param {string} [gesture]
     */
    goTo(visit, reveal, gesture) {
        const { range } = this.view;
        const isOutside =
            range && visit !== undefined && (visit < range.first || visit > range.last);
        this.reveal = reveal;
        this.change(
            isOutside ? { visit, range: undefined, window: undefined } : { visit },
            gesture,
        );
    }

    /**
     * The same for a node of the tree. One from before the range keeps it, if it leads into it.
     * @param {TreeNode} node
     * @param {string} [gesture]
     */
    goToNode({ visit, size }, gesture) {
        if (!size) return this.goTo(visit, "zoom", gesture);
        this.reveal = "zoom";
        this.change({ visit }, gesture);
    }

    /**
     * The run's visit with that number or, where there is a gap, the nearest in one direction.
     * @param {bigint} number
     * @param {"next" | "previous"} seek
     */
    async nearestVisit(number, seek) {
        const { run } = this;
        if (!run) return undefined;
        const visit = clamp(number, run.numbers.first, run.numbers.last);
        if (!run.hasGaps) return visit;
        const reply = await ask(this.source, "node", { run: run.index, visit, seek });
        return BigInt(reply?.answer?.path.visit.at(-1) ?? visit);
    }

    /** The parameters that every request about the tree has. */
    get scope() {
        return { run: this.view.run, ...this.view.range };
    }

    /** During playback, the last visit that has been made. */
    get time() {
        return this.view.playback ? this.view.visit : undefined;
    }

    /** Whether `selection` is of the view's visit. */
    get isSelectionCurrent() {
        return this.nodeQuery.isCurrent;
    }

    /** The open list and the places of the run's first visits, which only some views need. */
    playback() {
        return this.playbackQuery.get({ run: this.view.run });
    }

    /** Brings the fields up to date with the view. It comes first in every frame. */
    update() {
        this.#updateRun();
        const { run } = this;
        const { visit } = this.view;
        const reply = this.nodeQuery.get(run && { ...this.scope, visit });
        this.selection = run && this.#selectionOf(reply?.answer, run);
        this.selectionProblem = reply?.error;
        const asked = reply?.parameters.visit;
        if (run && asked !== undefined && this.selection && !this.selection.node) {
            const { first, last } = run.numbers;
            const numbers = `${grouped(first)} to ${grouped(last)}${run.hasGaps ? ", with gaps" : ""}`;
            this.selectionProblem = `This run has no visit ${grouped(asked)}. Its visits are numbered ${numbers}.`;
        }
    }

    #updateRun() {
        const index = this.view.run;
        const listing = this.listQuery.get({ from: index, count: 1 });
        this.list = listing?.answer;
        const listed = this.list?.runs[0];
        // It is asked at once, rather than wait to learn whether the run has visits.
        const isWorthAsking = !listing || listed?.has_visits;
        const reply = this.runQuery.get(isWorthAsking ? { run: index } : undefined);
        const facts = reply?.answer;
        this.run = listed && facts?.width ? this.#runOf(facts, listed) : undefined;

        this.problem = listing?.error ?? reply?.error;
        if (this.list && !listed)
            this.problem = `There is no run ${index + 1} here, only ${counted(this.list.total, "run")}.`;
        else if (listed?.has_visits === false)
            this.problem =
                "Only the totals of this run were recorded. Record its visits to see them.";
        else if (facts?.width === 0) this.problem = "This run has no visits.";
    }

    #selectionOf = remembered(selectionOf);

    #runOf = remembered(
        /** @type {(facts: RunFacts, listed: ListedRun) => Run} */
        (facts, listed) => {
            const numbers = { first: BigInt(facts.first ?? 0), last: BigInt(facts.last ?? 0) };
            const hasGaps = numbers.last - numbers.first >= facts.width;
            const { index } = listed;
            return { ...facts, index, listed, numbers, hasGaps, limit: this.source.limit(index) };
        },
    );
}
