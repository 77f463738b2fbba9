// Starts the page: chooses its source, makes the views, and binds the keys that work anywhere.

import { setTheme } from "./colours.js";
import { Command } from "./command.js";
import { Comparison } from "./comparison.js";
import { byId, say, typed } from "./dom.js";
import { Explorer } from "./explorer.js";
import { Finder } from "./finder.js";
import { FindingsDialog } from "./findings.js";
import { brief, counted, grouped } from "./format.js";
import { fail, startFrames } from "./frames.js";
import { MapPanel } from "./map_panel.js";
import { NodePanel } from "./node_panel.js";
import { nameOf } from "./nodes.js";
import { OpenList } from "./open_list.js";
import { Player } from "./player.js";
import { RunsDialog } from "./runs.js";
import { server } from "./server.js";
import { openStored } from "./stored.js";
import { Timeline } from "./timeline.js";
import { TreePanel } from "./tree_panel.js";

addEventListener("error", (event) => event.error && fail(event.error));
addEventListener("unhandledrejection", (event) => fail(event.reason));

const darkness = matchMedia("(prefers-color-scheme: dark)");
setTheme(darkness.matches);
darkness.onchange = () => setTheme(darkness.matches);
byId("theme").onclick = () => setTheme(document.documentElement.dataset.theme !== "dark");

const data = document.getElementById("data");
const explorer = new Explorer(data ? await openStored(data.textContent ?? "") : server);
const tree = new TreePanel(explorer);
const timeline = new Timeline(explorer);
const player = new Player(explorer, timeline);
const finder = new Finder(explorer);
const comparison = new Comparison(explorer);
const views = [
    explorer,
    { update: updateHeader },
    // Whether there is a map decides the tree's width.
    new MapPanel(explorer),
    tree,
    timeline,
    new NodePanel(explorer),
    new OpenList(explorer),
    new Command(explorer),
    new RunsDialog(explorer, comparison),
    new FindingsDialog(explorer),
    comparison,
    finder,
    player,
];

function updateHeader() {
    const { list, run, problem, notice, selection, time } = explorer;
    const listed = list?.runs[0];
    say("run-message", !run && (problem ?? "Reading the run…"));
    say("notice", notice);
    byId("show-solution").hidden = !run || run.solution === null;
    const node = time === undefined ? selection?.node : undefined;
    say(
        "announcement",
        node?.visit !== undefined &&
            `Visit ${grouped(node.visit)}, ${nameOf(node)}, ${node.outcome}`,
    );
    if (!list) return;
    const parts = listed && [
        listed.status === "limit"
            ? "stopped at a limit"
            : listed.status !== "unknown" && listed.status,
        listed.cost !== null && `cost ${brief(listed.cost)}`,
        counted(listed.visits, "visit"),
        listed.filtered &&
            !listed.status.includes("filtered") &&
            "filtered, so not the whole search",
    ];
    say("label", listed?.label ?? "No such run");
    say("summary", parts?.filter(Boolean).join(" · "));
    const title = `${listed?.label ?? "No such run"} – ts-explore`;
    if (document.title !== title) document.title = title;
}

function showSolution() {
    const solution = explorer.run?.solution ?? null;
    if (solution !== null) explorer.goTo(BigInt(solution), "zoom");
}

function showHelp() {
    typed("help", HTMLDialogElement).showModal();
}

/** Undoes one thing at a time. */
function escape() {
    const { notice, view } = explorer;
    if (notice) explorer.tell("");
    else if (view.playback) player.leave();
    else if (view.range) explorer.setRange(undefined);
    else explorer.change({ visit: undefined });
}

/** @type {Record<string, () => unknown>} */
const KEYS = {
    "+": () => tree.zoomBy(2),
    "=": () => tree.zoomBy(2),
    "-": () => tree.zoomBy(1 / 2),
    0: () => tree.showAll(),
    t: () => tree.switchForm(),
    Enter: () => tree.zoomToSelected(),
    ArrowUp: () => tree.select("parent"),
    ArrowDown: () => tree.select("child"),
    ArrowLeft: () => tree.select("previous"),
    ArrowRight: () => tree.select("next"),
    ShiftArrowUp: () => tree.pan(0, -1),
    ShiftArrowDown: () => tree.pan(0, 1),
    ShiftArrowLeft: () => tree.pan(-1, 0),
    ShiftArrowRight: () => tree.pan(1, 0),
    " ": () => player.toggle(),
    ",": () => player.step(-1n),
    ".": () => player.step(1n),
    "/": () => finder.box.select(),
    n: () => finder.find("next"),
    N: () => finder.find("previous"),
    s: showSolution,
    "?": showHelp,
    Escape: escape,
};

/**
 * Whether the element that has the focus has its own use for a key.
 * @param {KeyboardEvent} event
 */
function isTaken({ target, key, defaultPrevented }) {
    if (defaultPrevented || document.querySelector("dialog[open]")) return true;
    if (!(target instanceof Element)) return false;
    if (key === "Enter" || key === " ") return target.matches("button, select, [type=search]");
    return target.matches(
        key.startsWith("Arrow") ? "input, select, .scroller" : "select, [type=search]",
    );
}

addEventListener("keydown", (event) => {
    const action =
        KEYS[event.shiftKey && event.key.startsWith("Arrow") ? `Shift${event.key}` : event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
    event.preventDefault();
    action();
});
byId("show-solution").onclick = showSolution;
byId("show-help").onclick = showHelp;
byId("notice").onclick = () => explorer.tell("");
for (const dialog of document.querySelectorAll("dialog"))
    dialog.onmousedown = (event) => event.target === dialog && dialog.close();

startFrames(() => views.forEach((view) => view.update()));
