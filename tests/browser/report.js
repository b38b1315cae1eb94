// Uses the HTML report as a reader would. tests/cli/test_pictures.py writes the pages and runs this.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const browser = await chromium.launch({ executablePath: process.env.CU_BROWSER });
after(() => browser.close());

/**
 * Any script error, dialog or request for another file fails the test.
 * @param {string} name
 * @param {string} file
 * @param {(page: Page) => Promise<void>} use
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
function onPage(name, file, use, options) {
    test(name, async () => {
        const page = await browser.newPage({ offline: true, ...options });
        const address = pathToFileURL(file).href;
        /** @type {string[]} */
        const faults = [];
        page.on("pageerror", (error) => faults.push(error.message));
        page.on("console", (message) => faults.push(message.text()));
        page.on("dialog", (dialog) => faults.push(dialog.message()));
        page.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
        await page.goto(address);
        await use(page);
        await page.close();
        assert.deepEqual(faults, []);
    });
}

/** @type {(page: Page, selector: string) => Promise<string[]>} */
const seen = (page, selector) => page.locator(selector).filter({ visible: true }).allTextContents();
/** @type {(page: Page) => Promise<string[]>} */
const rows = async (page) => (await seen(page, ".list a")).map((name) => name.replace(/.*::/, ""));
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
    assert.ok((await seen(page, "code")).includes("cu-ci baseline approve vault::Swap test.log"));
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
    await press(page, "Escape");
    assert.equal((await rows(page)).length, 5);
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
    await page.reload();
    assert.deepEqual(await seen(page, "h3"), ["vault::Deposit"]);
    const titles = await page.locator(".panel.selected .chart title").allTextContents();
    assert.deepEqual(titles.slice(0, 2), ["2 samples at 9,700 CU", "1 sample at 11,200 CU"]);
    assert.deepEqual(titles.slice(-2), ["e5c1f30: 11,200 CU (+300)", "f00: 11,200 CU (+0)"]);
});

onPage("text from logs and the config stays text", "gate.html", async (page) => {
    for (const name of ["vault::Bad", "vault::Deposit"]) {
        await page.getByRole("link", { name }).click();
        assert.ok((await seen(page, ".panel"))[0].includes(process.env.CU_MARKUP ?? "unset"));
    }
    assert.equal(await page.locator("img").count(), 0);
});

onPage(
    "it follows a dark system, and the button overrides that",
    "gate.html",
    async (page) => {
        const brightness = () =>
            page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)?.[0]));
        assert.ok((await brightness()) < 64);
        await page.locator("#theme").click();
        assert.ok((await brightness()) > 192);
    },
    { colorScheme: "dark" },
);

onPage(
    "without scripts every panel shows, and no dead control",
    "gate.html",
    async (page) => {
        assert.equal((await seen(page, "h3")).length, 5);
        assert.deepEqual(await seen(page, "input, #theme"), []);
    },
    { javaScriptEnabled: false },
);

onPage(
    "it fits a phone",
    "gate.html",
    async (page) => assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390),
    { viewport: { width: 390, height: 800 } },
);

onPage("300 scenarios leave the panel in sight", "many.html", async (page) => {
    await press(page, "/", "ArrowDown", "End");
    assert.match((await seen(page, "h3"))[0], /::Step0$/);
    const heading = await page.locator("h3").filter({ visible: true }).boundingBox();
    assert.ok(heading && heading.y < (page.viewportSize()?.height ?? 0));
    await page.getByRole("searchbox").fill("step29");
    assert.deepEqual(await seen(page, ".list output"), ["11 of 300"]);
});

onPage("a program has a size map, and a trace a function table", "binary.html", async (page) => {
    assert.ok(Math.abs((await widthOf(page, "vault::run<T>")) / (await widthOf(page, ".text")) - 5 / 8) < 0.002);
    const cells = await seen(page, "section:has(> h4:has-text('Dearest functions')) td");
    assert.deepEqual(cells, ["hash", "2", "15,000", "15,000", "entrypoint", "1", "20,000", "5,000"]);
});
