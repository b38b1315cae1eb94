// Adds sorting, searching, zoom and keys to a page that is already whole.

/**
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
const all = (root, selector) => [...root.querySelectorAll(selector)].filter((node) => node instanceof HTMLElement);

/**
 * @param {ParentNode} root
 * @param {string} selector
 */
function one(root, selector) {
    const found = root.querySelector(selector);
    if (!(found instanceof HTMLElement)) throw new Error(`the page has no ${selector}`);
    return found;
}

/**
 * The nearest element around an event's target that fits.
 * @param {Event} event
 * @param {string} selector
 */
function around(event, selector) {
    const found = event.target instanceof Element ? event.target.closest(selector) : null;
    return found instanceof HTMLElement ? found : undefined;
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, (event: KeyboardEvent) => void>} actions by key
 */
function onKeys(element, actions) {
    element.addEventListener("keydown", (event) => {
        if (!Object.hasOwn(actions, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        actions[event.key](event);
    });
}

/**
 * The figure that a cell starts with, or how bad its status is. NaN for one such as "n/a".
 * @param {Element} cell
 */
function figureIn(cell) {
    const text = cell.textContent ?? "";
    const status = ["PASS", "WARN", "UNKNOWN", "FAIL"].indexOf(text);
    return status >= 0 ? status : parseFloat(text.replace(/[,≥>=~]/g, ""));
}

/**
 * Rows without a figure come last in either direction.
 * @param {HTMLElement[]} rows
 * @param {number} column
 * @param {boolean} ofFigures
 * @param {1 | -1} direction
 */
function sorted(rows, column, ofFigures, direction) {
    const byName = new Intl.Collator("en", { numeric: true });
    const keyed = rows.map((row) => {
        const cell = row.children[column];
        return { row, figure: figureIn(cell), text: cell.textContent ?? "" };
    });
    keyed.sort((a, b) => {
        if (!ofFigures) return direction * byName.compare(a.text, b.text);
        if (isNaN(a.figure) || isNaN(b.figure)) return Number(isNaN(a.figure)) - Number(isNaN(b.figure));
        return direction * (a.figure - b.figure);
    });
    return keyed.map(({ row }) => row);
}

/**
 * @param {HTMLElement} table
 * @param {(rows: HTMLElement[]) => void} show is given all the rows, in their new order
 */
function makeSortable(table, show) {
    const headings = all(table, "th");
    let rows = all(table, "tbody tr");
    headings.forEach((heading, column) => {
        const button = document.createElement("button");
        button.append(...heading.childNodes);
        heading.append(button);
        heading.addEventListener("click", () => {
            const ofFigures = heading.classList.contains("n");
            const order = heading.getAttribute("aria-sort");
            const descending = order ? order === "ascending" : ofFigures;
            for (const other of headings) other.removeAttribute("aria-sort");
            heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
            rows = sorted(rows, column, ofFigures, descending ? -1 : 1);
            show(rows);
        });
    });
}

/** @type {WeakSet<HTMLElement>} */
const preparedPanels = new WeakSet();

/**
 * Parses a panel that the page holds as text, and brings its tables and flame graphs to life.
 * @param {HTMLElement} panel
 */
function prepare(panel) {
    if (preparedPanels.has(panel)) return;
    preparedPanels.add(panel);
    const deferred = panel.querySelector("noscript");
    if (deferred) panel.innerHTML = deferred.textContent ?? "";
    all(panel, ".flames").forEach(makeZoomable);
    // The rows of a tree, which are indented, and of a listing mean something only in their order.
    for (const table of all(panel, "section:not(.source, .code) > .scroll > table:not(:has(td[style]))"))
        makeSortable(table, (rows) => one(table, "tbody").replaceChildren(...rows));
}

/** @type {(text: string) => string} */
const searchable = (text) => text.toLowerCase().replace(/(?<=\d),(?=\d)/g, "");

/**
 * Dots stand for the middle of an address, and the number in `vault.c:8` is whole.
 * @param {string} word
 */
function patternOf(word) {
    const ends = word.split(/\.{2,}|…/).map((end) => end.replace(/[^\w]/g, "\\$&"));
    return new RegExp(ends.join("(?:\\w*|\\.{2,3})") + (/\.\w+:\d+$/.test(word) ? "(?!\\d)" : ""));
}

/**
 * The kind and name of a panel, however a chat window has escaped them.
 * @param {string} address such as `#scenario=vault::Swap`
 * @returns {string[]}
 */
const parseAddress = (address) => [...new URLSearchParams(address.slice(1))][0] ?? [];

const missingPanel = Object.assign(document.createElement("p"), { className: "note warn", role: "alert" });

/** @param {string} address is empty when no panel is shown */
function showAddress(address) {
    missingPanel.remove();
    if (address !== location.hash) history.replaceState(null, "", address || location.href.split("#")[0]);
}

/** Rows join the table this many at a time, as it is scrolled. report.css has the same figure. */
const ROWS_AT_ONCE = 400;

/**
 * A table whose selected row's panel is the only one shown. The table is one tab stop.
 * @param {HTMLElement} browser
 * @returns {(address: string) => boolean} goes to the panel with that address, if it is one of these
 */
function makeBrowser(browser) {
    const body = one(browser, ".list tbody");
    const scroller = one(browser, ".list .scroll");
    const search = /** @type {HTMLInputElement} */ (one(browser, "input"));
    let rows = all(body, "tr");
    let matches = rows;
    /** @param {HTMLElement} row */
    const addressOf = (row) => one(row, "a").getAttribute("href") ?? "";
    /** @param {HTMLElement} row */
    const panelOf = (row) => /** @type {HTMLElement} */ (document.getElementById(addressOf(row).slice(1)));
    /** @param {HTMLElement} row */
    const wordsOf = (row) => [one(row, "td").dataset.keywords, ...[...row.children].map((cell) => cell.textContent)];
    /** @type {HTMLElement | undefined} */
    let selected;
    /** A search that matches nothing hides this row's panel only until it matches again. */
    let lastSelected = rows[0];

    /**
     * @param {HTMLElement} row
     * @param {boolean} on
     */
    function mark(row, on) {
        const link = one(row, "a");
        link.tabIndex = on ? 0 : -1;
        link.ariaCurrent = on ? "true" : null;
        if (on) prepare(panelOf(row));
        panelOf(row).classList.toggle("selected", on);
    }

    /** @param {HTMLElement | undefined} row */
    function select(row) {
        if (selected) mark(selected, false);
        selected = row;
        lastSelected = row ?? lastSelected;
        if (row) mark(row, true);
    }

    /** @param {number} count */
    function showFirst(count) {
        for (const row of matches.slice(body.childElementCount, count)) {
            one(row, "a").tabIndex = row === selected ? 0 : -1;
            body.append(row);
        }
    }

    function revealSelected() {
        if (selected) showFirst(matches.indexOf(selected) + 1);
        selected?.scrollIntoView({ block: "nearest" });
        showAddress(selected ? addressOf(selected) : "");
    }

    /** @param {HTMLElement | undefined} row */
    function visit(row) {
        if (!row) return;
        select(row);
        revealSelected();
        one(row, "a").focus({ preventScroll: true });
    }

    /** @param {number} distance */
    function move(distance) {
        const from = selected ? matches.indexOf(selected) : 0;
        visit(matches[Math.max(0, Math.min(matches.length - 1, from + distance))]);
    }

    function filter() {
        const wanted = searchable(search.value).split(/\s+/).filter(Boolean).map(patternOf);
        matches = rows.filter((row) => {
            const text = wanted.length ? searchable(wordsOf(row).join(" ")) : "";
            return wanted.every((pattern) => pattern.test(text));
        });
        body.replaceChildren();
        scroller.scrollTop = 0;
        showFirst(ROWS_AT_ONCE);
        const [some, every] = [matches.length, rows.length].map((count) => count.toLocaleString("en"));
        one(browser, ".list output").textContent = some === every ? every : `${some} of ${every}`;
        const empty = one(browser, ".empty");
        empty.hidden = matches.length > 0;
        empty.textContent = empty.hidden ? "" : `No match for “${search.value}”. Esc clears the search.`;
        select(matches.includes(lastSelected) ? lastSelected : matches[0]);
    }

    function clearSearch() {
        search.value = "";
        filter();
        revealSelected();
    }

    /** @param {string} address */
    function goTo(address) {
        const wanted = parseAddress(address).join("=");
        const row = rows.find((candidate) => parseAddress(addressOf(candidate)).join("=") === wanted);
        if (!row) return false;
        if (!matches.includes(row)) clearSearch();
        visit(row);
        browser.scrollIntoView({ block: "nearest" });
        return true;
    }

    function prepareToPrint() {
        showFirst(matches.length);
        all(browser, ".panel").forEach(prepare);
    }

    makeSortable(one(browser, ".list table"), (ordered) => {
        rows = ordered;
        filter();
    });
    filter();
    browser.classList.add("ready");
    addEventListener("beforeprint", prepareToPrint);
    search.addEventListener("input", () => {
        filter();
        revealSelected();
    });
    scroller.addEventListener("scroll", () => {
        const isNearEnd = scroller.scrollTop + 3 * scroller.clientHeight > scroller.scrollHeight;
        if (isNearEnd) showFirst(body.childElementCount + ROWS_AT_ONCE);
    });
    body.addEventListener("click", (event) => {
        const row = around(event, "tr");
        if (!event.ctrlKey && !event.metaKey && !event.shiftKey) {
            event.preventDefault();
            visit(row);
        } else if (row && !around(event, "a")) {
            open(addressOf(row));
        }
    });
    onKeys(search, { ArrowDown: () => move(0), Enter: () => move(0), Escape: clearSearch });
    onKeys(body, {
        ArrowDown: () => move(1),
        ArrowUp: () => move(-1),
        PageDown: () => move(10),
        PageUp: () => move(-10),
        Home: () => move(-Infinity),
        End: () => move(Infinity),
        Enter: () => selected && panelOf(selected).focus(),
        Escape: () => {
            clearSearch();
            visit(selected);
        },
    });
    return goTo;
}

/**
 * A flame graph is one tab stop. Zooming marks a frame and its callers, and the style does the rest.
 * @param {HTMLElement} figure
 */
function makeZoomable(figure) {
    const root = one(figure, ".frame");
    const caption = one(figure, "output");
    /** @param {Element} frame */
    const buttonOf = (frame) => one(frame, "button");
    /** @param {Element} frame */
    const callerOf = (frame) => frame.parentElement?.closest(".frame");
    let current = /** @type {Element} */ (root);

    /** @param {Element | null | undefined} frame */
    function zoom(frame) {
        for (const zoomed of all(figure, ".zoomed")) zoomed.classList.remove("zoomed");
        for (let at = frame; at && at !== root; at = callerOf(at)) at.classList.add("zoomed");
    }

    /** @param {Element | null | undefined} frame */
    function visit(frame) {
        if (!frame || !buttonOf(frame).offsetParent) return;
        buttonOf(current).tabIndex = -1;
        current = frame;
        buttonOf(frame).tabIndex = 0;
        buttonOf(frame).focus();
    }

    for (const button of all(figure, "button").slice(1)) button.tabIndex = -1;
    for (const type of ["focusin", "mouseover"])
        figure.addEventListener(type, (event) => {
            const button = around(event, "button");
            if (button) caption.textContent = button.title;
        });
    figure.addEventListener("click", (event) => {
        const frame = around(event, "button")?.parentElement;
        if (!frame) return;
        const isZoomed = frame.classList.contains("zoomed") && !frame.querySelector(".zoomed");
        zoom(isZoomed ? callerOf(frame) : frame);
        visit(frame);
    });
    onKeys(figure, {
        ArrowUp: () => visit(callerOf(current)),
        ArrowDown: () => visit(current.querySelector(".zoomed") ?? current.querySelector(".frame")),
        ArrowLeft: () => visit(current.previousElementSibling),
        ArrowRight: () => visit(current === root ? null : current.nextElementSibling),
        Escape: () => zoom(root),
    });
}

/** The choice is kept only while it differs from the system's. html.c applies it before the first paint. */
function switchTheme() {
    const { style } = document.documentElement;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const theme = (style.colorScheme || system) === "dark" ? "light" : "dark";
    style.colorScheme = theme === system ? "" : theme;
    try {
        localStorage.setItem("cu-tools-theme", style.colorScheme);
    } catch {
        // A sandboxed page has no storage.
    }
}

const browsers = all(document, ".browser").map(makeBrowser);

function followAddress() {
    const [kind, name] = parseAddress(location.hash);
    missingPanel.remove();
    if (!["scenario", "profile", "program"].includes(kind) || browsers.some((goTo) => goTo(location.hash))) return;
    missingPanel.textContent = `This report has no ${kind} “${name}”. It may have been renamed, or not have run.`;
    one(document, "main").prepend(missingPanel);
    scrollTo(0, 0);
}

followAddress();
addEventListener("hashchange", followAddress);
one(document, "#theme").addEventListener("click", switchTheme);
document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || around(event, "input")) return;
    event.preventDefault();
    (around(event, ".browser") ?? document).querySelector("input")?.focus();
});

export {};
