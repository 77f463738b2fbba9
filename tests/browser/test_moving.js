#!/usr/bin/env -S node --test-reporter=tap
// Getting about: wheel, drag, keys, the address, finding, findings and runs.

import assert from "node:assert/strict";
import { go, settled, shell } from "./harness.js";
import {
    cells,
    click,
    drag,
    find,
    grouped,
    pixelsOf,
    pointOn,
    press,
    rowsOf,
    selected,
    testBoth,
    text,
} from "./support.js";

shell(`ts-gen tiles 724506831 -o board.tsb
    ts-solve --idastar board.tsb -o idastar.tsb
    ts-solve --idastar --heuristic linear-conflict board.tsb -o conflict.tsb
    ts-gen tiles 312045678 | ts-solve --heuristic manhattan-blank -o faulty.tsb
    ts-solve --record none board.tsb -o totals.tsb
    cat idastar.tsb conflict.tsb faulty.tsb totals.tsb >runs.tsb`);
const events = rowsOf("ts-view idastar.tsb");

/** The address is written a moment after a gesture. */
async function addressPart(page, name, before = null) {
    const read = ([name, before]) => {
        const part = new URLSearchParams(location.hash.slice(1)).get(name);
        return part !== before && part;
    };
    return (await page.waitForFunction(read, [name, before], { timeout: 5000 })).jsonValue();
}

async function back(page) {
    await page.goBack();
    await settled(page);
}

testBoth(
    "the wheel zooms about the pointer, a drag pans, and Back undoes each",
    "runs.tsb",
    async (page) => {
        await page.mouse.move(...(await pointOn(page, "tree", 0.25, 100)));
        await page.mouse.wheel(0, -400);
        const zoomed = await addressPart(page, "window");
        const [from, to] = zoomed.split("-").map(Number);
        assert.equal(to - from, Math.floor(events.length / 4));
        assert.ok(Math.abs(from + (to - from) / 4 - events.length / 4) < 8, zoomed);
        await settled(page);
        assert.match(
            await text(page, "#tree-note"),
            new RegExp(`^${grouped(to - from)} of 6,293 `),
        );

        await drag(
            page,
            await pointOn(page, "tree", 0.75, 100),
            await pointOn(page, "tree", 0.25, 100),
        );
        await back(page);
        assert.equal(await addressPart(page, "window"), zoomed);
        await page.goForward();
        const [moved] = (await addressPart(page, "window", zoomed)).split("-").map(Number);
        assert.ok(Math.abs(moved - from - (to - from) / 2) < 4, `${moved}`);
        await back(page);
        await back(page);
        assert.doesNotMatch(await text(page, "#tree-note"), /in view/);
    },
);

testBoth("keys walk the tree, and zoom down to single nodes", "runs.tsb", async (page) => {
    const sizes = new Map(
        rowsOf("ts-subtrees --depth 1 idastar.tsb").map((row) => [row.visit, +row.visits]),
    );
    const largest = (parent) =>
        events
            .filter((event) => event.parent === parent)
            .sort((a, b) => sizes.get(b.visit) - sizes.get(a.visit))[0].visit;
    const root = largest("NA");
    const siblings = events.filter(({ parent }) => parent === root).map(({ visit }) => visit);
    await press(page, "ArrowDown", "ArrowDown");
    assert.equal(await selected(page), largest(root));
    await go(page, `#visit=${siblings[1]}`);
    await press(page, "ArrowRight");
    assert.equal(await selected(page), siblings[2]);
    await press(page, "ArrowLeft", "ArrowLeft", "ArrowLeft");
    assert.equal(await selected(page), siblings[0]);
    await press(page, "ArrowUp", "Enter");
    assert.match(await text(page, "#tree-note"), new RegExp(`^${grouped(sizes.get(root))} of`));
    await press(page, "s", "+", "+", "+", "+", "+", "+");
    assert.equal(await selected(page), events.at(-1).visit);
    assert.match(await text(page, "#tree-note"), /^4 of/);
});

testBoth("a range on the timeline narrows the tree", "runs.tsb", async (page) => {
    await drag(
        page,
        await pointOn(page, "timeline", 0.5, 50),
        await pointOn(page, "timeline", 0.25, 50),
    );
    const [first, last] = (await addressPart(page, "range")).split("-").map(Number);
    assert.ok(Math.abs(first - events.length / 4) < 8 && Math.abs(last - events.length / 2) < 8);
    await press(page, "ArrowDown");
    assert.equal(
        await text(page, "#subtree"),
        `Its subtree has ${grouped(last - first + 1)} visits in the range.`,
    );
    await go(page, `#range=${first}-${last}`);
    assert.equal(await pixelsOf(page, "tree", "solution"), 0);
    await press(page, "Escape");
    assert.ok((await pixelsOf(page, "tree", "solution")) > 200);
});

