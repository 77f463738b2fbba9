// The list of runs, from which one is opened or compared with the current one.

import { byId, fill, link, remark, say, table, typed } from "./dom.js";
import { brief, grouped } from "./format.js";
import { Inputs, refresh } from "./frames.js";
import { ask } from "./query.js";

/** @import {Comparison} from "./comparison.js" */
/** @import {Explorer} from "./explorer.js" */
/** @import {ListedRun} from "./protocol.d.ts" */

const PAGE = 200;
const ASKED_AT_ONCE = 10000;

export class RunsDialog {
    #inputs = new Inputs();
    /** @type {ListedRun[]} */
    #found = [];
    /** How many runs have been looked through for the filter. */
    #seen = 0;
    #wanted = PAGE;
    #isAsking = false;

    /**
     * @param {Explorer} explorer
     * @param {Comparison} comparison
     */
    constructor(explorer, comparison) {
        this.explorer = explorer;
        this.comparison = comparison;
        this.dialog = typed("runs", HTMLDialogElement);
        this.filter = typed("runs-filter", HTMLInputElement);
        this.filter.oninput = () => {
            [this.#found, this.#seen, this.#wanted] = [[], 0, PAGE];
            refresh();
        };
        byId("show-runs").onclick = () => {
            this.dialog.showModal();
            refresh();
        };
    }

    update() {
        const { list, view } = this.explorer;
        if (!list) return;
        byId("show-runs").hidden = list.total === 1 && view.run === 0;
        say("run-count", grouped(list.total));
        if (!this.dialog.open) return;

        const hasMore = this.#seen < list.total;
        if (hasMore && this.#found.length < this.#wanted && !this.#isAsking) this.#lookFurther();
        if (!this.#inputs.changed(this.#found, this.#wanted, view.run)) return;
        const shown = this.#found.slice(0, this.#wanted);
        const showMore = () => {
            this.#wanted += PAGE;
            refresh();
        };
        fill(
            byId("runs-list"),
            shown.length > 0
                ? this.#table(shown)
                : !hasMore && remark("No run has that in its label."),
            (hasMore || shown.length < this.#found.length) && remark(link("Show more", showMore)),
        );
    }

    async #lookFurther() {
        const [found, text] = [this.#found, this.filter.value.toLowerCase()];
        this.#isAsking = true;
        const reply = await ask(this.explorer.source, "runs", {
            from: this.#seen,
            count: text ? ASKED_AT_ONCE : PAGE,
        });
        this.#isAsking = false;
        if (found !== this.#found) return;
        const runs = reply?.answer?.runs ?? [];
        this.#seen = runs.length ? this.#seen + runs.length : Infinity;
        this.#found = found.concat(runs.filter(({ label }) => label.toLowerCase().includes(text)));
    }

    /** @param {ListedRun[]} runs */
    #table(runs) {
        const { explorer } = this;
        const isCurrent = (/** @type {ListedRun} */ run) => run.index === explorer.view.run;
        /** @type {(text: string, action: () => void) => HTMLElement} */
        const choice = (text, action) =>
            link(text, () => {
                this.dialog.close();
                action();
            });
        return table(
            [
                { heading: "", cell: ({ index }) => `${index + 1}`, isNumber: true },
                {
                    heading: "run",
                    cell: ({ label, index }) => choice(label, () => explorer.open({ run: index })),
                },
                { heading: "outcome", cell: ({ status }) => status },
                { heading: "cost", cell: ({ cost }) => brief(cost), isNumber: true },
                { heading: "visits", cell: ({ visits }) => grouped(visits), isNumber: true },
                {
                    heading: "compare",
                    cell: (run) =>
                        explorer.run &&
                        run.has_visits &&
                        !isCurrent(run) &&
                        choice("Where they part", () => this.comparison.start(run.index)),
                    isNumber: true,
                },
            ],
            runs,
            isCurrent,
        );
    }
}
