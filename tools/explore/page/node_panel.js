// The selected node: its board, columns, children and path. With none selected, the run's totals.

import { outcomeColour, theme } from "./colours.js";
import { byId, definitions, fill, link, make, remark, say, swatch, table } from "./dom.js";
import { brief, counted, exact, grouped, percent } from "./format.js";
import { Inputs } from "./frames.js";
import { drawBoard } from "./marks.js";
import { nameOf, OUTCOME_MEANINGS } from "./nodes.js";

/** @import {Child, TableColumn} from "./dom.js" */
/** @import {Explorer, Run} from "./explorer.js" */
/** @import {Described, Selection, TreeNode} from "./nodes.js" */
/** @import {ListedRun} from "./protocol.d.ts" */

const BOARD_PIXELS = 132;
const MOST_CHILDREN = 60;
/** A longer path is folded in the middle, until it is asked for. */
const MOST_STEPS = 64;

/** @param {string} text */
function heading(text) {
    return make("h3", {}, text);
}

/** @param {ListedRun} run */
function totals(run) {
    return definitions([
        ["problem", run.problem],
        ["algorithm", run.algorithm],
        ["heuristic", run.heuristic],
        ["outcome", run.status + (run.reason && ` (${run.reason})`)],
        ["cost", run.cost !== null && exact(run.cost)],
        ["length", run.length !== null && grouped(run.length)],
        ["visits", grouped(run.visits)],
        ["expanded", grouped(run.expanded)],
        ["generated", run.generated !== null && grouped(run.generated)],
        ["iterations", BigInt(run.iterations) > 1n && grouped(run.iterations)],
        ["greatest depth", run.max_depth > 0 && grouped(run.max_depth)],
        ["seconds", brief(run.seconds)],
    ]);
}

/**
 * @param {string[]} names
 * @returns {TableColumn<Described>[]}
 */
function numberColumns(names) {
    return names.map((name) => ({
        heading: name,
        cell: ({ values }) => brief(values.get(name)),
        isNumber: true,
    }));
}

export class NodePanel {
    #inputs = new Inputs();

    /** @param {Explorer} explorer */
    constructor(explorer) {
        this.explorer = explorer;
        byId("deselect").onclick = () => explorer.change({ visit: undefined, playback: undefined });
    }

    update() {
        const { run, list, selection, selectionProblem, view } = this.explorer;
        const listed = list?.runs[0];
        if (run && !selection && !selectionProblem) return;
        if (!this.#inputs.changed(run, listed, selection, selectionProblem, theme)) return;

        const node = selection?.node;
        const visit = selectionProblem ? view.visit : node?.visit;
        const panel = byId("node");
        const focused = panel.contains(document.activeElement);
        say("node-title", visit === undefined ? "This run" : `Visit ${grouped(visit)}`);
        byId("deselect").hidden = visit === undefined;
        fill(byId("node-outcome"), node && swatch(outcomeColour(node.outcome)), node?.outcome);
        byId("node-outcome").title = OUTCOME_MEANINGS[node?.outcome ?? ""] ?? "";
        if (selectionProblem) fill(panel, remark(selectionProblem));
        else if (run && node) fill(panel, ...this.#describe(node, selection, run));
        else
            fill(
                panel,
                listed && totals(listed),
                ...(run && selection ? this.#roots(selection, run) : []),
            );
        if (focused) panel.focus();
    }

    /**
     * @param {Selection} selection
     * @param {Run} run
     * @returns {Child[]}
     */
    #roots(selection, run) {
        const hint = remark("Click a node, or press an arrow key, to see it here.");
        if (!run.has_depths) return [remark("Click the timeline to see a visit here.")];
        if (selection.children.length < 2) return [hint];
        const whole = selection.children.reduce((sum, { size }) => sum + size, 0);
        const isComplete = !selection.hasMoreChildren;
        const roots = selection.children.filter(({ visit }) => visit !== undefined);
        const iterations = new Set(roots.map(({ values }) => values.get("iteration")));
        const byIteration = run.iteration_count > 1 && iterations.size === roots.length;
        const scope = this.explorer.view.range ? ", counting only the range" : "";
        const name = (/** @type {TreeNode} */ node) =>
            byIteration ? `iteration ${node.values.get("iteration")}` : nameOf(node);
        return [
            heading((byIteration ? "Iterations" : "Roots") + scope),
            ...this.#children(selection, isComplete ? whole : undefined, [], name),
            hint,
        ];
    }

    /**
     * @param {TreeNode} node
     * @param {Selection} selection
     * @param {Run} run
     * @returns {Child[]}
     */
    #describe(node, selection, run) {
        const { path, children, generated } = selection;
        const { range } = this.explorer.view;
        const share =
            range || !run.has_depths ? "" : `, ${percent(node.size / run.width)} of the run`;
        const numbers = ["h", "f", "value"];
        return [
            make(
                "div",
                { className: "overview" },
                this.#board(node, path.at(-2), run),
                this.#columns(node, run),
            ),
            node.board && definitions([["state", String(node.values.get("state") ?? node.state)]]),
            run.has_depths &&
                make(
                    "p",
                    { id: "subtree" },
                    `Its subtree has ${counted(node.size, "visit")}${range ? " in the range" : share}.`,
                ),
            children.length > 0 && heading("Children"),
            ...this.#children(selection, node.size, numbers, nameOf),
            generated.length > 0 &&
                heading(
                    generated.every(({ outcome }) => outcome === "skipped")
                        ? "Pruned below it"
                        : "Generated",
                ),
            generated.length > 0 &&
                table(
                    [
                        { heading: "node", cell: nameOf },
                        { heading: "outcome", cell: ({ outcome }) => outcome },
                        ...numberColumns(["g", "h", "f"]),
                    ],
                    generated.slice(0, MOST_CHILDREN),
                ),
            generated.length > MOST_CHILDREN &&
                remark(`and ${grouped(generated.length - MOST_CHILDREN)} more`),
            path.length > 1 && heading("Path from the root"),
            path.length > 1 && this.#path(selection, MOST_STEPS),
        ];
    }

    /**
     * @param {TreeNode} node
     * @param {TreeNode | undefined} parent
     * @param {Run} run
     */
    #board({ board }, parent, run) {
        if (!board) return undefined;
        const side = BOARD_PIXELS * devicePixelRatio;
        const canvas = make("canvas", {
            className: "board",
            width: side,
            height: side,
            role: "img",
            ariaLabel: board,
        });
        const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
        pen.textBaseline = "middle";
        drawBoard(
            pen,
            { board, before: parent?.board, kind: run.board },
            { x: side / 2, y: side / 2 },
            side,
        );
        return canvas;
    }

