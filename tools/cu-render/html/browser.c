#include "html.h"

#include "report/names.h"

#include <inttypes.h>

/*
 * Later panels stand in <noscript>, which a browser that runs scripts keeps as text. The script
 * parses one when it is first shown, so that a page of thousands opens quickly.
 */
enum { PARSED_PANELS = 200 };

static void add_once(CuKeywords *keywords, CuText name) {
    if (!name.length || cu_map_get(&keywords->seen, name))
        return;
    cu_map_put(&keywords->seen, name, keywords);
    cu_put(&keywords->text, name);
    cu_putc(&keywords->text, ' ');
}

void cu_add_keyword(CuKeywords *keywords, CuText name) {
    if (!name.length || cu_map_get(&keywords->seen, name))
        return;
    add_once(keywords, name);
    add_once(keywords, cu_display_name(keywords->arena, name));
}

void cu_add_figure_keyword(CuKeywords *keywords, CuCount figure) {
    if (figure.known)
        add_once(keywords, cu_format(keywords->arena, "%" PRIu64, figure.value));
}

void cu_add_line_keyword(CuKeywords *keywords, CuText file, uint64_t line) {
    if (file.length)
        add_once(keywords, cu_format(keywords->arena, "%.*s:%" PRIu64, CU_SHOW(file), line));
}

/* Percent-encoded, so that a browser's address bar and a chat window both leave it as it is. */
CuText cu_panel_id(CuArena *arena, const char *kind, CuText key) {
    CuBuffer id = {0};
    cu_printf(&id, "%s=", kind);
    for (size_t i = 0; i < key.length; i++) {
        char c = key.data[i];
        if (cu_is_alnum(c) || (c && strchr(":/._-", c)))
            cu_putc(&id, c);
        else
            cu_printf(&id, "%%%02X", (unsigned char)c);
    }
    CuText copy = cu_copy(arena, cu_buffer_text(&id));
    cu_buffer_free(&id);
    return copy;
}

size_t cu_count_use(CuArena *arena, CuMap *uses, CuText name) {
    size_t *count = cu_map_get(uses, name);
    if (!count) {
        count = CU_NEW(arena, size_t);
        cu_map_put(uses, name, count);
    }
    return ++*count;
}

/* Entries that share a name, such as two builds of a program, are numbered from the second on. */
static CuTexts list_ids(CuArena *arena, const CuBrowser *browser) {
    CuTexts ids = {0};
    CuMap uses = {0};
    CU_EACH (const CuBrowserEntry, entry, browser->entries) {
        CuText id = cu_panel_id(arena, browser->kind, cu_or(entry->key, entry->name));
        size_t number = cu_count_use(arena, &uses, id);
        *CU_APPEND(arena, ids) = number > 1 ? cu_format(arena, "%s~%zu", id.data, number) : id;
    }
    cu_map_free(&uses);
    return ids;
}

static void put_row(CuDocument *document, const CuBrowser *browser, size_t index, CuText id) {
    const CuBrowserEntry *entry = &browser->entries.items[index];
    CuKeywords keywords = {.arena = document->arena};
    cu_add_keyword(&keywords, entry->name);
    browser->list_keywords(&keywords, entry->subject);
    CuGrid row = {.arena = document->arena};
    cu_grid_cell(&row, cu_display_name(document->arena, entry->name));
    *cu_detail_last_cell(&row) = (CuCellDetail){
        .link = id, .keywords = cu_buffer_text(&keywords.text), .remark = entry->remark};
    browser->fill_row(&row, entry->subject);
    cu_html_row(document, &browser->headings, &row);
    cu_map_free(&keywords.seen);
    cu_buffer_free(&keywords.text);
}

static void put_panel(CuDocument *document, const CuBrowser *browser, size_t index, CuText id) {
    const CuBrowserEntry *entry = &browser->entries.items[index];
    CuBuffer *out = document->out;
    bool deferred = index >= PARSED_PANELS;
    cu_printf(out, "<article class=\"panel card\" id=\"%s\" tabindex=\"-1\">%s", id.data,
              deferred ? "<noscript>" : "");
    cu_html_header(document, entry->name, (CuCellDetail){.status = entry->status});
    browser->draw_panel(document, entry->subject);
    cu_printf(out, "%s</article>\n", deferred ? "</noscript>" : "");
}

/* Only one row or panel is in memory at a time. */
static void release(const CuPage *page, CuArena *scratch) {
    cu_arena_reset(scratch);
    if (page->drain)
        page->drain(page);
}

void cu_html_browser(const CuPage *page, const CuBrowser *browser) {
    CuTexts ids = list_ids(page->arena, browser);
    CuArena scratch = {0};
    CuDocument document = {.writer = &cu_html_writer, .arena = &scratch, .out = page->out};
    cu_puts(page->out, "<section class=\"browser\"><div class=\"list card\"><header>");
    cu_title(&document, cu_text(browser->title));
    cu_printf(page->out,
              "<output class=\"quiet\"></output><input class=\"scripted\" type=\"search\" "
              "placeholder=\"Search ( / )\" aria-label=\"Search %s\"></header>\n",
              browser->title);
    cu_html_open_table(&document, &browser->headings);
    for (size_t i = 0; i < ids.count; i++) {
        put_row(&document, browser, i, ids.items[i]);
        release(page, &scratch);
    }
    cu_html_close_table(&document);
    cu_puts(page->out, "<p class=\"empty quiet\" role=\"status\" hidden></p></div>\n");
    for (size_t i = 0; i < ids.count; i++) {
        put_panel(&document, browser, i, ids.items[i]);
        release(page, &scratch);
    }
    cu_puts(page->out, "</section>\n");
    cu_arena_free(&scratch);
}
