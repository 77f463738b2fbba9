// Times a viewer in Chromium for tests/bench/bench_explore.py, and prints the result as JSON.
//
//     measure.js explore TRACE [VIEW...]      each view is the end of an address, such as #visit=5
//     measure.js speedscope PACKAGE PROFILE
//
// The browser is running, with an empty tab, before the clock starts. So is speedscope's own page.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { firstPictureTime, go, launch, newTab, serve, settled } from "./harness.js";

/** A browser that has just started is busy for a while with its own affairs. */
const REST_MILLISECONDS = 1000;

function kibibytes(pid, ...fields) {
    const status = readFileSync(`/proc/${pid}/status`, "utf8");
    return fields.reduce((sum, name) => sum + Number(status.match(`${name}:\\s*(\\d+)`)[1]), 0);
}

/** The bytes that the page's process holds, besides the browser's own code. */
async function pageBytes(browser) {
    const session = await browser.newBrowserCDPSession();
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    await session.detach();
    const renderers = processInfo.filter(({ type }) => type === "renderer");
    return 1024 * Math.max(...renderers.map(({ id }) => kibibytes(id, "RssAnon", "RssShmem")));
}

async function explore(browser, trace, ...views) {
    const page = await newTab(browser);
    await setTimeout(REST_MILLISECONDS);
    const start = Date.now();
    const server = await serve(trace);
    try {
        await page.goto(server.address);
        await settled(page);
        const result = { first: ((await firstPictureTime(page)) - start) / 1000, views: [] };
        result.pageBytes = await pageBytes(browser);
        for (const view of views) {
            result.views.push((await go(page, view)) / 1000);
            result.pageBytes = Math.max(result.pageBytes, await pageBytes(browser));
            if ((await page.getAttribute("body", "data-state")) !== "ready")
                throw new Error(`${view}: ${await page.textContent("#failure-text")}`);
        }
        if (page.complaints.length) throw new Error(page.complaints.join("\n"));
        return { ...result, serverBytes: 1024 * kibibytes(server.pid, "VmHWM") };
    } finally {
        await server.stop();
    }
}

/** The clock stops as speedscope is about to draw, so slow graphics do not count against it. */
async function speedscope(browser, folder, profile) {
    const page = await newTab(browser);
    await page.goto(pathToFileURL(resolve(folder, "dist/release/index.html")).href);
    const input = await page.waitForSelector("input[type=file]", { state: "attached" });
    await page.evaluate(() => {
        const canvases = () => document.querySelectorAll("canvas").length;
        const before = canvases();
        window.shown = new Promise((resolve) => {
            const observer = new MutationObserver(() => canvases() > before && resolve(Date.now()));
            observer.observe(document.body, { childList: true, subtree: true });
        });
    });
    await setTimeout(REST_MILLISECONDS);
    const start = Date.now();
    await input.setInputFiles(profile);
    const first = ((await page.evaluate(() => window.shown)) - start) / 1000;
    return { first, pageBytes: await pageBytes(browser) };
}

const [viewer, ...operands] = process.argv.slice(2);
const browser = await launch();
try {
    // The first page that a browser opens also starts its graphics.
    await (await browser.newPage()).close();
    console.log(JSON.stringify(await { explore, speedscope }[viewer](browser, ...operands)));
} finally {
    await browser.close();
}
