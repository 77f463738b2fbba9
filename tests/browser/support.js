// What the test files share: one browser, a scratch folder, and the other tools' view of a trace.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { go, launch, open, serve, settled, shell, store } from "./harness.js";

const folder = mkdtempSync(join(tmpdir(), "ts-explore-"));
process.chdir(folder);

export const browser = await launch();
const servers = [];
const pages = new Map();

after(async () => {
    await Promise.all([browser.close(), ...servers.map((server) => server.stop())]);
    rmSync(folder, { recursive: true });
});

/** Serves a trace until the file's tests end. */
export async function served(trace) {
    servers.push(await serve(trace));
    return servers.at(-1);
}

/** The page of a trace, "served" or "offline", at a view. Tests share it, since opening is slow. */
export async function pageOf(trace, form, hash = "#") {
    const key = `${form} ${trace}`;
    if (!pages.has(key)) {
        const address = form === "served" ? (await served(trace)).address : store(trace);
        pages.set(key, await open(browser, address));
    }
    const page = pages.get(key);
    await page.evaluate(() => {
        document.querySelector("dialog[open]")?.close();
        document.activeElement.blur();
    });
    await go(page, hash);
    return page;
}

/** Declares a test for each form. It also fails if the page logs an error, or gives up. */
export function testBoth(name, trace, body, forms = ["served", "offline"]) {
    for (const form of forms)
        test(`${name} (${form})`, async () => {
            const page = await pageOf(trace, form);
            await body(page, form);
            assert.deepEqual(page.complaints, []);
            assert.equal(await text(page, "#failure-text"), "");
        });
}

/** The rows of a command's table, as objects of strings. */
export function rowsOf(command) {
    const [names, ...rows] = shell(command)
        .trimEnd()
        .split("\n")
        .map((line) => line.split("\t"));
    assert.ok(rows.length > 0, `${command} gave no rows`);
    return rows.map((cells) => Object.fromEntries(cells.map((cell, i) => [names[i], cell])));
}

export function grouped(digits) {
    return String(digits).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function text(page, selector) {
    return page.$eval(selector, (element) => element.textContent);
}

/** The texts of a table's cells, row by row. */
export function cells(page, selector) {
    return page.$$eval(`${selector} tbody tr`, (rows) =>
        rows.map((row) => [...row.cells].map((cell) => cell.textContent)),
    );
}

/** The names and values in the side panel. */
export async function columns(page) {
    const pairs = await page.$$eval("#node dt", (names) =>
        names.map((name) => [name.textContent, name.nextElementSibling.textContent]),
    );
    return Object.fromEntries(pairs);
}

/** The selected visit's digits, or "" if there is none. */
export async function selected(page) {
    return (await text(page, "#node-title")).replace(/\D/g, "");
}

export async function press(page, ...keys) {
    for (const key of keys) {
        await page.keyboard.press(key);
        await settled(page);
    }
}

export async function click(page, selector) {
    await page.click(selector);
    await settled(page);
}

export async function find(page, what) {
    await page.fill("#find-text", what);
    await press(page, "Enter");
}

/** A point of a canvas, from pixels below its top and a share of the way along its axis. */
export async function pointOn(page, id, along, down) {
    const { x, y, width } = await page.locator(`#${id}`).boundingBox();
    return [x + 46 + along * (width - 58), y + down];
}

export async function drag(page, from, to) {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 2 });
    await page.mouse.up();
    await settled(page);
}

/** How many of a canvas's pixels have one of the style sheet's colours, such as "solution". */
export function pixelsOf(page, id, colour) {
    return page.evaluate(
        ([id, colour]) => {
            const canvas = document.getElementById(id);
            const wanted = getComputedStyle(canvas).getPropertyValue(`--${colour}`);
            const [red, green, blue] = wanted.match(/\w\w/g).map((pair) => parseInt(pair, 16));
            const { data } = canvas
                .getContext("2d")
                .getImageData(0, 0, canvas.width, canvas.height);
            let count = 0;
            for (let i = 0; i < data.length; i += 4)
                count +=
                    data[i] === red &&
                    data[i + 1] === green &&
                    data[i + 2] === blue &&
                    data[i + 3] === 255;
            return count;
        },
        [id, colour],
    );
}
