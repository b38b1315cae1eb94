// Uses the HTML report as a reader would. tests/cli/render/test_page.py writes the pages and runs this.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { isFirefox, launch } from "./browsers.js";

/** @typedef {import("playwright-core").Page} Page */
/**
 * `chromiumOnly` marks a setting that Playwright cannot emulate in Firefox.
 * @typedef {import("playwright-core").BrowserContextOptions & {chromiumOnly?: true}} Options
 */

const executable = process.env.CU_BROWSER ?? "";
// Firefox cannot be told the system's theme page by page, so every page in both browsers has a dark one.
const browser = await launch(executable, { "ui.systemUsesDarkTheme": 1 });
after(() => browser.close());

/** @type {string[]} */
const faults = [];
/** @type {Map<string, Page>} */
const tabs = new Map();
let opened = "";

/**
 * Tests with the same options share a tab, as a new one costs more than most tests do.
 * @param {Options} options
 */
async function tabFor(options) {
    const key = JSON.stringify(options);
    const shared = tabs.get(key);
    if (shared) return shared;
    const context = await browser.newContext({ offline: true, colorScheme: "dark", ...options });
    const page = await context.newPage();
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => faults.push(message.text()));
    page.on("dialog", (dialog) => faults.push(dialog.message()));
    page.on("request", (request) => request.url().startsWith(opened) || faults.push(request.url()));
    tabs.set(key, page);
    return page;
}

/**
 * Any script error, dialog or request for another file fails the test.
 * @param {string} name
 * @param {string} file
 * @param {(page: Page) => Promise<void>} use
 * @param {Options} [options]
 */
function onPage(name, file, use, options = {}) {
    test(name, { skip: options.chromiumOnly && isFirefox(executable) }, async () => {
        const page = await tabFor(options);
        opened = pathToFileURL(file).href;
        await page.bringToFront();
        await page.goto(opened);
        await use(page);
        assert.deepEqual(faults.splice(0), []);
    });
}

/** @type {(page: Page, selector: string) => Promise<string[]>} */
const seen = (page, selector) => page.locator(selector).filter({ visible: true }).allTextContents();
/** @type {(page: Page) => Promise<string[]>} */
const rows = async (page) => (await seen(page, ".list a")).map((name) => name.replace(/.*::/, ""));
/** @type {(page: Page, heading: string) => Promise<string[][]>} */
const cells = (page, heading) =>
    page
        .locator(`.panel.selected section:has(> h4:has-text('${heading}')) tbody tr`)
        .evaluateAll((found) => found.map((row) => [...row.children].map((cell) => cell.textContent ?? "")));
/** @type {(page: Page, name: string) => import("playwright-core").Locator} */
const frame = (page, name) => page.locator(".frame > button", { hasText: name }).filter({ visible: true }).first();
/** @type {(page: Page, name: string) => Promise<number>} */
const widthOf = async (page, name) => (await frame(page, name).boundingBox())?.width ?? NaN;

/** @type {(page: Page, ...keys: string[]) => Promise<void>} */
async function press(page, ...keys) {
    for (const key of keys) await page.keyboard.press(key);
}

onPage("the failure comes first, with its cause", "gate.html", async (page) => {
    assert.deepEqual(await seen(page, ".banner .badge"), ["FAIL"]);
    assert.deepEqual(await seen(page, "h3"), ["vault::Swap"]);
    assert.ok((await seen(page, "code")).some((code) => code.startsWith("cu-ci baseline approve")));
    const changes = await seen(page, "section:has(> h4:has-text('What changed')) td");
    assert.deepEqual(changes.slice(0, 4), ["vault::Swap > oracle::Quote", "5,000", "9,000", "+4,000"]);
});

