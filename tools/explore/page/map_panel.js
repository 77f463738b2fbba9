// The search on its map or graph: when each place was first visited or, during playback, which are
// closed and which are waiting. A *spot* is a place as it is drawn: a pixel of a grid, or a node.

import { Camera } from "./camera.js";
import { rampLegend, theme } from "./colours.js";
import { byId, fill, legendEntry, say } from "./dom.js";
import { grouped } from "./format.js";
import { Inputs, remembered } from "./frames.js";
import { GraphMap } from "./graph_map.js";
import { GridMap } from "./grid_map.js";
import { drawDot, drawGoal, drawRing, drawRoute } from "./marks.js";
import { clamp, comparable, extent } from "./numbers.js";
import { isWaiting, whyNoOpenList } from "./open_list.js";
import { Query } from "./query.js";
import { Surface } from "./surface.js";

/** @import {Explorer, Run} from "./explorer.js" */
/** @import {Pen} from "./marks.js" */
/** @import {Graph, Grid, Place, Playback} from "./protocol.d.ts" */
/** @import {Gestures, Point} from "./surface.js" */

/**
 * @typedef {GridMap | GraphMap} Drawing
 * @typedef {{name: string, first: bigint | undefined}} Spot
 *
 * @typedef {object} MapState
 * @property {ArrayLike<number>} firstVisits by spot; negative if there was none
 * @property {{least: number, greatest: number}} order their extent
 * @property {number} [time] of playback
 * @property {Set<number>} open the spots on the open list
 */

/**
 * The first visits within one iteration, so that each starts from an empty map.
 * @param {Drawing} drawing
 * @param {Playback} playback
 * @param {number | bigint} start of the iteration
 */
function visitsFrom(drawing, { visits }, start) {
    const firstVisits = new Float64Array(drawing.firstVisits.length).fill(-1);
    for (let i = visits.visit.length - 1; i >= 0 && comparable(visits.visit[i]) >= start; i--) {
        const place = visits.place[i];
        if (place !== null) firstVisits[drawing.spotOf(place)] = Number(visits.visit[i]);
    }
    return firstVisits;
}

export class MapPanel {
    /** @type {Drawing | undefined} */
    #drawing;
    #inputs = { map: new Inputs(), legend: new Inputs(), selected: new Inputs() };
    #order = { least: 0, greatest: 0 };
    /** Each state of a tour passes through many cities, so those have no visits of their own. */
    #hasVisits = false;
    #visitsFrom = remembered(visitsFrom);

