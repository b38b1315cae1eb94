#include "notes.h"

#include "base/map.h"
#include "base/utf8.h"
#include "io/input.h"

#include <inttypes.h>

enum { MAX_NOTES_BYTES = 4 << 20 };

typedef enum Column { PRIMITIVE, CATEGORY, NOTES, COLUMNS } Column;

typedef struct Reader {
    CuContext *context;
    CuArena *arena;
    const char *file;
    CuText rest;
    uint64_t line;
    char separator;
    CuBuffer cell;
    CuTexts cells;          /* of the current row */
    size_t places[COLUMNS]; /* each column's index among them, or SIZE_MAX */
    size_t width;           /* of the headings; 0 before the first row */
    CuMap seen;
} Reader;

/* Excel's plain "CSV" is in the system's code page, which in the West is this one. */
static CuText from_windows_1252(CuArena *arena, CuText text) {
    static const uint16_t from_0x80[] = {
        0x20ac, 0xfffd, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xfffd, 0x017d, 0xfffd, 0xfffd, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0xfffd, 0x017e, 0x0178};
    CuBuffer out = {0};
    for (size_t i = 0; i < text.length; i++) {
        uint8_t byte = (uint8_t)text.data[i];
        cu_put_character(&out, byte >= 0x80 && byte < 0xa0 ? from_0x80[byte - 0x80] : byte);
    }
    CuText converted = cu_copy(arena, cu_buffer_text(&out));
    cu_buffer_free(&out);
    return converted;
}

/* Excel's `sep=` line names it. Otherwise it is the first one to stand outside quotes. */
static void find_separator(Reader *reader) {
    CuText after = reader->rest;
    CuText first = cu_take_until(&after, '\n');
    if (cu_take(&first, "sep=") && first.length && !cu_trim(cu_after(first, 1)).length) {
        reader->separator = first.data[0];
        reader->rest = after;
        reader->line++;
        return;
    }
    bool quoted = false;
    for (size_t i = 0; i < reader->rest.length; i++) {
        char c = reader->rest.data[i];
        quoted ^= c == '"';
        if (!quoted && (c == ',' || c == ';' || c == '\t')) {
            reader->separator = c;
            return;
        }
    }
}

static char take_byte(Reader *reader) {
    char c = reader->rest.data[0];
    reader->rest = cu_after(reader->rest, 1);
    if (c == '\n')
        reader->line++;
    return c;
}

/* A cell becomes one line of a table, so each run of white space becomes one space. */
static void add_to_cell(CuBuffer *cell, char c) {
    if (!cu_is_space(c))
        cu_putc(cell, c);
    else if (cell->length && cell->data[cell->length - 1] != ' ')
        cu_putc(cell, ' ');
}

static bool read_quoted(Reader *reader) {
    uint64_t line = reader->line;
    while (reader->rest.length) {
        char c = take_byte(reader);
        if (c == '"' && !cu_take(&reader->rest, "\""))
            return true;
        add_to_cell(&reader->cell, c);
    }
    return cu_fail(reader->context, CU_EXIT_USAGE,
                   "%s:%" PRIu64 ": this quote is never closed; inside quotes, write one as \"\"",
                   reader->file, line);
}

static bool read_row(Reader *reader) {
    reader->cells.count = 0;
    for (bool ended = false; !ended;) {
        char c = '\n';
        if (reader->rest.length)
            c = take_byte(reader);
        ended = c == '\n';
        if (ended || c == reader->separator) {
            CuText cell = cu_trim(cu_buffer_text(&reader->cell));
            *CU_APPEND(reader->arena, reader->cells) =
                cell.length ? cu_copy(reader->arena, cell) : (CuText){0};
            reader->cell.length = 0;
        } else if (c != '"' || reader->cell.length) {
            add_to_cell(&reader->cell, c);
        } else if (!read_quoted(reader)) {
            return false;
        }
    }
    while (reader->cells.count && !reader->cells.items[reader->cells.count - 1].length)
        reader->cells.count--;
    return true;
}

static Column column_named(CuText heading) {
    static const struct {
        const char *heading;
        Column column;
    } headings[] = {{"primitive", PRIMITIVE}, {"operation", PRIMITIVE}, {"name", PRIMITIVE},
                    {"category", CATEGORY},   {"notes", NOTES},         {"note", NOTES}};
    for (size_t i = 0; i < CU_LENGTH(headings); i++)
        if (cu_equal_ignoring_case(heading, cu_text(headings[i].heading)))
            return headings[i].column;
    return COLUMNS;
}

