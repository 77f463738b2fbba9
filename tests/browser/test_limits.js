#!/usr/bin/env -S node --test-reporter=tap
// Large and deep runs, small windows, and traces or servers that fail.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { go, open, settled, shell } from "./harness.js";
import {
    browser,
    click,
    columns,
    grouped,
    pageOf,
    pixelsOf,
    pointOn,
    rowsOf,
    served,
    testBoth,
    text,
} from "./support.js";

shell(`ts-gen tree --branching 3 --depth 12 | ts-solve --dfs --tree-search -o large.tsb
    ts-gen tree --branching 1 --depth 70000 | ts-solve --dfs -o chain.tsb
    ts-gen romania | ts-solve --record states,generated -o romania.tsb`);

test("an offline file of a large run says where its detail ends, and asks for nothing", async () => {
    const page = await pageOf("large.tsb", "offline", "#visit=1");
    assert.match(await text(page, "#tree-note"), /holds only subtrees of [\d,]+ visits or more/);
    assert.match(await text(page, "#subtree"), new RegExp(grouped((3 ** 12 - 1) / 2)));
    await go(page, "#visit=12");
    assert.match(await text(page, "#node"), /Visit 12 is not in this file/);
    await go(page, "#range=5-5000");
    assert.match(await text(page, "#tree-message"), /range is not in this file/);
    assert.deepEqual(
        page.requests.filter((url) => !url.startsWith("data:")).map((url) => url.split("/").at(-1)),
        ["large.tsb.html"],
    );
    assert.deepEqual(page.complaints, []);
});

testBoth("the foot of a chain of 70,000 nodes can be reached", "chain.tsb", async (page) => {
    await go(page, "#visit=69990");
    assert.equal((await columns(page)).depth, "69990");
    const { height } = await page.locator("#tree").boundingBox();
    await page.mouse.move(...(await pointOn(page, "tree", 0.999, height - 10)));
    assert.match(await text(page, "#tooltip"), /^Visit (69,999|70,000) /);
    await go(page, "#");
    await page.mouse.move(...(await pointOn(page, "tree", 0.9, 18.5)));
    assert.match(await text(page, "#tooltip"), /^Visit \d{1,3} /);
});

test("slow work shows its progress", async () => {
    const page = await pageOf("romania.tsb", "served");
    const slow = { status: 202, json: { doing: "Searching", progress: 0.25 } };
    await page.route("**/find?*", (route) => route.fulfill(slow));
    await page.fill("#find-text", "g > 0");
    await page.keyboard.press("Enter");
    await page.waitForSelector("#progress");
    assert.equal(await text(page, "#progress-text"), "Searching…");
    assert.equal(await page.getAttribute("#progress-bar", "value"), "0.25");
    // Typing again gives the search up.
    await page.keyboard.press("0");
    await settled(page);
    assert.ok(await page.isHidden("#progress"));
    await page.unrouteAll();
});

test("a narrow window holds every panel, and the theme can be switched", async () => {
    const page = await pageOf("romania.tsb", "served", "#visit=3&playback=1");
    await page.setViewportSize({ width: 360, height: 700 });
    await settled(page);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    for (const id of ["tree", "map", "timeline", "node", "open-list"]) {
        const { width, height } = await page.locator(`#${id}`).boundingBox();
        assert.ok(width > 300 && height > 100, id);
    }
    const light = await page.$eval("body", (body) => getComputedStyle(body).color);
    await click(page, "#theme");
    assert.notEqual(await page.$eval("body", (body) => getComputedStyle(body).color), light);
    assert.ok((await pixelsOf(page, "tree", "expanded")) > 1000);
});

async function assertFailed(page, words) {
    assert.match(await text(page, "#failure"), words);
    assert.ok(await page.isVisible("#failure"));
    assert.equal(await page.locator("canvas:visible").count(), 0);
}

test("a trace that changes while it is open gives a message and no picture", async () => {
    const page = await pageOf("large.tsb", "served");
    assert.equal(await text(page, "#label"), rowsOf("ts-stat large.tsb")[0].run);
    appendFileSync("large.tsb", readFileSync("romania.tsb"));
    await go(page, "#visit=500000");
    await assertFailed(page, /changed/);
});

test("a damaged trace gives a message and no picture", async () => {
    shell("ts-gen tiles --size 4x4 --walk 70 | ts-solve --astar --max-nodes 300k -o damaged.tsb");
    const bytes = readFileSync("damaged.tsb");
    bytes[bytes.length >> 1] ^= 1;
    writeFileSync("damaged.tsb", bytes);
    await assertFailed(
        await open(browser, (await served("damaged.tsb")).address),
        /damaged|checksum/i,
    );
});

test("a page whose server has gone says so", async () => {
    const server = await served("romania.tsb");
    const page = await open(browser, server.address);
    await server.stop();
    await go(page, "#visit=2");
    await assertFailed(page, /no longer answers/);
});
