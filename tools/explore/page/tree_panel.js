// The tree's panel: its controls, its keys, and all that its two forms have in common.

import { Palette, theme } from "./colours.js";
import { Diagram, MOST_NODES } from "./diagram.js";
import { byId, fill, legendEntry, say, setOptions, typed } from "./dom.js";
import { brief, counted, grouped, percent, shortened } from "./format.js";
import { Inputs, remembered } from "./frames.js";
import { Icicle } from "./icicle.js";
import { NO_NODES, overlaps, selectionOf } from "./nodes.js";
import { clamp } from "./numbers.js";
import { ask, Query } from "./query.js";
import { Surface } from "./surface.js";

/** @import {Range, Stretch} from "./address.js" */
/** @import {Explorer, Run} from "./explorer.js" */
/** @import {TreeNode} from "./nodes.js" */
/** @import {Column, Family} from "./protocol.d.ts" */
/** @import {Gestures} from "./surface.js" */

/**
 * @typedef {object} Scene What either form draws.
 * @property {Run} run
 * @property {number} whole the tree's width, which a range narrows
 * @property {Stretch} window
 * @property {Column} column to colour by
 * @property {number | undefined} rootDepth undefined unless it is known to be the same for all roots
 * @property {TreeNode[]} solution the path to it
 * @property {TreeNode[]} selected likewise
 *
 * @typedef {{legend?: HTMLElement[], note?: string, error?: string}} Shown
 * @typedef {Partial<TreeNode>} Target what is known of the thing under the pointer
 */

/** Up to this many visits, a run opens as nodes and edges. */
const SMALL_RUN = 60;
/** A node with less of the window than this is too small to find by eye. */
const VISIBLE_SHARE = 1 / 200;
/** The least window that is chosen for a node. */
const LEAST_CONTEXT = 80;
/** A column takes a reading of the whole run, which a longer one gets only if the user asks. */
const QUICKLY_READ = 5e7;
/** The columns by which searches judge their nodes. */
const TELLING = ["h", "value"];

/**
 * Outcomes tell most where single nodes can be seen, since every large node was expanded. So was
 * nearly every node of a best-first search.
 * @param {Run} run
 */
function usualColour(run) {
    if (run.width <= (run.depth_first ? MOST_NODES : SMALL_RUN)) return "outcome";
    const names = run.listed.heuristic === "zero" ? ["g"] : TELLING;
    const telling = run.columns.find(({ name, type }) => names.includes(name) && type !== "text");
    return telling && run.width <= QUICKLY_READ ? telling.expression : "depth";
}

/**
 * @param {Range | undefined} range the whole run if there is none
 * @param {Run} run whose numbers must have no gaps, if there is a range
 */
function visitsIn(range, { width, numbers }) {
    if (!range) return width;
    const first = range.first > numbers.first ? range.first : numbers.first;
    const last = range.last < numbers.last ? range.last : numbers.last;
    return Math.max(0, Number(last - first) + 1);
}

export class TreePanel {
    palette = new Palette();
    /** @type {Scene | undefined} */
    #scene;
    #inputs = { controls: new Inputs(), legend: new Inputs() };
    #solutionOf = remembered(selectionOf);

    /** @param {Explorer} explorer */
    constructor(explorer) {
        this.explorer = explorer;
        this.surface = new Surface("tree", () => this.#gestures);
        this.icicle = new Icicle(this);
        this.diagram = new Diagram(this);
        this.topQuery = new Query(explorer.source, "tree");
        this.rootQuery = new Query(explorer.source, "node");
        this.solutionQuery = new Query(explorer.source, "node");

        const colour = typed("colour", HTMLSelectElement);
        colour.onchange = () => explorer.change({ colour: colour.value });
        byId("as-icicle").onclick = () => explorer.change({ form: "icicle" });
        byId("as-nodes").onclick = () => explorer.change({ form: "nodes" });
        byId("zoom-in").onclick = () => this.zoomBy(2);
        byId("zoom-out").onclick = () => this.zoomBy(1 / 2);
        byId("zoom-all").onclick = () => this.showAll();
        byId("zoom-node").onclick = () => this.zoomToSelected();
        byId("range").onclick = () => explorer.setRange(undefined);
    }

    get #form() {
        const { view, run } = this.explorer;
        const usual = run && run.width <= SMALL_RUN ? "nodes" : "icicle";
        return (view.form ?? usual) === "nodes" ? this.diagram : this.icicle;
    }

