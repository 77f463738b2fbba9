// A search on a graph, or among the cities of a tour, drawn where its nodes lie.

import { RAMP, rampStep, theme } from "./colours.js";
import { brief } from "./format.js";
import { Labels } from "./labels.js";
import { drawDot, setText } from "./marks.js";
import { between, clamp, extent } from "./numbers.js";
import { distance } from "./surface.js";

/** @import {Camera, Plane} from "./camera.js" */
/** @import {MapState, Spot} from "./map_panel.js" */
/** @import {Pen} from "./marks.js" */
/** @import {Graph, Place} from "./protocol.d.ts" */
/** @import {Point} from "./surface.js" */

/** Names are written when no more nodes than this are in sight. */
const MOST_NAMED = 150;
/** And costs when no more edges than this are. */
const MOST_COSTED = 80;
/** Where a name may go, as angles: above, below, to either side, and then the corners. */
const SIDES = [-2, 2, 0, 4, -1, -3, 1, 3].map((eighths) => (eighths * Math.PI) / 4);

export class GraphMap {
    /** @param {Graph} graph */
    constructor(graph) {
        const { x, y, place, first } = graph.nodes;
        const none = { least: 0, greatest: 0 };
        const [across, down] = [extent(x) ?? none, extent(y) ?? none];
        const size = Math.max(across.greatest - across.least, down.greatest - down.least) || 1;
        this.graph = graph;
        this.points = x.map((_, i) => ({
            x: (x[i] - across.least) / size,
            y: (down.greatest - y[i]) / size,
        }));
        this.spots = new Map(place.map((key, i) => [key, i]));
        /** The first visit to each spot; negative if there was none. */
        this.firstVisits = first.map((visit) => Number(visit ?? -1));
        /** @type {Plane} */
        this.plane = {
            width: (across.greatest - across.least) / size || 1e-6,
            height: (down.greatest - down.least) / size || 1e-6,
            margin: x.length <= MOST_NAMED ? 36 : 12,
            mostScale: 2000 * Math.sqrt(x.length),
        };
        this.note = graph.laid_out ? "The graph has no positions, so these are made up." : "";
    }

    /** @param {Place} place */
    spotOf(place) {
        return this.spots.get(place) ?? -1;
    }

    /**
     * @param {Place} place
     * @returns {Point | undefined}
     */
    pointOf(place) {
        return this.points[this.spotOf(place)];
    }

    /**
     * @param {Point} point on the canvas
     * @param {Camera} camera
     * @returns {Spot | undefined}
     */
    spotNear(point, camera) {
        const at = camera.toPlane(point);
        let [nearest, reach] = [-1, 12 / camera.scale.x];
        this.points.forEach((node, i) => {
            if (distance(node, at) < reach) [nearest, reach] = [i, distance(node, at)];
        });
        if (nearest < 0) return undefined;
        const { name, first } = this.graph.nodes;
        return {
            name: name[nearest],
            first: first[nearest] === null ? undefined : BigInt(first[nearest] ?? 0),
        };
    }

    /**
     * How large a mark on a place should be.
     * @param {Camera} camera
     */
    radius(camera) {
        return clamp(camera.scale.x / Math.sqrt(this.points.length) / 6, 1.2, 7);
    }