/* False when the row names fewer than two columns, and so is no heading. */
static bool read_headings(Reader *reader) {
    size_t places[] = {SIZE_MAX, SIZE_MAX, SIZE_MAX};
    size_t named = 0;
    for (size_t i = 0; i < reader->cells.count; i++) {
        Column column = column_named(reader->cells.items[i]);
        if (column != COLUMNS && places[column] == SIZE_MAX) {
            places[column] = i;
            named++;
        }
    }
    reader->width = named < 2 ? COLUMNS : reader->cells.count;
    if (named >= 2)
        memcpy(reader->places, places, sizeof places);
    return named >= 2;
}

static CuText cell_in(const Reader *reader, Column column) {
    size_t place = reader->places[column];
    return place < reader->cells.count ? reader->cells.items[place] : (CuText){0};
}

static bool add_note(Reader *reader, uint64_t line, CuLabNotes *notes) {
    CuLabNote note = {cell_in(reader, PRIMITIVE), cell_in(reader, CATEGORY), cell_in(reader, NOTES),
                      line};
    if (reader->cells.count > reader->width)
        return cu_fail(reader->context, CU_EXIT_USAGE,
                       "%s:%" PRIu64 ": this row has %zu cells, for %zu columns; put quotes around "
                       "a cell that holds the separator",
                       reader->file, line, reader->cells.count, reader->width);
    if (!note.primitive.length)
        return cu_fail(reader->context, CU_EXIT_USAGE,
                       "%s:%" PRIu64 ": this row names no primitive; the columns are primitive, "
                       "category and notes",
                       reader->file, line);
    const uint64_t *earlier = cu_map_get(&reader->seen, note.primitive);
    if (earlier)
        return cu_fail(reader->context, CU_EXIT_USAGE,
                       "%s:%" PRIu64 ": %.*s already has a row, at line %" PRIu64 "; keep one",
                       reader->file, line, CU_SHOW(note.primitive), *earlier);
    uint64_t *kept = CU_NEW(reader->arena, uint64_t);
    *kept = line;
    cu_map_put(&reader->seen, note.primitive, kept);
    *CU_APPEND(reader->arena, notes->rows) = note;
    return true;
}

static bool read_rows(Reader *reader, CuLabNotes *notes) {
    while (reader->rest.length) {
        uint64_t line = reader->line;
        if (!read_row(reader))
            return false;
        if (!reader->cells.count || (!reader->width && read_headings(reader)))
            continue;
        if (!add_note(reader, line, notes))
            return false;
    }
    return true;
}

bool cu_lab_parse_notes(CuContext *context, CuArena *arena, CuText text, const char *file,
                        CuLabNotes *notes) {
    *notes = (CuLabNotes){.file = file};
    CuText start = cu_trim(text);
    if (cu_find(text, CU_TEXT("\0")) || cu_starts(start, "{") || cu_starts(start, "["))
        return cu_fail(context, CU_EXIT_USAGE,
                       "%s is not CSV; save it as CSV, with the columns primitive, category and "
                       "notes",
                       file);
    if (cu_utf8_valid_length(text) < text.length)
        text = from_windows_1252(arena, text);
    Reader reader = {.context = context,
                     .arena = arena,
                     .file = file,
                     .rest = text,
                     .line = 1,
                     .separator = ',',
                     .places = {PRIMITIVE, CATEGORY, NOTES}};
    find_separator(&reader);
    bool ok = read_rows(&reader, notes);
    cu_buffer_free(&reader.cell);
    cu_map_free(&reader.seen);
    return ok;
}

bool cu_lab_load_notes(CuContext *context, CuArena *arena, const char *path, CuLabNotes *notes) {
    CuText text = {0};
    return cu_read_text_file(context, arena, path, MAX_NOTES_BYTES, &text) &&
           cu_lab_parse_notes(context, arena, text, path, notes);
}

/* A spreadsheet may capitalise a cell as it is typed. */
static CuLabRow *row_named(const CuLabTable *table, CuText name) {
    CuLabRow *alike = NULL;
    CU_EACH (CuLabRow, row, table->primitives) {
        if (cu_equal(row->primitive, name))
            return row;
        if (!alike && cu_equal_ignoring_case(row->primitive, name))
            alike = row;
    }
    return alike;
}

void cu_lab_add_notes(CuContext *context, const CuLabNotes *notes, CuLabTable *table) {
    CU_EACH (const CuLabNote, note, notes->rows) {
        CuLabRow *row = row_named(table, note->primitive);
        if (row) {
            row->category = note->category;
            row->notes = note->notes;
        } else {
            cu_note(context, CU_NOTE, "%s:%" PRIu64 ": the run has no primitive named %.*s",
                    notes->file, note->line, CU_SHOW(note->primitive));
        }
    }
}