    /**
     * @param {TreeNode} node
     * @param {Run} run
     */
    #columns({ values, state, board }, run) {
        /** @type {[string, Child][]} */
        const entries = [];
        for (const [name, value] of values) {
            if (name === "parent" && value !== null)
                entries.push([
                    name,
                    link(exact(value), () => this.explorer.goTo(BigInt(value), "zoom")),
                ]);
            else if (name !== "visit" && name !== "outcome") entries.push([name, exact(value)]);
        }
        if (run.replayed && !values.has("state")) entries.push(["state", state]);
        // Beside a board there is no room for the state, which follows it.
        const list = definitions(entries.filter(([name]) => name !== "state" || !board));
        const isTerse = [...list.children].every(
            ({ textContent }) => (textContent ?? "").length <= 10,
        );
        list.classList.toggle("paired", isTerse && !board);
        return list;
    }

    /**
     * @param {Selection} selection
     * @param {number | undefined} whole what their shares are of
     * @param {string[]} numbers columns to show
     * @param {(node: TreeNode) => string} name
     * @returns {Child[]}
     */
    #children({ children, hasMoreChildren }, whole, numbers, name) {
        if (!children.length) return [];
        const isCut = children.length > MOST_CHILDREN;
        const listed = isCut
            ? children.toSorted((a, b) => b.size - a.size).slice(0, MOST_CHILDREN)
            : children;
        /** @param {TreeNode} child */
        const label = (child) =>
            child.visit === undefined
                ? make("span", { className: "muted" }, "not in this file")
                : make(
                      "span",
                      { title: `Visit ${child.visit}, ${child.outcome}` },
                      swatch(outcomeColour(child.outcome)),
                      link(name(child), () => this.explorer.goToNode(child)),
                  );
        /** @param {TreeNode} child */
        const share = ({ size }) => {
            if (!whole) return undefined;
            const bar = make("span", { className: "share" });
            bar.style.setProperty("--share", `${(100 * size) / whole}%`);
            return make("div", {}, percent(size / whole), bar);
        };
        /** @type {TableColumn<TreeNode>[]} */
        const columns = [
            { heading: "node", cell: label },
            ...numberColumns(numbers),
            { heading: "visits", cell: ({ size }) => grouped(size), isNumber: true },
            { heading: "share", cell: share, isNumber: true },
        ];
        const of = hasMoreChildren
            ? `the first ${grouped(children.length)}`
            : grouped(children.length);
        return [
            Object.assign(table(columns, listed), { id: "children" }),
            (isCut || hasMoreChildren) && remark(`These are the largest of ${of}.`),
        ];
    }

    /**
     * @param {Selection} selection
     * @param {number} most steps to show
     */
    #path(selection, most) {
        const { path, pathOmitted } = selection;
        /** @param {TreeNode} node */
        const step = (node) =>
            make(
                "button",
                {
                    title: `Visit ${node.visit}`,
                    ariaCurrent: String(node === selection.node),
                    onclick: () => this.explorer.goToNode(node),
                },
                nameOf(node),
            );
        const element = make("div", { className: "path", id: "path" });
        const unfold = () => element.replaceWith(this.#path(selection, Infinity));
        const steps =
            path.length <= most
                ? path.map(step)
                : [
                      ...path.slice(0, 12).map(step),
                      link(`${grouped(path.length - 36)} more…`, unfold),
                      ...path.slice(-24).map(step),
                  ];
        fill(
            element,
            pathOmitted > 0 &&
                make("span", { className: "muted" }, `${counted(pathOmitted, "step")}, then`),
            ...steps,
        );
        return element;
    }
}
