#!/usr/bin/env -S node --test-reporter=tap
// Every number on the page is the one that the other tools give, and a trace's text stays text.

import assert from "node:assert/strict";
import { existsSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { go, newTab, settled, shell } from "./harness.js";
import {
    browser,
    cells,
    click,
    columns,
    find,
    grouped,
    pageOf,
    pointOn,
    press,
    rowsOf,
    selected,
    served,
    testBoth,
    text,
} from "./support.js";

const MODULES = fileURLToPath(new URL("../../tools/explore/page", import.meta.url));

shell(`ts-gen tiles 724506831 -o board.tsb
    ts-solve --idastar board.tsb -o idastar.tsb
    ts-solve --idastar --record states board.tsb -o states.tsb
    ts-solve --astar board.tsb -o astar.tsb`);

for (const trace of ["idastar.tsb", "astar.tsb"])
    testBoth(
        `a node of ${trace} has the numbers of ts-view and ts-subtrees`,
        trace,
        async (page) => {
            const events = rowsOf(`ts-view ${trace}`);
            const sizes = new Map(
                rowsOf(`ts-subtrees --min-share 0 ${trace}`).map((row) => [row.visit, row.visits]),
            );
            assert.match(
                await text(page, "#summary"),
                new RegExp(`cost 26 · ${grouped(events.length)} visits`),
            );
            for (const { visit, ...event } of [
                events[0],
                events[230],
                events[1111],
                events.at(-1),
            ]) {
                await go(page, `#visit=${visit}`);
                const shown = await columns(page);
                for (const name of ["iteration", "parent", "depth", "g", "h", "f", "action"])
                    assert.equal(shown[name], event[name], `${name} of visit ${visit}`);
                assert.equal(await text(page, "#node-outcome"), event.outcome);
                assert.match(
                    await text(page, "#subtree"),
                    new RegExp(` ${grouped(sizes.get(visit))} visit`),
                );
                const children = events.filter(({ parent }) => parent === visit);
                assert.deepEqual(
                    (await cells(page, "#children")).map((row) => row.slice(0, 4)),
                    children.map((child) => [
                        child.action,
                        child.h,
                        child.f,
                        grouped(sizes.get(child.visit)),
                    ]),
                );
                assert.equal(
                    await page.locator("#path button").count(),
                    event.depth === "0" ? 0 : +event.depth + 1,
                );
            }
        },
    );

testBoth("a board that was not recorded is replayed", "idastar.tsb", async (page) => {
    const { state } = rowsOf("ts-filter --visits 5000 states.tsb | ts-view")[0];
    await go(page, "#visit=5000");
    const board = await page.getAttribute("canvas.board", "aria-label");
    assert.equal(board.replace(".", "0").replace(/[ /]/g, ""), state);
});

testBoth("the icicle's widths are the subtrees' sizes", "idastar.tsb", async (page) => {
    const roots = rowsOf("ts-subtrees --depth 0 idastar.tsb");
    const whole = roots.reduce((sum, root) => sum + +root.visits, 0);
    for (const root of roots.slice(2))
        for (const position of [+root.visit + 15, +root.visit + +root.visits - 15]) {
            await page.mouse.move(...(await pointOn(page, "tree", position / whole, 22)));
            const tooltip = await text(page, "#tooltip");
            assert.match(
                tooltip,
                new RegExp(`^Visit ${grouped(root.visit)} .*Subtree: ${grouped(root.visits)} `),
            );
        }
});

testBoth("the timeline gives the values of its visits", "astar.tsb", async (page) => {
    const events = rowsOf("ts-view astar.tsb");
    for (const span of ["", "&span=700-739"]) {
        await go(page, `#series=h${span}`);
        await page.mouse.move(...(await pointOn(page, "timeline", span ? 0.41 : 0.6, 50)));
        const [visits, values] = await page.locator("#tooltip div").allTextContents();
        const [first, last = first] = visits.replaceAll(",", "").match(/\d+/g).map(Number);
        assert.ok(Math.abs(first - (span ? 716 : 0.6 * events.length)) < (span ? 1 : 5), visits);
        const h = events.slice(first, last + 1).map((event) => +event.h);
        const [least, greatest = least] = values.match(/[\d.]+/g).map(Number);
        assert.deepEqual([least, greatest], [Math.min(...h), Math.max(...h)]);
    }
});

test("an offline file gives the server's answers about the tree", async () => {
    const data = await text(await pageOf("astar.tsb", "offline"), "#data");
    // A page of the server's origin, into which the modules can be loaded one by one.
    const { address } = await served("astar.tsb");
    const page = await newTab(browser);
    await page.route(/\.(js|html)$/, (route) =>
        route.fulfill({ path: join(MODULES, basename(route.request().url())) }),
    );
    await page.goto(`${address}index.html`);
    let seed = 1;
    const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
    const requests = Array.from({ length: 40 }, (_, i) => {
        const [from, first] = [below(300), below(700)];
        const range = i % 2 ? { first, last: first + 400 + below(400) } : {};
        return {
            from,
            to: from + 1 + below(i % 3 ? 1100 : 20),
            least: 1 + below(9),
            column: "h",
            spanning: 2,
            ...range,
        };
    });
    const answersTo = async ([requests, data]) => {
        const source = data
            ? await (await import("./stored.js")).openStored(data)
            : (await import("./server.js")).server;
        const answers = [];
        for (const { first, last, ...request } of requests) {
            const range = last && { first: BigInt(first), last: BigInt(last) };
            const { width, cells } = await source.ask("tree", { ...request, ...range }, () => true);
            // A lump may be cut to the window or not.
            const ends = (i) => [
                Math.max(request.from, cells.position[i]),
                Math.min(request.to, cells.position[i] + cells.size[i]),
            ];
            const node = (i) =>
                ["position", "size", "outcome", "counted", "value"].map((name) => cells[name][i]);
            answers.push([
                width,
                ...cells.visit.map(
                    (visit, i) => `${visit} ${cells.row[i]} ${visit === null ? ends(i) : node(i)}`,
                ),
            ]);
        }
        return answers;
    };
    const expected = await page.evaluate(answersTo, [requests]);
    assert.ok(expected.every((answer) => answer.length > 2));
    assert.deepEqual(await page.evaluate(answersTo, [requests, data]), expected);
});

const LABEL = `</script><img src=x onerror="document.title='run'">`;
const STATE = "<b>it's $(touch ran)</b> &amp;";
const FILE = "it's $(touch ran).tsb";
writeFileSync(
    "odd.tsv",
    [
        ["run", "visit", "depth", "state", "hash"],
        [LABEL, "4294967297", "0", "start", "9223372036854775807"],
        [LABEL, "9007199254740993", "1", STATE, "-9223372036854775807"],
        [LABEL, "9007199254740995", "2", "<!--", "9007199254740993"],
        [LABEL, "4611686018427387001", "1", "end", "7"],
    ]
        .map((row) => `${row.join("\t")}\n`)
        .join(""),
);
shell("ts-import odd.tsv -o odd.tsb");
renameSync("odd.tsb", FILE);

testBoth("visit numbers and columns keep all 64 bits", FILE, async (page) => {
    await find(page, "9,007,199,254,740,993");
    assert.equal(await text(page, "#node-title"), "Visit 9,007,199,254,740,993");
    assert.equal((await columns(page)).hash, "-9223372036854775807");
    assert.equal((await columns(page)).parent, "4294967297");
    await press(page, "Escape", ".");
    assert.equal(await selected(page), "9007199254740995");
    assert.equal((await columns(page)).hash, "9007199254740993");
    await go(page, "#visit=9007199254740992");
    assert.match(await text(page, "#node"), /has no visit 9,007,199,254,740,992/);
});

testBoth("labels and states are shown as typed", FILE, async (page) => {
    await go(page, "#visit=9007199254740993&colour=state");
    assert.equal(await text(page, "#label"), LABEL);
    assert.equal(await page.title(), `${LABEL} – ts-explore`);
    assert.equal((await columns(page)).state, STATE);
    assert.equal((await cells(page, "#children"))[0][0], "<!--");
    assert.match(await text(page, "#legend"), /<b>it's/);
    assert.equal(await page.locator("img, #node b").count(), 0);
});

testBoth("the command cuts out what is selected, and runs nothing else", FILE, async (page) => {
    const visitsOf = async () =>
        rowsOf(`${await text(page, "#command")} | ts-view`).map(({ visit }) => visit);
    const choose = async (label) => {
        await page.selectOption("#command-kind", { label });
        await settled(page);
    };
    await go(
        page,
        `#visit=9007199254740993&find=${encodeURIComponent(`state == '${STATE.replace("'", "''")}' or depth == 0`)}`,
    );
    assert.deepEqual(await visitsOf(), ["9007199254740993", "9007199254740995"]);
    await choose("all matches");
    assert.deepEqual(await visitsOf(), ["4294967297", "9007199254740993"]);
    await go(page, "#visit=9007199254740995&range=9007199254740993-9007199254740999");
    await choose("the path to it");
    assert.deepEqual(await visitsOf(), ["9007199254740993", "9007199254740995"]);
    assert.ok(!existsSync("ran"));
    await click(page, "#range");
    assert.equal((await visitsOf()).length, 3);
});
