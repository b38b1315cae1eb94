// Uses the HTML report as a reader would. tests/cli/test_page.py writes the pages and runs this.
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
    for (const words of ["a small swap", "Apxu..wY14::Rare", `${address}::Rare`, "[fallback]", "SPL Token::Transfer"]) {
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
    const [stretch] = await cells(page, "split at each CPI");
    assert.deepEqual(stretch, ["after SPL Token::Transfer", "18,000", "22,000", "+4,000"]);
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
    const line = await page.locator(".chart .line").evaluate((path) => path.getBoundingClientRect().height);
    assert.ok(line < 1, `${line}`);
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
    "many.html",
    async (page) => {
        assert.equal((await seen(page, "h3")).length, 1000);
        assert.deepEqual(await seen(page, "input, #theme"), []);
    },
    { javaScriptEnabled: false },
);

for (const file of ["gate.html", "suite.html", "scopes.html", "size.html", "binary.html"])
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

onPage("printing gives every panel", "many.html", async (page) => {
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    await page.emulateMedia({ media: "print" });
    assert.equal((await seen(page, "h3")).length, 1000);
});

onPage("a program has a size map, and a profile its functions and source", "binary.html", async (page) => {
    assert.ok(Math.abs((await widthOf(page, "vault::run<T>")) / (await widthOf(page, ".text")) - 5 / 8) < 0.002);
    assert.match((await seen(page, "h3"))[0], /vault::Swap.*a large swap/);
    assert.deepEqual(await cells(page, "Most expensive functions"), [
        ["hash", "2", "15,000", "15,000"],
        ["entrypoint", "1", "20,000", "5,000"],
    ]);
    const listing = await cells(page, "Source");
    assert.deepEqual(
        listing.map(([units, line]) => `${line} ${units}`.trim()),
        ["1", "2 5,000", "3", "4", "⋮", "7", "8", "9 15,000", "10", "3 1"],
    );
    assert.equal(listing[7][2], `    hash(${process.env.CU_MARKUP});`);
    assert.equal(listing[9][2], "as it was profiled");
});