testBoth("a click selects a node in either form of the tree", "runs.tsb", async (page) => {
    const root = events.findLast(({ depth }) => depth === "0").visit;
    await page.mouse.click(...(await pointOn(page, "tree", 0.75, 22)));
    await settled(page);
    assert.equal(await selected(page), root);

    // A node and its only child lie on either side of the middle.
    const top = +rowsOf("ts-subtrees --min-share 0 idastar.tsb").find((row) => row.visits === "2")
        .visit;
    await go(page, `#form=nodes&window=${top}-${top + 2}`);
    const { x, y, width, height } = await page.locator("#tree").boundingBox();
    for (const [visit, down] of [
        [top, -85],
        [top + 1, 85],
    ]) {
        await page.mouse.click(x + width / 2, y + height / 2 + down);
        await settled(page);
        assert.equal(await selected(page), `${visit}`);
    }
});

testBoth("find goes from match to match, and round the end", "runs.tsb", async (page, form) => {
    const condition =
        form === "served"
            ? "h < 3 and parent.h > h"
            : await page.getAttribute("#find-examples option", "value");
    const matches = rowsOf(`ts-filter --where "${condition}" idastar.tsb | ts-view`).map(
        ({ visit }) => visit,
    );
    await find(page, condition);
    assert.equal(await selected(page), matches[0]);
    await press(page, "Enter");
    assert.equal(await selected(page), matches[1] ?? matches[0]);
    await go(page, `#visit=${matches[0]}`);
    await press(page, "Shift+Enter");
    assert.equal(await selected(page), matches.at(-1));
    assert.match(await text(page, "#notice"), /No match comes before|only match/);

    await find(page, "height > 3");
    assert.match(await text(page, "#notice"), form === "served" ? /height/ : /--find 'height > 3'/);
    await find(page, "1.5k");
    assert.equal(await selected(page), "1500");
});

testBoth("a finding of ts-check leads to its node", "runs.tsb", async (page) => {
    const faults = rowsOf("ts-check faulty.tsb || true").filter(
        ({ verdict }) => verdict === "fault",
    );
    await go(page, "#run=3");
    assert.equal(await text(page, "#fault-count"), `${faults.length} faults`);
    await click(page, "#show-findings");
    assert.deepEqual((await cells(page, "#findings"))[0].slice(0, 2), ["fault", faults[0].check]);
    await click(page, "#findings .link");
    assert.equal(await selected(page), faults[0].first_visit);
});

testBoth("runs are listed, and two are followed to where they part", "runs.tsb", async (page) => {
    const others = rowsOf("ts-view conflict.tsb");
    const parting = events.findIndex((event, i) =>
        ["depth", "outcome", "h"].some((name) => event[name] !== others[i][name]),
    );
    await click(page, "#show-runs");
    assert.deepEqual(
        (await cells(page, "#runs")).map((row) => [row[1], row[4]]),
        rowsOf("ts-stat runs.tsb").map(({ run, visits }) => [run, grouped(visits)]),
    );
    await click(page, "#runs >> text=Where they part");
    assert.equal(await selected(page), `${parting}`);
    assert.match(
        await text(page, "#comparison"),
        new RegExp(`h is ${events[parting].h} here and ${others[parting].h} there`),
    );
    await click(page, "text=See the other run");
    assert.equal(await text(page, "#label"), others[0].run);
    assert.equal(await selected(page), `${parting}`);
});

testBoth("what is missing is said in plain words", "runs.tsb", async (page) => {
    for (const [hash, place, words] of [
        ["#run=4", "#run-message", /Only the totals/],
        ["#run=9", "#run-message", /no run 9 here, only 4 runs/],
        ["#visit=6293", "#node", /no visit 6,293.*0 to 6,292/],
        ["#visit=-1&window=9-3", "#notice", /not understood: visit=-1&window=9-3/],
        ["#colour=height", "#tree-message", /height/],
        ["#series=height", "#timeline-message", /height/],
        ["#range=7000-8000", "#tree-message", /no visits/],
    ]) {
        await go(page, hash);
        assert.match(await text(page, place), words);
        assert.ok(await page.isVisible(place), hash);
    }
});