    update() {
        const { run, view } = this.explorer;
        const form = this.#form;
        const roots = this.rootQuery.get({ run: view.run });
        for (const other of [this.icicle, this.diagram]) if (other !== form || !run) other.rest();
        if (!run) return;
        this.#updateControls(run);

        const scene = run.has_depths
            ? roots && this.#buildScene(run, roots.answer)
            : "This run has neither depths nor parents, so it has no tree.";
        this.#scene = typeof scene === "object" ? scene : undefined;
        const shown =
            typeof scene === "string"
                ? { error: scene }
                : scene && this.surface.width
                  ? form.update(scene)
                  : undefined;
        say("tree-message", shown?.error);
        if (shown) this.#updateFooter(shown, run);
        else this.surface.wait();
        if (shown && !performance.getEntriesByName("first-picture").length)
            performance.mark("first-picture");
    }

    /**
     * @param {Run} run
     * @param {Family | undefined} roots
     * @returns {Scene | string | undefined} or why there is none, or nothing while it waits
     */
    #buildScene(run, roots) {
        const { explorer } = this;
        const { view, scope } = explorer;
        const top = this.topQuery.get(
            view.range && run.hasGaps ? { ...scope, least: run.width } : undefined,
        );
        const whole = view.range && run.hasGaps ? top?.answer?.width : visitsIn(view.range, run);
        if (!whole) return whole === 0 ? "This range has no visits." : top?.error;

        const goal = run.solution === null ? undefined : { ...scope, visit: BigInt(run.solution) };
        const solution =
            this.#solutionOf(this.solutionQuery.get(goal)?.answer, run)?.path ?? NO_NODES;
        const selected = explorer.selection?.path ?? NO_NODES;
        if (explorer.reveal && explorer.isSelectionCurrent) this.#reveal(selected, whole);
        // The window is about to move, so what lies in it is not worth asking for.
        if (explorer.reveal === "zoom" && view.visit !== undefined) return undefined;