onPage("columns sort by value, with absent figures last", "gate.html", async (page) => {
    const heading = (/** @type {string} */ name) => page.getByRole("button", { name, exact: false }).first();
    await heading("CU").click();
    assert.deepEqual(await rows(page), ["Swap", "Deposit", "Bad/failed", "Close", "New"]);
    await heading("CU").click();
    assert.deepEqual(await rows(page), ["New", "Close", "Bad/failed", "Deposit", "Swap"]);
    for (const direction of ["descending", "ascending"]) {
        await heading("Change").click();
        assert.deepEqual(await seen(page, `th[aria-sort=${direction}]`), ["Change"]);
        assert.equal((await rows(page)).at(-1), "New");
    }
});

onPage("search finds callees, and clears", "gate.html", async (page) => {
    await press(page, "/");
    await page.keyboard.type("QUOTE vault");
    assert.deepEqual(await rows(page), ["Swap"]);
    await page.keyboard.type("x");
    assert.deepEqual([await seen(page, ".list output"), await seen(page, "h3")], [["0 of 5"], []]);
    assert.match((await seen(page, ".empty"))[0], /No match for “QUOTE vaultx”/);
    await press(page, "Escape");
    assert.deepEqual([(await rows(page)).length, await seen(page, ".empty")], [5, []]);
});

onPage("search finds what only a cheaper sample has, and names as they are printed", "suite.html", async (page) => {
    const address = "Apxu8KPHGa9pB95wr3YSXNdsLpCk8czBVnwHZaNYwY14";
    const spellings = ["Apxu..wY14::Rare", "Apxu8K…YwY14", `${address}::Rare`];
    for (const words of ["a small swap", ...spellings, "[fallback]", "SPL Token::Transfer"]) {
        await page.getByRole("searchbox").fill(words);
        assert.deepEqual(await rows(page), ["Swap"], words);
    }
});

onPage("a scenario lists its tests, and the stretches between its calls", "suite.html", async (page) => {
    assert.deepEqual((await cells(page, "Tests")).map(([name, , ...figures]) => [name, ...figures.slice(0, 3)]), [
        ["a large swap", "30,000", "36,000", "+6,000"],
        ["a small swap", "9,500", "9,500", "+0"],
        ["an old swap", "700", "n/a", "removed"],
    ]);
    assert.deepEqual(await cells(page, "Call tree"), [
        ["vault::Swap", "33,000", "36,000"],
        ["own, before the next call", "11,000", ""],
        ["SPL Token::Transfer", "3,000", "3,000"],
        ["own, after the calls", "22,000", ""],
    ]);
});

onPage("the split at each CPI adds up to the change", "suite.html", async (page) => {
    const split = await cells(page, "split at each CPI");
    assert.deepEqual(split[0], ["after SPL Token::Transfer", "18,334", "22,000", "+3,666"]);
    assert.deepEqual(split.at(-1), ["vault::Swap > SPL Token::Transfer", "2,500", "3,000", "+500"]);
    assert.equal(split.reduce((sum, row) => sum + Number(row[3].replace(",", "")), 0), 6000);
});

onPage("a scope in a loop is one row, with a total", "loop.html", async (page) => {
    const scopes = await cells(page, "Scopes");
    // The turns bracket 2,000, 2,000 and 5,000. Each loses 101 for its reading, and the last 402 for the scope in it.
    assert.deepEqual(scopes.map(([name, ...figures]) => [name.split(" ")[0], ...figures.slice(0, 3)]), [
        ["turn", "3", "1,899 to 4,497", "8,295"],
        ["rare", "1", "899", "899"],
    ]);
});

