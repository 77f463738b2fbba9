// The source of an offline file. It gives the server's answers from the data in the page, and
// refuses, with the remedy, whatever the file does not hold.

import { shellWord } from "./command.js";
import { grouped, numeric } from "./format.js";
import { Failure, Refusal, remembered } from "./frames.js";
import { comparable } from "./numbers.js";
import { NO_NODE, pick, StoredTree } from "./stored_tree.js";

/** @import {Answers, Bins, OrError, Parameters, Source, Stored, StoredRun, Successors} from "./protocol.d.ts" */

const MOST_LISTED = 5000;
const REMEDY = "Open the trace itself with ts-explore";

/**
 * @template {object} Answer
 * @param {OrError<Answer> | undefined} answer
 */
function held(answer) {
    if (!answer) throw new Refusal(`That is not in this file. ${REMEDY}.`);
    if ("error" in answer) throw new Refusal(answer.error);
    return answer;
}

/** @param {StoredRun} run */
function limitOf({ tree: { least, end_row } }) {
    const limits = [
        least > 1 && `subtrees of ${grouped(least)} visits or more`,
        end_row !== null && `the top ${grouped(end_row)} levels`,
    ];
    return limits.filter(Boolean).join(" in ") || undefined;
}

/** The answers about one run. */
class RunAnswers {
    /** @param {StoredRun} data */
    constructor(data) {
        this.data = data;
        this.facts = held(data.run);
        this.tree = new StoredTree(data.tree.nodes);
        this.limit = limitOf(data);
    }

    /** @param {string} what */
    refuseIfPartial(what) {
        if (this.limit)
            throw new Refusal(
                `${what} is not in this file, which holds only ${this.limit}. ${REMEDY}.`,
            );
    }

    /** @param {Parameters} request */
    layout({ first, last }) {
        if (first !== undefined) this.refuseIfPartial("The tree of a range");
        return this.tree.layout(first, last);
    }

    /** @param {string} expression */
    column(expression) {
        const index = this.facts.columns.findIndex((column) => column.expression === expression);
        if (index < 0) throw new Refusal(`This file has no column ${expression}.`);
        return { type: this.facts.columns[index].type, values: this.tree.nodes.columns[index] };
    }

    /**
     * @param {Parameters} request
     * @param {number} most cells; the deepest rows are left out to keep within it
     */
    window(request, most) {
        const layout = this.layout(request);
        const all = this.tree.window(request, layout);
        const rowOf = this.tree.nodes.row;
        const sorted = Int32Array.from(all, (cell) => rowOf[cell.index]).sort();
        const rows = (sorted.at(-1) ?? -1) + 1;
        const end_row = Math.max(sorted[most] ?? rows, (sorted[0] ?? 0) + 1);
        const cells = all.filter((cell) => rowOf[cell.index] < end_row);
        return { layout, cells, extent: { width: layout.width, rows, end_row } };
    }

    /**
     * @param {Parameters} request
     * @returns {Answers["tree"]}
     */
    icicle(request) {
        const { layout, cells, extent } = this.window(request, Infinity);
        const column = request.column === undefined ? undefined : this.column(request.column);
        const value = pick(cells, column?.values ?? []);
        const type = column?.type ?? "integer";
        return { ...extent, type, cells: { ...this.tree.cellTable(cells, layout), value } };
    }

    /** @param {Parameters} request */
    nodes(request) {
        const { layout, cells, extent } = this.window(request, MOST_LISTED);
        return { ...extent, cells: this.tree.nodeTable(cells, layout) };
    }

    /**
     * @param {Parameters} request
     * @returns {Answers["node"]}
     */
    family(request) {
        const { tree } = this;
        const { visit, seek } = request;
        const layout = this.layout(request);
        /** @param {number[]} indexes */
        const table = (indexes) => tree.nodeTable(tree.whole(indexes, layout), layout);

        if (visit !== undefined && tree.find(visit, undefined) === NO_NODE)
            if (visit <= BigInt(this.facts.last ?? -1))
                this.refuseIfPartial(`Visit ${grouped(visit)}`);
        const index = visit === undefined ? NO_NODE : tree.find(visit, seek);
        const path = tree.path(index);
        const omitted = path.splice(0, Math.max(0, path.length - MOST_LISTED));
        const children = index === NO_NODE && visit !== undefined ? [] : tree.children(index);
        return {
            path: table(path),
            path_omitted: omitted.length,
            children: table(children.slice(0, MOST_LISTED)),
            more_children: children.length > MOST_LISTED,
            generated: this.generated(index),
        };
    }

