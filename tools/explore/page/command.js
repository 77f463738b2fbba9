// The ts-filter command that cuts what is selected out of the trace.

import { byId, fill, make, say, setOptions, typed } from "./dom.js";
import { Inputs, refresh } from "./frames.js";

/** @import {Explorer} from "./explorer.js" */

const COPIED_MILLISECONDS = 1500;

/**
 * Quotes a text, so that a shell takes it as one word and runs none of it.
 * @param {string} text
 */
export function shellWord(text) {
    return /^[\w.,:/+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export class Command {
    #inputs = new Inputs();
    #choice = "";

    /** @param {Explorer} explorer */
    constructor(explorer) {
        this.explorer = explorer;
        const select = typed("command-kind", HTMLSelectElement);
        select.onchange = () => {
            this.#choice = select.value;
            refresh();
        };
        byId("copy").onclick = () => this.#copy();
    }

    update() {
        const { view, list, run, selectionProblem } = this.explorer;
        const { range, find } = view;
        // An offline file may lack a visit that the trace has.
        const visit = selectionProblem && !run?.limit ? undefined : view.visit;
        if (!this.#inputs.changed(visit, range, find, list, run, this.#choice)) return;

        /** @type {Map<string, string>} */
        const options = new Map();
        if (visit !== undefined && run?.has_depths) {
            options.set("its subtree", `--subtree ${visit}`);
            options.set("the path to it", `--ancestors ${visit}`);
        } else if (visit !== undefined && !range) options.set("this visit", `--visits ${visit}`);
        else options.set(range ? "the range" : "the run", "");
        if (find) options.set("all matches", `--where ${shellWord(find)}`);

        const names = [...options.keys()];
        const chosen = options.has(this.#choice) ? this.#choice : names[0];
        const source = list?.runs[0]?.source;
        const within = range ? `--visits ${range.first}:${range.last}` : "";
        setOptions(
            "command-kind",
            names.map((name) => [name, name]),
            chosen,
        );
        // Each option is kept whole on a line.
        const words = [source, options.get(chosen), within].flatMap((text, i) =>
            text ? [i > 0 && " ", make("span", {}, text)] : [],
        );
        fill(byId("command"), ...(source ? words : []));
    }

    async #copy() {
        const command = byId("command");
        try {
            await navigator.clipboard.writeText(command.textContent ?? "");
            say("copy", "Copied");
            setTimeout(() => say("copy", "Copy"), COPIED_MILLISECONDS);
        } catch {
            getSelection()?.selectAllChildren(command);
            this.explorer.tell(
                "The browser would not copy the command. It is selected, for you to copy.",
            );
        }
    }
}
