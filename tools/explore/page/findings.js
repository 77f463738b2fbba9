// What ts-check says of the run. Each finding leads to its node.

import { byId, fill, link, make, remark, say, table, typed } from "./dom.js";
import { counted, grouped, sentence } from "./format.js";
import { Inputs, refresh } from "./frames.js";
import { Query } from "./query.js";

/** @import {Explorer} from "./explorer.js" */
/** @import {Findings} from "./protocol.d.ts" */

/** A longer run is checked only when the user asks, since that takes time and memory. */
const CHECKED_UNASKED = 300000;

export class FindingsDialog {
    #inputs = new Inputs();

    /** @param {Explorer} explorer */
    constructor(explorer) {
        this.explorer = explorer;
        this.query = new Query(explorer.source, "findings");
        this.dialog = typed("findings", HTMLDialogElement);
        this.dialog.onclose = refresh;
        byId("show-findings").onclick = () => {
            this.dialog.showModal();
            refresh();
        };
    }

    update() {
        const { run } = this.explorer;
        byId("show-findings").hidden = !run;
        const isWanted = run && (this.dialog.open || run.width <= CHECKED_UNASKED || run.limit);
        const reply = this.query.get(isWanted ? { run: run.index } : undefined);
        if (!this.#inputs.changed(reply)) return;
        const findings = reply?.answer;
        say("fault-count", findings?.failed ? counted(findings.failed, "fault") : "");
        if (findings)
            fill(
                byId("findings-list"),
                summary(findings),
                findings.rows.length > 0 && this.#table(findings),
            );
        else fill(byId("findings-list"), remark(reply?.error ?? "Checking the run…"));
    }

    /** @param {Findings} findings */
    #table({ rows }) {
        const goTo = (/** @type {bigint} */ visit) => {
            this.dialog.close();
            this.explorer.goTo(visit, "zoom");
        };
        return table(
            [
                {
                    heading: "kind",
                    cell: ({ kind }) =>
                        make(
                            "span",
                            { className: kind === "fault" ? "badge fault" : "badge" },
                            kind,
                        ),
                },
                { heading: "check", cell: ({ check }) => make("b", {}, check) },
                { heading: "detail", cell: ({ detail }) => detail && sentence(detail) },
                {
                    heading: "cases",
                    cell: ({ count }) => Boolean(count) && grouped(count ?? 0),
                    isNumber: true,
                },
                {
                    heading: "visit",
                    cell: ({ visit }) =>
                        visit !== null && link(grouped(visit), () => goTo(BigInt(visit))),
                    isNumber: true,
                },
            ],
            rows,
        );
    }
}

/** @param {Findings} findings */
function summary({ passed, failed, not_made }) {
    return make(
        "p",
        {},
        `${counted(passed, "check")} passed, ${failed} failed, and ${not_made} could not be made.`,
    );
}
