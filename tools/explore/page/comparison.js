// Where the current run parts from another, as ts-diff finds it, in a bar above the views.

import { byId, fill, link, make } from "./dom.js";
import { counted, exact, grouped, shortened } from "./format.js";
import { Inputs } from "./frames.js";
import { Query } from "./query.js";

/** @import {Explorer} from "./explorer.js" */
/** @import {Family, Int, Parting, RunFacts} from "./protocol.d.ts" */

/** One run's value in a column, at the visit where the two part. */
class Side {
    /** @param {Explorer} explorer */
    constructor({ source }) {
        this.runQuery = new Query(source, "run");
        this.nodeQuery = new Query(source, "node");
    }

    /**
     * @param {number} run
     * @param {Int | null | undefined} visit
     * @returns {[RunFacts | undefined, Family | undefined]}
     */
    get(run, visit) {
        if (visit === null || visit === undefined) return [undefined, undefined];
        return [
            this.runQuery.get({ run })?.answer,
            this.nodeQuery.get({ run, visit: BigInt(visit) })?.answer,
        ];
    }
}

/**
 * @param {ReturnType<Side["get"]>} side
 * @param {string} name of a column
 */
function valueOn([run, family], name) {
    const value =
        family?.path.columns[run?.columns.findIndex((column) => column.name === name) ?? -1]?.at(
            -1,
        );
    return value === undefined ? undefined : shortened(exact(value), 40);
}

export class Comparison {
    #inputs = new Inputs();
    #shouldJump = false;

    /** @param {Explorer} explorer */
    constructor(explorer) {
        this.explorer = explorer;
        this.query = new Query(explorer.source, "parting");
        this.listQuery = new Query(explorer.source, "runs");
        this.sides = [new Side(explorer), new Side(explorer)];
    }

    /** @param {number} other a run */
    start(other) {
        this.#shouldJump = true;
        this.explorer.change({ other });
    }

    update() {
        const { explorer } = this;
        const { run, other } = explorer.view;
        const bar = byId("comparison");
        const reply = this.query.get(other === undefined ? undefined : { run, other });
        bar.hidden = other === undefined;
        if (other === undefined) return;
        const label =
            this.listQuery.get({ from: other, count: 1 })?.answer?.runs[0]?.label ??
            `run ${other + 1}`;
        const parting = reply?.answer;
        const [own, theirs] = parting?.parted ? parting.visits : [];
        if (parting && this.#shouldJump) {
            this.#shouldJump = false;
            if (parting.parted) this.#goTo(own);
        }

        const [here, there] = [this.sides[0].get(run, own), this.sides[1].get(other, theirs)];
        if (!this.#inputs.changed(reply, label, ...here, ...there)) return;
        const differences = (parting?.differs ?? []).map((name) => {
            const values = [valueOn(here, name), valueOn(there, name)];
            return values.includes(undefined)
                ? `${name} differs`
                : `${name} is ${values[0]} here and ${values[1]} there`;
        });
        const swap = () =>
            explorer.open({
                run: other,
                other: run,
                visit: theirs === null || theirs === undefined ? undefined : BigInt(theirs),
            });
        fill(
            bar,
            make(
                "span",
                { className: "gap" },
                "Compared with ",
                make("b", {}, label),
                ": ",
                ...(parting
                    ? this.#account(parting, differences)
                    : [reply?.error ?? "reading both…"]),
            ),
            make("button", { onclick: swap }, "See the other run"),
            make(
                "button",
                {
                    className: "icon",
                    ariaLabel: "Stop comparing",
                    onclick: () => explorer.change({ other: undefined }),
                },
                "×",
            ),
        );
    }

    /** @param {Int | null | undefined} visit or none if this run ended first */
    #goTo(visit) {
        this.explorer.goTo(BigInt(visit ?? this.explorer.run?.numbers.last ?? 0), "zoom");
    }

    /**
     * @param {Parting} parting
     * @param {string[]} differences
     */
    #account({ parted, matched, visits: [own, theirs] }, differences) {
        const alike = counted(matched, "visit");
        if (!parted) return [`they never part, in ${alike}.`];
        if (own === null) return [`this run ends after ${alike} alike, and that one goes on.`];
        const place = link(`visit ${grouped(own)}`, () => this.#goTo(own));
        if (theirs === null)
            return [`that run ends after ${alike} alike, and this one goes on with `, place, "."];
        return [
            `after ${alike} alike they part at `,
            place,
            differences.length ? `, where ${differences.join("; ")}.` : ".",
        ];
    }
}
