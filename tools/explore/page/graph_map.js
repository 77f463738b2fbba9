// A search on a graph, or among the cities of a tour, drawn where its nodes lie.

import { RAMP, rampStep, theme } from "explore/colours.js";
import { brief } from "explore/format.js";
import { drawDot, drawRimmedText, setText } from "explore/marks.js";
import { between, clamp, extent } from "explore/numbers.js";
import { distance } from "explore/surface.js";

/** @import {Camera, Plane} from "explore/camera.js" */
/** @import {MapState, Spot} from "explore/map_panel.js" */
/** @import {Pen} from "explore/marks.js" */
/** @import {Graph, Place} from "explore/protocol.d.ts" */
/** @import {Point} from "explore/surface.js" */

/** Names and costs are written when no more nodes than this are in sight. */
const MOST_NAMED = 150;
const MOST_COSTED = 40;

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
        return clamp(camera.scale.x / Math.sqrt(this.points.length) / 9, 1.2, 7);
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
        const { from, to, cost, one_way } = this.graph.edges;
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
        if (seen.length > MOST_COSTED) return;
        setText(pen, 10, "center", theme.muted);
        from.forEach((start, i) => {
            const [a, b] = [points[start], points[to[i]]];
            // Each of two opposite edges has its cost near its own start.
            if (distance(a, b) > 44)
                drawRimmedText(pen, brief(cost[i]), along(a, b, one_way[i] ? 0.35 : 0.5));
        });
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
        if (seen.length <= MOST_NAMED) this.#drawNames(pen, points, seen, radius);
    }

    /**
     * Each goes on the first side of its node where it covers no other name or node, if there is one.
     * @param {Pen} pen
     * @param {Point[]} points
     * @param {number[]} seen
     * @param {number} radius
     */
    #drawNames(pen, points, seen, radius) {
        setText(pen, 11, "center", theme.text, 500);
        const taken = seen.map((i) => ({ ...points[i], reach: radius }));
        for (const i of seen) {
            const name = this.graph.nodes.name[i];
            const reach = pen.measureText(name).width / 2;
            const sides = [
                [0, -radius - 10],
                [0, radius + 11],
                [radius + reach + 6, 0],
                [-radius - reach - 6, 0],
            ];
            const free = sides
                .map(([x, y]) => ({ x: points[i].x + x, y: points[i].y + y, reach }))
                .find(
                    ({ x, y }) =>
                        x > reach &&
                        taken.every(
                            (other) =>
                                Math.abs(other.x - x) > other.reach + reach + 2 ||
                                Math.abs(other.y - y) > 11,
                        ),
                );
            if (!free) continue;
            taken.push(free);
            drawRimmedText(pen, name, free);
        }
    }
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
    const back = Math.atan2(from.y - to.y, from.x - to.x);
    for (const turn of [-0.5, 0.5]) {
        pen.moveTo(tip.x, tip.y);
        pen.lineTo(tip.x + 7 * Math.cos(back + turn), tip.y + 7 * Math.sin(back + turn));
    }
}
