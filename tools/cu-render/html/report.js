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
 * Orders rows by one column. Those without a figure come last either way.
 * @param {HTMLElement} body
 * @param {number} column
 * @param {1 | -1} direction
 */
function sortRows(body, column, direction) {
    const byName = new Intl.Collator("en", { numeric: true });
    const keyed = all(body, "tr").map((row) => {
        const cell = all(row, "td")[column];
        return { row, value: cell.dataset.value, text: cell.textContent ?? "" };
    });
    keyed.sort((a, b) => {
        if (a.value === "" || b.value === "") return Number(a.value === "") - Number(b.value === "");
        return direction * (a.value ? Number(a.value) - Number(b.value) : byName.compare(a.text, b.text));
    });
    for (const { row } of keyed) body.append(row);
}

/** @param {HTMLElement} table */
function makeSortable(table) {
    const headings = all(table, "th");
    const body = one(table, "tbody");
    headings.forEach((heading, column) => {
        const button = document.createElement("button");
        button.append(...heading.childNodes);
        heading.append(button);
        heading.addEventListener("click", () => {
            const ofFigures = body.querySelector(`td:nth-child(${column + 1})[data-value]`) !== null;
            const order = heading.getAttribute("aria-sort");
            const descending = order ? order === "ascending" : ofFigures;
            for (const other of headings) other.removeAttribute("aria-sort");
            heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
            sortRows(body, column, descending ? -1 : 1);
        });
    });
}

/**
 * A table whose selected row's panel is the only one shown. The table is one tab stop.
 * @param {HTMLElement} browser
 */
function makeBrowser(browser) {
    const body = one(browser, ".list tbody");
    const search = /** @type {HTMLInputElement} */ (one(browser, "input"));
    const rows = all(body, "tr");
    const shownRows = () => all(body, "tr:not([hidden])");
    /** @param {HTMLElement} row */
    const addressOf = (row) => one(row, "a").getAttribute("href") ?? "";
    /** @param {HTMLElement} row */
    const panelOf = (row) => one(document, addressOf(row));
    /** @type {HTMLElement | undefined} */
    let selected;

    /**
     * @param {HTMLElement} row
     * @param {boolean} on
     */
    function mark(row, on) {
        const link = one(row, "a");
        link.tabIndex = on ? 0 : -1;
        link.ariaCurrent = on ? "true" : null;
        panelOf(row).classList.toggle("selected", on);
    }

    /** @param {HTMLElement | undefined} row */
    function select(row) {
        if (selected) mark(selected, false);
        selected = row;
        if (row) mark(row, true);
    }

    /** @param {HTMLElement | undefined} row */
    function visit(row) {
        if (!row) return;
        select(row);
        one(row, "a").focus({ preventScroll: true });
        row.scrollIntoView({ block: "nearest" });
        history.replaceState(null, "", addressOf(row));
    }

    /** @param {number} distance */
    function move(distance) {
        const shown = shownRows();
        const from = selected ? shown.indexOf(selected) : 0;
        visit(shown[Math.max(0, Math.min(shown.length - 1, from + distance))]);
    }

    function filter() {
        const words = search.value.toLowerCase().split(/\s+/);
        for (const row of rows) {
            const text = `${row.dataset.keywords} ${one(row, "a").textContent}`.toLowerCase();
            row.hidden = !words.every((word) => text.includes(word));
        }
        const shown = shownRows();
        const count = shown.length === rows.length ? `${rows.length}` : `${shown.length} of ${rows.length}`;
        one(browser, ".list output").textContent = count;
        if (!selected || selected.hidden) select(shown[0]);
    }

    function clearSearch() {
        search.value = "";
        filter();
    }

    function followAddress() {
        const row = rows.find((candidate) => addressOf(candidate) === location.hash);
        if (row) clearSearch();
        visit(row);
    }

    for (const row of rows) mark(row, false);
    filter();
    followAddress();
    addEventListener("hashchange", followAddress);
    search.addEventListener("input", filter);
    body.addEventListener("click", (event) => {
        event.preventDefault();
        visit(around(event, "tr"));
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
    });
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

function switchTheme() {
    const { style } = document.documentElement;
    const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = dark ? "light" : "dark";
}

all(document, ".list table, .sortable table").forEach(makeSortable);
all(document, ".flames").forEach(makeZoomable);
all(document, ".browser").forEach(makeBrowser);
one(document, "#theme").addEventListener("click", switchTheme);
document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || around(event, "input")) return;
    event.preventDefault();
    (around(event, ".browser") ?? document).querySelector("input")?.focus();
});

export {};
