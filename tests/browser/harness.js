// Drives ts-explore's page in Chromium, for the tests, the benchmarks and the README's picture.
//
//     const browser = await launch();
//     const server = await serve("run.tsb");
//     const page = await open(browser, server.address);     the first view is then complete
//     await go(page, "#visit=5");
//
// BUILD names the build folder, and CHROMIUM the browser.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const build = process.env.BUILD ?? fileURLToPath(new URL("../../build", import.meta.url));
const env = { ...process.env, PATH: `${resolve(build, "bin")}:${process.env.PATH}` };

/** Runs a command line that may use the tools, and returns its output. It throws if any stage fails. */
export function shell(command, options = {}) {
    const settings = { env, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 30, ...options };
    return execFileSync("bash", ["-eo", "pipefail", "-c", command], settings);
}

export function launch() {
    return chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
}

/** Starts ts-explore on those operands. Call `stop` on the result. */
export async function serve(...operands) {
    const child = spawn("ts-explore", ["--no-open", "-q", ...operands], {
        env,
        stdio: ["ignore", "pipe", "inherit"],
    });
    const closed = once(child, "close");
    const stop = () => (child.kill(), closed);
    for await (const address of createInterface(child.stdout))
        return { address, pid: child.pid, stop };
    throw new Error(`ts-explore would not serve ${operands.join(" ")}`);
}

/** Writes the offline page beside a trace, and returns its address. */
export function store(trace, ...options) {
    execFileSync("ts-explore", ["-q", "-o", `${trace}.html`, ...options, trace], { env });
    return pathToFileURL(`${trace}.html`).href;
}

/** Waits until the page has nothing more to fetch or draw, or has failed. */
export async function settled(page) {
    // A gesture or a change of size reaches the page by its next frame.
    await page.evaluate(async () => {
        do await new Promise(requestAnimationFrame);
        while (document.body.dataset.state === "busy");
    });
}

/**
 * An empty page, without animation unless `options` asks for it. The page gains
 * `complaints`, its errors so far, and `requests`, all that it has fetched.
 */
export async function newTab(browser, options = {}) {
    const viewport = { width: 1280, height: 800 };
    const page = await browser.newPage({ viewport, reducedMotion: "reduce", ...options });
    Object.assign(page, { complaints: [], requests: [] });
    page.on("pageerror", (error) => page.complaints.push(error.stack));
    page.on("console", (line) => {
        // The browser logs the status of a request that was rightly refused.
        if (line.type() === "error" && !line.text().startsWith("Failed to load resource"))
            page.complaints.push(line.text());
    });
    page.on("request", (request) => page.requests.push(request.url()));
    return page;
}

/** A new tab at that address, once it has been drawn. */
export async function open(browser, address, options = {}) {
    const page = await newTab(browser, options);
    await page.goto(address);
    await settled(page);
    return page;
}

/** When the tree was first drawn, in milliseconds since 1970, like Date.now(). */
export function firstPictureTime(page) {
    return page.evaluate(
        () => performance.timeOrigin + performance.getEntriesByName("first-picture")[0].startTime,
    );
}

/** Goes to a view, such as "#visit=5", and returns the milliseconds until all of it was drawn. */
export function go(page, hash) {
    return page.evaluate(async (hash) => {
        if (document.body.dataset.state === "failed") throw new Error("the page has failed");
        const start = performance.now();
        const ready = new Promise((resolve) => {
            const { body } = document;
            const observer = new MutationObserver(() => {
                if (body.dataset.state === "busy") return;
                observer.disconnect();
                resolve();
            });
            observer.observe(body, { attributeFilter: ["data-state"] });
        });
        location.assign(hash);
        await ready;
        return performance.now() - start;
    }, hash);
}