onPage("profiles of one file at two addresses have their own titles and links", "twins.html", async (page) => {
    const links = page.locator(".panel.selected section:has(> h4:has-text('Profiles')) a");
    const names = await links.allTextContents();
    assert.equal(new Set(names).size, 3);
    assert.deepEqual(names.filter((name) => name.includes("Apxu")), ["vault at Apxu..wY14", "vault at Apxu..wY14 #2"]);
    await links.first().click();
    await page.waitForURL(/#profile=vault-at-Apxu\.\.wY14-in-vault::Swap$/);
    await page.locator(".selected h3", { hasText: /^vault at Apxu..wY14 in vault::Swap$/ }).waitFor();
});

onPage("a change of behaviour has a table, and marks its scenario", "replay.html", async (page) => {
    const [what, before, now] = await seen(page, ".behavior tr:has-text('Till.fees') td");
    assert.match(what, /^Till.fees of till at bytes 16 to 23, \w{32,44}$/);
    assert.deepEqual([before, now, await seen(page, ".behavior .badge")], ["0", "1", ["FAIL"]]);
    assert.match((await seen(page, ".behavior p"))[0], /sells a little.*sells a lot/);
    assert.deepEqual(await seen(page, ".list td:has-text('behaves differently') a"), ["till::Sell"]);
});

onPage("search finds a figure, commas or not, and the commit that changed a cost", "labels.html", async (page) => {
    const found = { 955396: "Swap", "955,396": "Swap", "0123abc": "Close", ["0123abcd".repeat(5)]: "Close" };
    for (const [words, name] of Object.entries(found)) {
        await page.getByRole("searchbox").fill(words);
        assert.deepEqual(await rows(page), [name], words);
    }
});

onPage("search finds a line, and no other that begins with its digits", "binary.html", async (page) => {
    for (const [words, count] of Object.entries({ "lib.rs:9": "1", "other.rs:1": "0 of 1", "other.rs:12": "1" })) {
        await page.getByRole("searchbox").first().fill(words);
        assert.equal((await seen(page, ".list output"))[0], count, words);
    }
});

onPage("the address follows the panel through a search", "gate.html", async (page) => {
    const hash = () => page.evaluate(() => location.hash);
    await page.getByRole("link", { name: "vault::Close" }).click();
    await page.getByRole("searchbox").fill("deposit");
    assert.deepEqual([await seen(page, "h3"), await hash()], [["vault::Deposit"], "#scenario=vault::Deposit"]);
    await page.getByRole("searchbox").fill("depositx");
    assert.equal(await hash(), "");
    await press(page, "Escape");
    assert.deepEqual([await seen(page, "h3"), await hash()], [["vault::Deposit"], "#scenario=vault::Deposit"]);
});

onPage("a link to a scenario that is not there says so, and an escaped one works", "gate.html", async (page) => {
    await page.evaluate(() => (location.hash = "scenario=vault::%3Cb%3EGone%"));
    await page.reload();
    assert.match((await seen(page, "[role=alert]"))[0], /no scenario “vault::<b>Gone%”/);
    await page.evaluate(() => (location.hash = "scenario=vault%3A%3AClose"));
    await page.locator(".selected h3", { hasText: "vault::Close" }).waitFor();
    assert.deepEqual(await seen(page, "[role=alert]"), []);
});

onPage("Esc in the table clears the search, and keeps the row in view", "many.html", async (page) => {
    await page.getByRole("searchbox").fill("step123");
    await press(page, "ArrowDown", "Escape");
    assert.deepEqual(await seen(page, ".list output"), ["1,000"]);
    assert.match((await seen(page, ":focus"))[0], /::Step123$/);
    const [row, table] = await Promise.all([":focus", ".list .scroll"].map((part) => page.locator(part).boundingBox()));
    assert.ok(row && table && row.y >= table.y && row.y + row.height <= table.y + table.height);
});

onPage("Ctrl+click on a name or on its row opens a tab", "gate.html", async (page) => {
    for (const part of ["a", ".badge"]) {
        const opening = page.context().waitForEvent("page");
        await page.locator(`.list tr:has-text('vault::Close') ${part}`).click({ modifiers: ["ControlOrMeta"] });
        const tab = await opening;
        await tab.locator(".selected h3", { hasText: "vault::Close" }).waitFor();
        await tab.close();
        assert.deepEqual(await seen(page, "h3"), ["vault::Swap"]);
    }
});

onPage("long labels of the history are whole and apart", "labels.html", async (page) => {
    const labels = page.locator(".selected .chart figcaption > *");
    const names = ["WWW-release-candidate-", "MMM-feature-branch-"].map((part) => part.repeat(4));
    assert.deepEqual(await labels.allTextContents(), names);
    const [first, last] = await Promise.all((await labels.all()).map((label) => label.boundingBox()));
    assert.ok(first && last && first.x + first.width < last.x);
});

onPage("a scope names its program, and a budget shows without a sample", "scopes.html", async (page) => {
    assert.ok((await cells(page, "Scopes")).every(([name]) => /^\w+ in \S+/.test(name)));
    assert.ok((await seen(page, ".list tr:has-text('never sent') td")).includes("4,321"));
});

onPage("a size failure is named at the top, and rent has its rate", "size.html", async (page) => {
    assert.match((await seen(page, "main > .note"))[0], /^FAIL demo.*bytes/);
    assert.match((await seen(page, ".banner p"))[0], /the program demo failed/);
    assert.ok((await seen(page, "dt")).includes("Rent at 5 lamports a byte"));
    assert.doesNotMatch((await seen(page, "main"))[0], /0\.0000 SOL/);
});

onPage("a click zooms, and the next zooms out", "gate.html", async (page) => {
    const whole = await widthOf(page, "vault::Swap");
    assert.ok(Math.abs((await widthOf(page, "Quote")) / whole - 9 / 30) < 0.002);
    await frame(page, "Quote").click();
    assert.equal(await widthOf(page, "Quote"), whole);
    assert.deepEqual(await seen(page, ".frame b"), ["vault::Swap", "oracle::Quote"]);
    await frame(page, "Quote").click();
    assert.equal((await seen(page, ".frame b")).length, 3);
});

onPage("keys alone reach a row, its panel and a frame", "gate.html", async (page) => {
    await press(page, "/", "ArrowDown", "End");
    assert.notDeepEqual(await seen(page, "h3"), ["vault::Swap"]);
    await press(page, "Home", "Enter", "Tab", "ArrowDown", "ArrowRight", "Enter");
    assert.deepEqual(await seen(page, ".frame b"), ["vault::Swap", "ledger::Post"]);
    assert.match((await seen(page, "figcaption output"))[0], /1,000 CU.*-2,000/);
    await press(page, "Escape");
    assert.equal((await seen(page, ".frame b")).length, 3);
});

onPage("a scenario has an address, a histogram and a trend", "gate.html", async (page) => {
    await page.getByRole("link", { name: "vault::Deposit" }).click();
    assert.match(page.url(), /#scenario=vault::Deposit$/);
    await page.reload();
    assert.deepEqual(await seen(page, "h3"), ["vault::Deposit"]);
    const titles = await page.locator(".panel.selected .chart title").allTextContents();
    assert.deepEqual(titles.slice(0, 2), ["2 samples at 9,700 CU", "1 sample at 11,200 CU"]);
    assert.deepEqual(titles.slice(-2), ["e5c1f30: 11,200 CU (+300)", "f00: 11,200 CU (+0)"]);
});

onPage("history is in words too", "gate.html", async (page) => {
    assert.deepEqual((await cells(page, "History"))[0], ["c3d95a1", "28,000", "34,000", "+6,000 +21.4%"]);
    await page.getByRole("link", { name: "vault::Deposit" }).click();
    assert.match((await seen(page, ".panel"))[0], /crept by \+1,200 CU \(\+12.0%\) in 4 changes/);
});

onPage("a long history says what it leaves out, and one unit stays small", "long.html", async (page) => {
    assert.match((await seen(page, "h4:has-text('History')"))[0], /251 runs; the chart has only the newest 200/);
    const line = await page
        .locator(".chart .line")
        .evaluate((/** @type {SVGPathElement} */ path) => path.getBBox().height);
    assert.ok(line < 1, `${line}`);
});

onPage("text from logs and the config stays text", "gate.html", async (page) => {
    for (const name of ["vault::Bad", "vault::Deposit"]) {
        await page.getByRole("link", { name }).click();
        assert.ok((await seen(page, ".panel"))[0].includes(process.env.CU_MARKUP ?? "unset"));
    }
    assert.equal(await page.locator("img").count(), 0);
});

onPage("it follows a dark system, the button overrides that, and the choice is kept", "gate.html", async (page) => {
    const brightness = () =>
        page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)?.[0]));
    assert.ok((await brightness()) < 64);
    await page.locator("#theme").click();
    assert.ok((await brightness()) > 192);
    await page.reload();
    assert.ok((await brightness()) > 192);
    await page.locator("#theme").click();
    await page.reload();
    assert.ok((await brightness()) < 64);
});