    /**
     * @param {number} index
     * @returns {Successors}
     */
    generated(index) {
        const { playback } = this.data;
        const { nodes } = this.tree;
        const waiting = !playback || "error" in playback ? undefined : playback.waiting;
        const depths = nodes.columns[this.facts.columns.findIndex(({ name }) => name === "depth")];
        const below = Number(depths?.[index] ?? Infinity) + 1;
        /** @type {number[]} */
        const rows = [];
        waiting?.parent.forEach((parent, i) => {
            if (parent === nodes.visit[index] && waiting.depth[i] <= below) rows.push(i);
        });
        /** @type {<T>(column?: T[]) => T[]} */
        const of = (column = []) => rows.map((i) => column[i]);
        return {
            parent: of(waiting?.parent),
            outcome: of(waiting?.outcome),
            depth: of(waiting?.depth),
            g: of(waiting?.g),
            h: of(waiting?.h),
            f: of(waiting?.f),
            action: of(waiting?.action),
            state: of(waiting?.state),
            place: of(waiting?.place),
            board: of(waiting?.board),
        };
    }

    /**
     * @param {Parameters} request
     * @returns {Bins}
     */
    timeline({ first = 0n, last = 0n, bins = 1000, column = "depth" }) {
        if (this.limit) return held(this.data.timelines?.[column]);
        const { tree } = this;
        const { values } = this.column(column);
        const step = (last - first) / BigInt(bins) + 1n;
        /** @type {Bins} */
        const answer = {
            first: `${first}`,
            step: `${step}`,
            count: [],
            least: [],
            greatest: [],
            mean: [],
        };
        for (let start = first; start <= last; start += step) {
            const inside = tree.inOrder.subarray(tree.rank(start), tree.rank(start + step));
            const numbers = Float64Array.from(inside, (i) => numeric(values[i]));
            const sorted = numbers.filter(Number.isFinite).sort();
            answer.count.push(sorted.length);
            answer.least.push(sorted.at(0) ?? null);
            answer.greatest.push(sorted.at(-1) ?? null);
            answer.mean.push(sorted.length ? sorted.reduce((a, b) => a + b) / sorted.length : null);
        }
        return answer;
    }

    /** @param {Parameters} request */
    find({ where = "", visit = 0n, direction }) {
        const bare = (/** @type {string} */ text) => text.replace(/('.*?'|".*?"|`.*?`)|\s/g, "$1");
        const [, matches] =
            Object.entries(this.data.matches).find(([text]) => bare(text) === bare(where)) ?? [];
        if (!matches)
            throw new Refusal(
                `This file can find only the conditions that the box suggests. ${REMEDY}, ` +
                    `or make the file again with --find ${shellWord(where)}.`,
            );
        const { visits, more } = held(matches);
        if (more && comparable(visits.at(-1) ?? -1) < visit)
            throw new Refusal(
                `This file has only the first ${grouped(visits.length)} matches. ${REMEDY}.`,
            );
        const match = direction
            ? visits.findLast((found) => comparable(found) <= visit)
            : visits.find((found) => comparable(found) >= visit);
        return { visit: match ?? null };
    }
}

/**
 * @param {string} base64 of gzipped JSON
 * @returns {Promise<Stored>}
 */
async function unpack(base64) {
    try {
        const text = atob(base64);
        const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
        const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
        return await new Response(json).json();
    } catch {
        throw new Failure("This file is damaged", "Make it again with ts-explore -o.");
    }
}

/**
 * @param {string} base64
 * @returns {Promise<Source>}
 */
export async function openStored(base64) {
    const data = await unpack(base64);
    const stored = (run = 0) => {
        const found = data.stored[run];
        if (!found) throw new Refusal(`This file had no room for that run. ${REMEDY}.`);
        return found;
    };
    const answersFor = remembered(
        (/** @type {number | undefined} */ run) => new RunAnswers(stored(run)),
    );

    /** @type {{[Name in keyof Answers]: (request: Parameters) => Answers[Name]}} */
    const answers = {
        runs: ({ from = 0, count = Infinity }) => ({
            ...data.runs,
            runs: data.runs.runs.slice(from, from + count),
        }),
        run: ({ run }) => held(stored(run).run),
        findings: ({ run }) => held(stored(run).findings),
        map: ({ run }) => held(stored(run).map),
        playback: ({ run }) => held(stored(run).playback),
        tree: (request) => answersFor(request.run).icicle(request),
        nodes: (request) => answersFor(request.run).nodes(request),
        node: (request) => answersFor(request.run).family(request),
        timeline: (request) => answersFor(request.run).timeline(request),
        find: (request) => answersFor(request.run).find(request),
        parting: ({ run = 0, other = 0 }) => {
            if (run < other) return held(data.partings[`${run},${other}`]);
            const parting = held(data.partings[`${other},${run}`]);
            return { ...parting, visits: [parting.visits[1], parting.visits[0]] };
        },
    };
    return {
        ask: async (name, request) => answers[name](request),
        limit: (run) => limitOf(stored(run)),
    };
}
