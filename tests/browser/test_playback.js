#!/usr/bin/env -S node --test-reporter=tap
// Playback, the open list and the map.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { go, settled, shell } from "./harness.js";
import {
    cells,
    click,
    columns,
    pixelsOf,
    press,
    rowsOf,
    selected,
    testBoth,
    text,
} from "./support.js";

writeFileSync(
    "room.map",
    "type octile\nheight 5\nwidth 7\nmap\n.......\n...@...\n...@...\n...@...\n.......\n",
);
shell(`ts-gen romania | ts-solve --record states,generated -o romania.tsb
    ts-gen grid --map room.map --start 0,2 --goal 6,2 | ts-solve --record states,generated -o room.tsb
    ts-gen romania | ts-solve -o plain.tsb
    cat romania.tsb room.tsb plain.tsb >runs.tsb`);

/** A* from Arad to Bucharest, worked by hand from the map's distances. */
const LESSON = [
    ["Arad", "Sibiu 393, Timisoara 447, Zerind 449"],
    ["Sibiu", "Rimnicu Vilcea 413, Fagaras 415, Timisoara 447, Zerind 449, Oradea 671"],
    [
        "Rimnicu Vilcea",
        "Fagaras 415, Pitesti 417, Timisoara 447, Zerind 449, Craiova 526, Oradea 671",
    ],
    ["Fagaras", "Pitesti 417, Timisoara 447, Zerind 449, Bucharest 450, Craiova 526, Oradea 671"],
    ["Pitesti", "Bucharest 418, Timisoara 447, Zerind 449, Craiova 526, Oradea 671"],
];

async function step(page) {
    const waiting = (await cells(page, "#open-list")).map(
        ([name, f]) => `${name.replace(/^new/, "")} ${f}`,
    );
    return [(await columns(page)).state, waiting.join(", ")];
}

testBoth(
    "stepping through A* on Romania gives the textbook's open lists",
    "runs.tsb",
    async (page) => {
        for (const expected of LESSON) {
            await press(page, ".");
            assert.deepEqual(await step(page), expected);
        }
        await click(page, "#step-back");
        assert.deepEqual(await step(page), LESSON[3]);
        await page.fill("#scrub", "1");
        await settled(page);
        assert.deepEqual(await step(page), LESSON[1]);
        assert.ok((await pixelsOf(page, "map", "open")) > 100);
        await go(page, "#visit=0&playback=1");
        const ofNames = await pixelsOf(page, "map", "text");
        await go(page, "#visit=4&playback=1");
        assert.ok((await pixelsOf(page, "map", "text")) > ofNames + 100, "the path is drawn");
        await press(page, "Escape");
        assert.ok(await page.isHidden("#open-panel"));
        assert.equal(await pixelsOf(page, "map", "open"), 0);
    },
);

testBoth("play runs to the last visit, and stops", "runs.tsb", async (page) => {
    await page.selectOption("#speed", "10");
    await click(page, "#play");
    assert.equal(await selected(page), "5");
    assert.equal(await page.getAttribute("#play", "aria-pressed"), "false");
});

testBoth(
    "a grid fills in as the search goes, and a square leads to its visit",
    "runs.tsb",
    async (page) => {
        const events = rowsOf("ts-view --all-events room.tsb");
        const isVisit = ({ outcome }) => outcome === "expanded" || outcome === "goal";
        await go(page, "#run=2");
        const { x, y, width, height } = await page.locator("#map").boundingBox();
        const side = 48;
        // Routes and marks cover a little of the squares that they cross.
        const squares = async (colour) => (await pixelsOf(page, "map", colour)) / side ** 2;
        for (const time of [0, 4]) {
            await go(page, `#run=2&visit=${time}&playback=1`);
            const past = events.slice(
                0,
                events.findIndex((event) => isVisit(event) && +event.visit === time + 1),
            );
            const met = new Set(past.map(({ state }) => state)).size;
            assert.equal(Math.round(await squares("open")), met - (time + 1));
            assert.ok(Math.abs((await squares("closed")) - (time + 1)) < 0.95);
        }
        await page.mouse.click(x + width / 2 + 3 * side, y + height / 2);
        await settled(page);
        assert.equal(await selected(page), events.find(({ outcome }) => outcome === "goal").visit);
    },
);

testBoth("a run without generated nodes says how to get an open list", "runs.tsb", async (page) => {
    await go(page, "#run=3&visit=2&playback=1");
    assert.match(await text(page, "#open-list"), /generated/);
});
