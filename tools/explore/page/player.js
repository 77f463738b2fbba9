// The controls of playback, in which every view shows the search as it stood at the selected visit.

import { byId, say, setOptions, typed } from "./dom.js";
import { abbreviated, grouped } from "./format.js";
import { Inputs, refresh } from "./frames.js";
import { clamp, roundStep } from "./numbers.js";

/** @import {Explorer} from "./explorer.js" */
/** @import {Timeline} from "./timeline.js" */

/** Unless the user says otherwise, the whole run plays in about this long. */
const USUAL_SECONDS = 30;
const SCRUB_STEPS = 2000;

export class Player {
    #isPlaying = false;
    #lastTick = 0;
    /** The visits that are due, including a part of one. */
    #due = 0;
    #isStepping = false;
    #run = new Inputs();

    /**
     * @param {Explorer} explorer
     * @param {Timeline} timeline
     */
    constructor(explorer, timeline) {
        this.explorer = explorer;
        this.timeline = timeline;
        this.speed = typed("speed", HTMLSelectElement);
        this.scrub = typed("scrub", HTMLInputElement);
        byId("rewind").onclick = () => this.#pauseAt(this.#bounds.first, "next");
        byId("step-back").onclick = () => this.step(-1n);
        byId("step").onclick = () => this.step(1n);
        byId("play").onclick = () => this.toggle();
        byId("stop").onclick = () => this.leave();
        this.scrub.oninput = () => {
            const { first, last } = timeline.axis.span;
            const along =
                ((last - first) * BigInt(this.scrub.value)) / (BigInt(this.scrub.max) || 1n);
            this.#pauseAt(first + along, "next");
        };
    }

    /** The visits to play: those of the range, if there is one. */
    get #bounds() {
        const { first = 0n, last = 0n } = this.explorer.run?.numbers ?? {};
        const { range = { first, last } } = this.explorer.view;
        return {
            first: range.first > first ? range.first : first,
            last: range.last < last ? range.last : last,
        };
    }

    update() {
        const { run, time } = this.explorer;
        if (this.#run.changed(run)) {
            this.#isPlaying = false;
            if (run) this.#offerSpeeds(run.width);
        }
        if (this.#isPlaying) this.#advance();

        byId("play").ariaPressed = String(this.#isPlaying);
        say("stop", time !== undefined && `At visit ${grouped(time)}`);
        const { span, length, pixels } = this.timeline.axis;
        this.scrub.style.setProperty("--inset", `${pixels / length / 2}px`);
        const steps = Math.min(SCRUB_STEPS, length - 1);
        this.scrub.max = `${steps}`;
        this.scrub.value = `${Math.round((Number((time ?? span.last) - span.first) / Math.max(1, length - 1)) * steps)}`;
        this.scrub.ariaValueText = time === undefined ? "The finished search" : `Visit ${time}`;
        this.scrub.classList.toggle("idle", time === undefined);
    }

    /** @param {number} visits */
    #offerSpeeds(visits) {
        const usual = roundStep(Math.max(1, visits / USUAL_SECONDS));
        const powers = Array.from({ length: `${usual}`.length + 1 }, (_, power) => 10 ** power);
        const speeds = [...new Set([...powers, 2, 5, usual])].sort((a, b) => a - b);
        setOptions(
            "speed",
            speeds.map((speed) => [`${speed}`, `${abbreviated(BigInt(speed))}/s`]),
            `${usual}`,
        );
    }

    async #advance() {
        const { time } = this.explorer;
        const now = performance.now();
        // A hidden page gets no frames, and should not jump when it comes back.
        this.#due += (Math.min(now - this.#lastTick, 250) / 1000) * Number(this.speed.value);
        this.#lastTick = now;
        refresh();
        if (this.#isStepping) return;
        if (time === undefined || time >= this.#bounds.last) this.#isPlaying = false;
        else if (this.#due >= 1) {
            const steps = Math.floor(this.#due);
            this.#due -= steps;
            await this.#show(time + BigInt(steps), "next");
        }
    }

    /**
     * @param {bigint} number
     * @param {"next" | "previous"} seek
     */
    async #show(number, seek) {
        const { explorer } = this;
        const { first, last } = this.#bounds;
        this.#isStepping = true;
        const visit = await explorer.nearestVisit(clamp(number, first, last), seek);
        this.#isStepping = false;
        explorer.reveal = "pan";
        explorer.change({ visit, playback: true }, "playback");
    }

    /**
     * @param {bigint} number
     * @param {"next" | "previous"} seek
     */
    #pauseAt(number, seek) {
        this.#isPlaying = false;
        return this.#show(number, seek);
    }

    /** @param {bigint} steps */
    step(steps) {
        const { visit } = this.explorer.view;
        const end = steps > 0 ? this.#bounds.first : this.#bounds.last;
        return this.#pauseAt(
            visit === undefined ? end : visit + steps,
            steps > 0 ? "next" : "previous",
        );
    }

    toggle() {
        const { time } = this.explorer;
        this.#isPlaying = !this.#isPlaying;
        this.#lastTick = performance.now();
        this.#due = 0;
        if (this.#isPlaying && (time === undefined || time >= this.#bounds.last))
            this.#show(this.#bounds.first, "next");
        refresh();
    }

    leave() {
        this.#isPlaying = false;
        this.explorer.change({ playback: undefined });
    }
}