        const depths = new Set(
            roots?.children.columns[run.columns.findIndex(({ name }) => name === "depth")],
        );
        depths.delete(null);
        const isSure = depths.size === 1 && !(roots?.more_children && run.listed.filtered);
        const rootDepth = isSure ? Number([...depths][0]) : undefined;
        const column = this.#columnOf(view.colour ?? usualColour(run), run);
        return {
            run,
            whole,
            window: within(explorer.view.window, whole),
            column,
            rootDepth,
            solution,
            selected,
        };
    }

    #columnOf = remembered(
        /** @type {(expression: string, run: Run) => Column} */
        (expression, run) =>
            run.columns.find((column) => column.expression === expression) ?? {
                name: expression,
                expression,
                type: "real",
            },
    );

    /**
     * Moves the window, if the newly selected node cannot be made out in it.
     * @param {TreeNode[]} path
     * @param {number} whole
     */
    #reveal(path, whole) {
        const { explorer } = this;
        const isZoom = explorer.reveal === "zoom";
        explorer.reveal = undefined;
        const node = path.at(-1);
        if (!node?.size) return;
        const window = within(explorer.view.window, whole);
        let width = window.to - window.from;
        const isDiagram = this.#form === this.diagram;
        const isVisible = node.size >= width * VISIBLE_SHARE || (isDiagram && width <= MOST_NODES);
        const isInside =
            overlaps(node, window) && (node.position >= window.from || !(isZoom || isDiagram));
        if (isInside && (isVisible || !isZoom)) return;

        // A whole subtree reads better than an arbitrary stretch.
        if (isZoom) width = Math.max(LEAST_CONTEXT, 4 * node.size);
        const around = path.findLast(({ size }) => size >= width / 3);
        const fits = around && around.size <= 3 * width && (isZoom || isDiagram);
        const from = node.position - Math.floor(Math.max(0, width - node.size) / 2);
        const next = fits ? stretchOf(around) : { from, to: from + width };
        explorer.amend({ window: unlessWhole(within(next, whole), whole) });
    }

    /** @param {Run} run */
    #updateControls(run) {
        const { view, selection } = this.explorer;
        const { range } = view;
        const form = this.#form;
        typed("zoom-node", HTMLButtonElement).hidden = !selection?.node || !run.has_depths;
        if (!this.#inputs.controls.changed(run, form, view.colour, range)) return;
        byId("as-icicle").ariaPressed = String(form === this.icicle);
        byId("as-nodes").ariaPressed = String(form === this.diagram);
        const columns = run.columns.filter(({ name }) => name !== "parent");
        setOptions(
            "colour",
            columns.map(({ expression, name }) => [expression, name]),
            view.colour ?? usualColour(run),
        );
        say("range", range && `Visits ${grouped(range.first)} to ${grouped(range.last)}`);
    }

    /**
     * @param {Shown} shown
     * @param {Run} run
     */
    #updateFooter({ legend = [], note, error }, run) {
        const scene = error ? undefined : this.#scene;
        const hasSolution = Boolean(scene?.solution.some((node) => overlaps(node, scene.window)));
        if (this.#inputs.legend.changed(legend, hasSolution))
            fill(
                byId("legend"),
                ...legend,
                hasSolution && legendEntry(theme.solution, "solution", "line"),
            );
        if (!scene) return say("tree-note", "");
        const width = scene.window.to - scene.window.from;
        const extent =
            width < scene.whole
                ? `${grouped(width)} of ${counted(scene.whole, "visit")} in view.`
                : "";
        const detail = run.limit && `This file holds only ${run.limit}.`;
        const hint = matchMedia("(hover: none)").matches
            ? "Pinch to zoom, tap to select."
            : "Scroll to zoom, drag to pan, click to select.";
        say("tree-note", [extent, note, detail].filter(Boolean).join(" ") || hint);
    }

    /** @returns {Gestures} */
    get #gestures() {
        const { explorer } = this;
        const form = this.#form;
        // Several events can come between two frames, and each starts from the one before.
        const scene = this.#scene && {
            ...this.#scene,
            window: within(explorer.view.window, this.#scene.whole),
        };
        const at = (/** @type {import("./surface.js").Point} */ point) =>
            scene && form.targetAt(point, scene);
        return {
            describe: (point) => scene && describe(at(point), scene),
            click: (point) => {
                const target = at(point);
                if (target?.visit !== undefined || (!target && explorer.time === undefined))
                    explorer.change({ visit: target?.visit });
            },
            doubleClick: (point) => {
                const { position, size } = at(point) ?? {};
                if (position !== undefined && size) this.showWindow(stretchOf({ position, size }));
                else this.zoomBy(2, point);
            },
            drag: (from, to) => scene && form.drag(from, to, scene),
            slide: (pixels) => scene && form.drag({ x: pixels, y: 0 }, { x: 0, y: 0 }, scene),
            zoom: (factor, about) => scene && form.zoom(factor, about, scene),
        };
    }

    /**
     * @param {Stretch} window
     * @param {string} [gesture]
     */
    showWindow(window, gesture) {
        const whole = this.#scene?.whole;
        if (whole)
            this.explorer.change({ window: unlessWhole(within(window, whole), whole) }, gesture);
    }

    showAll() {
        this.diagram.camera.fit();
        this.explorer.change({ window: undefined });
    }

    /** @param {number} factor */
    zoomBy(factor, about = this.#focus) {
        const window = this.#scene?.window;
        if (factor > 1 || this.#form === this.icicle || !this.diagram.camera.isFitted || !window)
            return this.#gestures.zoom(factor, about);
        // The whole subtree is in sight, so step up to the one that holds it.
        const above = this.diagram.above;
        this.showWindow(above ? stretchOf(above) : { from: 0, to: Infinity });
    }

    /** Buttons and keys zoom about the selected node, if it is in sight. */
    get #focus() {
        const node = this.#scene?.selected.at(-1);
        return (node && this.#form.pointOf(node)) ?? this.surface.middle;
    }

    /**
     * @param {number} across in quarters of the canvas
     * @param {number} down
     */
    pan(across, down) {
        const { width, height } = this.surface;
        this.#gestures.drag({ x: (across * width) / 4, y: (down * height) / 4 }, { x: 0, y: 0 });
    }

    zoomToSelected() {
        const node = this.#scene?.selected.findLast(({ size }) => size > 1);
        if (node) this.showWindow(stretchOf(node));
    }

    switchForm() {
        this.explorer.change({ form: this.#form === this.icicle ? "nodes" : "icicle" });
    }

    /** @param {"parent" | "child" | "previous" | "next"} relative */
    async select(relative) {
        const { explorer } = this;
        const { run, scope, source } = explorer;
        const familyOf = async (/** @type {bigint | undefined} */ visit) =>
            run && selectionOf((await ask(source, "node", { ...scope, visit }))?.answer, run);
        const own = await familyOf(explorer.view.visit);
        if (!own) return;
        const parent = own.path.at(-2);
        const children = (/** @type {TreeNode[] | undefined} */ all = []) =>
            all.filter(({ visit, size }) => visit !== undefined && size);
        let next = parent;
        if (relative === "child" || !own.node)
            next = children(own.children).sort((a, b) => b.size - a.size)[0];
        else if (relative !== "parent") {
            const siblings = children((await familyOf(parent?.visit))?.children);
            const place = siblings.findIndex(({ visit }) => visit === own.node?.visit);
            next = place < 0 ? undefined : siblings[place + (relative === "next" ? 1 : -1)];
        }
        if (next) explorer.goToNode(next, "arrows");
    }
}

/** @param {{position: number, size: number}} node */
function stretchOf({ position, size }) {
    return { from: position, to: position + size };
}

/**
 * The window, moved or cut to lie in the tree.
 * @param {Stretch | undefined} window
 * @param {number} whole
 */
function within(window, whole) {
    const width = Math.min(whole, window ? window.to - window.from : whole);
    const from = clamp(window?.from ?? 0, 0, whole - width);
    return { from, to: from + width };
}

/**
 * @param {Stretch} window
 * @param {number} whole
 */
function unlessWhole(window, whole) {
    return window.to - window.from < whole ? window : undefined;
}

/**
 * @param {Target | undefined} target
 * @param {Scene} scene
 */
function describe(target, { whole, column }) {
    if (!target) return undefined;
    const { visit, size, outcome, values, state, board } = target;
    const share = size ? `${counted(size, "visit")} (${percent(size / whole)})` : "";
    if (visit === undefined && size) return ["Smaller subtrees", share, "Double-click to zoom in"];
    const names = new Set(["action", "g", "h", "f", column.name]);
    const known = [...names].filter(
        (name) => brief(values?.get(name)) && !["outcome", "visit", "state"].includes(name),
    );
    return [
        visit === undefined ? `Never visited · ${outcome}` : `Visit ${grouped(visit)} · ${outcome}`,
        state && !board ? shortened(state, 80) : "",
        known.map((name) => `${name} ${shortened(brief(values?.get(name)), 40)}`).join(" · "),
        share && `Subtree: ${share}`,
    ].filter(Boolean);
}
