// The box that goes to a visit by its number, or to the next that meets a condition.

import { byId, fill, make, typed } from "./dom.js";
import { grouped, parseCount } from "./format.js";
import { Inputs } from "./frames.js";
import { ask } from "./query.js";

/** @import {Explorer} from "./explorer.js" */

export class Finder {
    #inputs = { text: new Inputs(), suggestions: new Inputs() };
    /** Counts the searches, so that a new one ends the one before. */
    #latest = 0;

    /** @param {Explorer} explorer */
    constructor(explorer) {
        this.explorer = explorer;
        this.box = typed("find-text", HTMLInputElement);
        byId("find").onsubmit = (event) => {
            event.preventDefault();
            this.find("next");
        };
        this.box.oninput = () => this.#latest++;
        this.box.onkeydown = (event) => {
            if (event.key === "Escape") byId("tree").focus();
            else if (event.key === "Enter" && event.shiftKey) this.find("previous");
            else return;
            event.preventDefault();
        };
    }

    update() {
        const { view, list } = this.explorer;
        if (this.#inputs.text.changed(view.find) && view.find) this.box.value = view.find;
        if (list && this.#inputs.suggestions.changed(list))
            fill(byId("find-examples"), ...list.searches.map((value) => make("option", { value })));
    }

    /** @param {"next" | "previous"} direction */
    async find(direction) {
        const { explorer } = this;
        const { run, view } = explorer;
        const where = this.box.value.trim();
        const number = parseCount(where);
        const search = ++this.#latest;
        if (!run || !where) return this.box.focus();
        if (number !== undefined) return explorer.goTo(number, "zoom");

        // From the selected visit to one end of the run, and then from the other end.
        const { first, last } = run.numbers;
        const isForward = direction === "next";
        const [end, next] = isForward
            ? [first, (view.visit ?? -1n) + 1n]
            : [last, (view.visit ?? 0n) - 1n];
        const starts = next >= first && next <= last ? [next, end] : [end];
        const isWanted = () => search === this.#latest && explorer.run === run;
        for (const visit of new Set(starts)) {
            const request = {
                run: run.index,
                where,
                visit,
                direction: isForward ? undefined : direction,
            };
            const reply = await ask(explorer.source, "find", request, isWanted);
            if (!reply || !isWanted()) return;
            if (!reply.answer) return explorer.tell(reply.error ?? "");
            if (reply.answer.visit === null) continue;
            const found = BigInt(reply.answer.visit);
            explorer.goTo(found, "zoom");
            explorer.amend({ find: where });
            if (found === view.visit) explorer.tell("This is the only match.");
            else if (view.visit !== undefined && visit !== next)
                explorer.tell(
                    `No match comes ${isForward ? "after" : "before"} visit ${grouped(view.visit)}, so this is the run's ${isForward ? "first" : "last"}.`,
                );
            return;
        }
        explorer.tell("No visit of this run meets that condition.");
    }
}