onPage(
    "without scripts every panel shows, and no dead control",
    "many.html",
    async (page) => {
        assert.equal((await seen(page, "h3")).length, 1000);
        assert.deepEqual(await seen(page, "input, #theme"), []);
    },
    { javaScriptEnabled: false, chromiumOnly: true },
);

for (const file of ["gate", "suite", "scopes", "size", "binary", "loop", "labels", "replay"].map((n) => `${n}.html`))
    onPage(
        `nothing in ${file} scrolls sideways or is cut on a phone`,
        file,
        async (page) => {
            for (const link of await page.locator(".list a").all()) {
                await link.click();
                const spilling = await page.evaluate(() =>
                    [...document.querySelectorAll("html, .scroll, td, th, dd")]
                        .filter((element) => element.scrollWidth > element.clientWidth + 1)
                        .map((element) => element.outerHTML.slice(0, 200)),
                );
                assert.deepEqual(spilling, []);
            }
        },
        { viewport: { width: 390, height: 800 } },
    );

onPage("of 1,000 scenarios the last can be reached, sorted to the top and found", "many.html", async (page) => {
    await press(page, "/", "ArrowDown", "End");
    assert.match((await seen(page, "h3"))[0], /::Step0$/);
    const heading = await page.locator(".selected h3").boundingBox();
    assert.ok(heading && heading.y < (page.viewportSize()?.height ?? 0));
    await page.reload();
    assert.match((await seen(page, ".selected .frame b"))[0], /::Step0$/);
    await page.locator(".list th", { hasText: "Scenario" }).click();
    assert.match((await page.locator(".list a").first().textContent()) ?? "", /::Step0$/);
    await page.getByRole("searchbox").fill("step29");
    assert.deepEqual(await seen(page, ".list output"), ["11 of 1,000"]);
});

