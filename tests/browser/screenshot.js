// screenshot.js FILE.png: the explorer's picture for the README, of a billion visits of IDA*.
// The page's first choice of font is Inter, which Debian has as fonts-inter.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { launch, open, serve, shell } from "./harness.js";

/** Instance 14 of Korf (1985). */
const BOARD = "7 6 8 1 11 5 14 10 3 4 9 13 15 2 0 12";
/** The selected node is so far along the solution. */
const MOVES = 6;

const picture = resolve(process.argv[2]);
const folder = mkdtempSync(join(tmpdir(), "ts-explore-"));
process.chdir(folder);
shell(`ts-gen tiles '${BOARD}' | ts-solve --idastar --label 'IDA* on a 15-puzzle' -o big.tsb`);

const [browser, server] = await Promise.all([launch(), serve("big.tsb")]);
try {
    const ask = async (question) => {
        const reply = await fetch(server.address + question);
        return reply.status === 202 ? ask(question) : reply.json();
    };
    const { path } = await ask(`node?visit=${(await ask("run")).solution}`);
    const page = await open(
        browser,
        `${server.address}#visit=${path.visit[MOVES]}&window=all&colour=h`,
        { viewport: { width: 1280, height: 760 }, deviceScaleFactor: 2 },
    );
    await page.screenshot({ path: picture });
} finally {
    await Promise.all([browser.close(), server.stop()]);
    rmSync(folder, { recursive: true });
}