    /** @param {Camera} camera */
    #inSight(camera) {
        const { width, height } = camera.surface;
        const points = this.points.map(camera.projection());
        const seen = [...points.keys()].filter(
            (i) =>
                points[i].x > 0 && points[i].y > 0 && points[i].x < width && points[i].y < height,
        );
        return { points, seen };
    }

    /**
     * @param {Pen} pen
     * @param {Camera} camera
     */
    drawGround(pen, camera) {
        const { from, to, one_way } = this.graph.edges;
        const { points, seen } = this.#inSight(camera);
        pen.beginPath();
        from.forEach((start, i) => {
            const [a, b] = [points[start], points[to[i]]];
            pen.moveTo(a.x, a.y);
            pen.lineTo(b.x, b.y);
            if (one_way[i] && seen.length <= MOST_NAMED) addArrowhead(pen, a, b);
        });
        pen.strokeStyle = theme.small;
        pen.lineWidth = seen.length > MOST_NAMED ? 0.8 : 2;
        pen.stroke();
    }

    /**
     * @param {Pen} pen
     * @param {Camera} camera
     * @param {MapState} state
     */
    drawPlaces(pen, camera, { firstVisits, order, time, open }) {
        const { points, seen } = this.#inSight(camera);
        const radius = this.radius(camera);
        for (const i of seen) {
            const first = firstVisits[i];
            const isVisited = first >= 0 && first <= (time ?? Infinity);
            const visited = time === undefined ? RAMP[rampStep(first, order)] : theme.closed;
            const colour = open.has(i) ? theme.open : isVisited ? visited : undefined;
            if (radius >= 3) drawDot(pen, points[i], radius, colour ?? theme.panel, theme.muted);
            else {
                pen.fillStyle = colour ?? theme.small;
                pen.fillRect(points[i].x - radius, points[i].y - radius, 2 * radius, 2 * radius);
            }
        }
        if (seen.length > MOST_NAMED) return;
        const labels = new Labels(pen, camera.surface);
        for (const i of seen) labels.avoid(points[i], radius + 1);
        this.#drawNames(labels, points, seen, radius);
        this.#drawCosts(labels, points, new Set(seen));
    }

    /**
     * Each goes on the free side of its node that is furthest from the node's edges.
     * @param {Labels} labels
     * @param {Point[]} points
     * @param {number[]} seen
     * @param {number} radius
     */
    #drawNames(labels, points, seen, radius) {
        const { from, to } = this.graph.edges;
        /** @type {Map<number, number[]>} The directions of each node's edges. */
        const ways = new Map(seen.map((i) => [i, []]));
        from.forEach((start, i) => {
            ways.get(start)?.push(direction(points[start], points[to[i]]));
            ways.get(to[i])?.push(direction(points[to[i]], points[start]));
        });
        setText(labels.pen, 11, "center", theme.text, 500);
        // The nodes with the most edges have the least choice.
        for (const [i, angles] of [...ways].sort((a, b) => b[1].length - a[1].length)) {
            const name = this.graph.nodes.name[i];
            const crowding = (/** @type {number} */ side) =>
                angles.reduce((most, angle) => Math.max(most, Math.cos(angle - side)), 0);
            const sides = SIDES.toSorted((a, b) => crowding(a) - crowding(b));
            labels.draw(
                name,
                sides.map((side) => labels.beside(name, points[i], radius + 5, side)),
            );
        }
    }

    /**
     * @param {Labels} labels
     * @param {Point[]} points
     * @param {Set<number>} seen
     */
    #drawCosts(labels, points, seen) {
        const { from, to, cost, one_way } = this.graph.edges;
        const edges = [...from.keys()].filter((i) => seen.has(from[i]) || seen.has(to[i]));
        if (edges.length > MOST_COSTED) return;
        // A cost that touched another edge could be taken for that one's.
        for (const i of edges)
            for (let part = 0; part < 1; part += 1 / 16)
                labels.avoid(along(points[from[i]], points[to[i]], part), 1);
        setText(labels.pen, 10, "center", theme.muted);
        edges.forEach((i) => {
            const [a, b, text] = [points[from[i]], points[to[i]], brief(cost[i])];
            // Each of two opposite edges has its cost near its own start.
            const parts = one_way[i] ? [0.35] : [0.5, 0.35, 0.65];
            const sides = [-1, 1].map((turn) => direction(a, b) + (turn * Math.PI) / 2);
            labels.draw(
                text,
                parts.flatMap((part) =>
                    sides.map((side) => labels.beside(text, along(a, b, part), 3, side)),
                ),
            );
        });
    }
}

/**
 * @param {Point} from
 * @param {Point} to
 */
function direction(from, to) {
    return Math.atan2(to.y - from.y, to.x - from.x);
}

/**
 * @param {Point} a
 * @param {Point} b
 * @param {number} part
 */
function along(a, b, part) {
    return { x: between(a.x, b.x, part), y: between(a.y, b.y, part) };
}

/**
 * @param {Pen} pen
 * @param {Point} from
 * @param {Point} to
 */
function addArrowhead(pen, from, to) {
    const tip = along(from, to, 0.8);
    const back = direction(to, from);
    for (const turn of [-0.5, 0.5]) {
        pen.moveTo(tip.x, tip.y);
        pen.lineTo(tip.x + 7 * Math.cos(back + turn), tip.y + 7 * Math.sin(back + turn));
    }
}