onPage("scrolling the table brings in all of its rows", "many.html", async (page) => {
    await page.waitForFunction(() => {
        document.querySelector(".list .scroll")?.scrollBy(0, 1e6);
        return document.querySelectorAll(".list tbody tr").length === 1000;
    });
});

onPage(
    "printing gives every panel",
    "many.html",
    async (page) => {
        await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
        await page.emulateMedia({ media: "print" });
        assert.equal((await seen(page, "h3")).length, 1000);
    },
    { chromiumOnly: true },
);

onPage("a program has a size map, and a profile its functions and source", "binary.html", async (page) => {
    assert.ok(Math.abs((await widthOf(page, "vault::run<T>")) / (await widthOf(page, ".text")) - 5 / 8) < 0.002);
    assert.match((await seen(page, "h3"))[0], /vault::Swap.*a large swap/);
    assert.deepEqual(await seen(page, ".selected th:has-text('Own')"), ["Own", "Own and inlined"]);
    assert.deepEqual(await cells(page, "as written"), [["parse", "5,000", "5,000"]]);
    assert.deepEqual(await cells(page, "as compiled"), [
        ["hash", "2", "15,000", "15,000"],
        ["entrypoint", "1", "20,000", "5,000"],
    ]);
    const listing = await cells(page, "Source");
    assert.deepEqual(
        listing.map(([units, line]) => `${line} ${units}`.trim()),
        ["1", "2 5,000", "3", "4", "⋮", "7", "8", "9 15,000", "10", "3 1", "12 1"],
    );
    assert.equal(listing[7][2], `    hash(${process.env.CU_MARKUP});`);
    assert.equal(listing[9][2], "as it was profiled");
});