    /** @param {Explorer} explorer */
    constructor(explorer) {
        this.explorer = explorer;
        this.query = new Query(explorer.source, "map");
        this.surface = new Surface("map", () => this.#gestures);
        this.camera = new Camera(this.surface);
        this.surface.canvas.onkeydown = (event) => this.#press(event);
        byId("map-all").onclick = () => this.camera.fit();
    }

    update() {
        const { run, time, selection } = this.explorer;
        const hasMap = Boolean(run?.has_map);
        byId("map-panel").hidden = !hasMap;
        byId("views").classList.toggle("with-map", hasMap);
        const reply = this.query.get(run?.has_map ? { run: run.index } : undefined);
        const map = reply?.answer;
        say("map-message", !map && (reply?.error ?? "Reading the run…"));
        if (this.#inputs.map.changed(map)) this.#open(map);
        const drawing = this.#drawing;
        if (!run || !map || !drawing || !this.surface.width) return;

        const playback = time === undefined ? undefined : this.explorer.playback()?.answer;
        const state = this.#stateOf(drawing, run, time, playback);
        const selected = selection?.node?.place;
        const point = selected ? drawing.pointOf(selected) : undefined;
        if (this.#inputs.selected.changed(selected) && point) this.camera.follow(point);

        const isSolved =
            time === undefined || (run.solution !== null && time >= BigInt(run.solution));
        const route = isSolved ? map.route : [];
        const path = selection?.tour ?? selection?.path.map((node) => node.place) ?? [];
        const pen = this.surface.begin(state, this.camera.moves, selection);
        if (!pen) return;
        this.#draw(pen, drawing, map, state, route, path);
        if (point) drawRing(pen, this.camera.projection()(point), drawing.radius(this.camera) + 4);
        if (
            this.#inputs.legend.changed(
                drawing,
                theme,
                time === undefined,
                state.open.size > 0,
                route.length,
                path.length > 1,
            )
        )
            this.#showLegend(drawing, state, route.length > 0, path.length > 1);
    }

    /** @param {Grid | Graph | undefined} map */
    #open(map) {
        const drawing = map && (map.kind === "grid" ? new GridMap(map) : new GraphMap(map));
        this.#drawing = drawing;
        if (!drawing) return;
        const order = extent(drawing.firstVisits.filter((visit) => visit >= 0));
        this.#order = order ?? { least: 0, greatest: 0 };
        this.#hasVisits = Boolean(order);
        this.camera.fit(drawing.plane);
    }

    #stateOf = remembered(
        /** @type {(drawing: Drawing, run: Run, time: bigint | undefined, playback: Playback | undefined) => MapState} */
        (drawing, run, time, playback) => {
            /** @type {MapState} */
            const state = { firstVisits: drawing.firstVisits, order: this.#order, open: new Set() };
            if (time === undefined || !this.#hasVisits) return state;
            state.time = Number(time);
            if (playback && time < BigInt(playback.end) && run.iteration_count > 1) {
                const start = run.iterations.first
                    .map(comparable)
                    .findLast((first) => first <= time);
                state.firstVisits = this.#visitsFrom(drawing, playback, start ?? 0);
            }
            if (playback && !whyNoOpenList(playback, time))
                playback.waiting.place.forEach((place, row) => {
                    if (place !== null && isWaiting(playback.waiting, row, time))
                        state.open.add(drawing.spotOf(place));
                });
            return state;
        },
    );

    /**
     * @param {Pen} pen
     * @param {Drawing} drawing
     * @param {Grid | Graph} map
     * @param {MapState} state
     * @param {Place[]} route of the solution
     * @param {(Place | null)[]} path to the selected node
     */
    #draw(pen, drawing, { start, goal }, state, route, path) {
        const { camera } = this;
        const project = camera.projection();
        const pointsOf = (/** @type {(Place | null)[]} */ places) =>
            places
                .flatMap((place) => (place !== null && drawing.pointOf(place)) || [])
                .map(project);
        const radius = drawing.radius(camera);
        drawing.drawGround(pen, camera, state);
        drawRoute(pen, pointsOf(path), theme.text, 2);
        drawRoute(pen, pointsOf(route), theme.solution, clamp(radius * 0.6, 2, 4));
        drawing.drawPlaces(pen, camera, state);
        for (const point of pointsOf([start]))
            drawDot(pen, point, Math.max(4.5, radius * 0.65), theme.solution);
        for (const point of pointsOf([goal])) drawGoal(pen, point, Math.max(6.5, radius * 0.9));
    }

    /**
     * @param {Drawing} drawing
     * @param {MapState} state
     * @param {boolean} hasRoute
     * @param {boolean} hasPath
     */
    #showLegend(drawing, { order, time, open }, hasRoute, hasPath) {
        fill(
            byId("map-legend"),
            this.#hasVisits &&
                (time === undefined
                    ? rampLegend("first visit", grouped(order.least), grouped(order.greatest))
                    : legendEntry(theme.closed, "visited")),
            open.size > 0 && legendEntry(theme.open, "waiting"),
            hasRoute && legendEntry(theme.solution, "solution", "line"),
            hasPath && legendEntry(theme.text, "selected", "line"),
        );
        say("map-note", drawing.note);
    }

    /** @returns {Gestures} */
    get #gestures() {
        const { camera } = this;
        const spotAt = (/** @type {Point} */ point) => this.#drawing?.spotNear(point, camera);
        return {
            describe: (point) => {
                const spot = spotAt(point);
                if (spot && !this.#hasVisits) return [spot.name];
                return (
                    spot && [
                        spot.name,
                        spot.first === undefined
                            ? "Never visited"
                            : `First reached by visit ${grouped(spot.first)}`,
                    ]
                );
            },
            click: (point) => {
                const first = spotAt(point)?.first;
                if (first !== undefined) this.explorer.goTo(first, "pan");
            },
            doubleClick: (point) => camera.zoom(2, point),
            drag: (from, to) => camera.drag(from, to),
            zoom: (factor, about) => camera.zoom(factor, about),
        };
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        const factor = { "+": 2, "=": 2, "-": 1 / 2, 0: 0 }[event.key];
        const step = {
            ArrowLeft: [1, 0],
            ArrowRight: [-1, 0],
            ArrowUp: [0, 1],
            ArrowDown: [0, -1],
        }[event.key];
        if (event.ctrlKey || event.metaKey || event.altKey || (factor === undefined && !step))
            return;
        event.preventDefault();
        if (step) this.camera.drag({ x: 0, y: 0 }, { x: 80 * step[0], y: 80 * step[1] });
        else this.camera.zoom(factor ?? 1, this.surface.middle);
    }
}
