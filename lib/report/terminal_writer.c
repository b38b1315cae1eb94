/* Lines within CU_PAGE_COLUMNS, as far as wrapping words and eliding names can make them. */
#include "base/escape.h"
#include "base/number.h"
#include "writer.h"

enum { INDENT = 2, GAP = 2, NARROWEST_TEXT = 12, NARROWEST_PROGRAM = 7, WIDEST_KEPT_NAME = 44 };

/* Wrapped text is hard to read in fewer columns than this. */
enum { NARROWEST_WRAP = 40 };

static size_t indent_of(const CuDocument *document) {
    return INDENT * document->folds + (document->in_section ? INDENT : 0);
}

static bool is_prose(CuBlock block) {
    return block == CU_BLOCK_PARAGRAPH || block == CU_BLOCK_ITEM || block == CU_BLOCK_FINDING ||
           block == CU_BLOCK_COMMAND;
}

/* Lines of prose stand together, and anything stands directly under its heading. */
static void start_block(CuDocument *document, CuBlock block) {
    bool opens = block == CU_BLOCK_HEADING || block == CU_BLOCK_FOLD;
    bool under_heading = document->last == CU_BLOCK_HEADING || document->last == CU_BLOCK_FOLD;
    bool more_prose = is_prose(block) && is_prose(document->last);
    if (opens || !(under_heading || more_prose))
        cu_leave_blank_line(document);
}

/* Moves whole lines into the document. */
static void finish_block(CuDocument *document, CuBuffer *lines) {
    cu_put_without_commands(document->out, cu_buffer_text(lines));
    cu_buffer_free(lines);
}

static void put_in_colour(const CuDocument *document, CuBuffer *lines, CuText text,
                          CuColour colour) {
    static const int codes[] = {[CU_RED] = 31,     [CU_GREEN] = 32, [CU_YELLOW] = 33,
                                [CU_MAGENTA] = 35, [CU_DIM] = 2,    [CU_BOLD] = 1};
    bool coloured = document->colour && colour != CU_PLAIN;
    if (coloured)
        cu_printf(lines, "\x1b[%dm", codes[colour]);
    cu_put_terminal(lines, text);
    if (coloured)
        cu_puts(lines, "\x1b[0m");
}

/* The line so far ends at `column`. Further lines are indented past the text's own start. */
static void put_lines(const CuDocument *document, CuBuffer *lines, size_t column, CuText text,
                      CuColour colour) {
    for (; cu_take(&text, " "); column++)
        cu_putc(lines, ' ');
    size_t start = cu_min(column, CU_PAGE_COLUMNS - NARROWEST_WRAP);
    CuTexts wrapped = cu_wrap(document->arena, text, cu_subtract(CU_PAGE_COLUMNS, column),
                              CU_PAGE_COLUMNS - start - INDENT);
    CU_EACH (const CuText, line, wrapped) {
        cu_put_repeated(lines, ' ', line == wrapped.items ? 0 : start + INDENT);
        put_in_colour(document, lines, cu_trim(*line), colour);
        cu_putc(lines, '\n');
    }
}

static void write_text(CuDocument *document, CuBlock block, CuText text) {
    if (block == CU_BLOCK_END_OF_FOLD)
        return;
    CuBuffer lines = {0};
    size_t indent = indent_of(document);
    start_block(document, block);
    if (is_prose(block)) {
        cu_put_wrapped(&lines, indent, text);
    } else {
        cu_put_repeated(&lines, ' ', indent);
        put_lines(document, &lines, indent, text, CU_BOLD);
    }
    finish_block(document, &lines);
}

/* The word is wrapped with the text and only then coloured, since a colour takes no column. */
static void write_finding(CuDocument *document, const CuFinding *finding) {
    CuBuffer wrapped = {0};
    CuBuffer lines = {0};
    size_t indent = indent_of(document);
    start_block(document, CU_BLOCK_FINDING);
    cu_put_wrapped(&wrapped, indent,
                   cu_format(document->arena, "%s %.*s", finding->word, CU_SHOW(finding->text)));
    CuText rest = cu_after(cu_buffer_text(&wrapped), indent);
    cu_put_repeated(&lines, ' ', indent);
    /* A word that had to be escaped or wrapped stays plain. */
    if (cu_take(&rest, finding->word))
        put_in_colour(document, &lines, cu_text(finding->word), finding->colour);
    cu_put(&lines, rest);
    cu_buffer_free(&wrapped);
    if (finding->advice.length)
        cu_put_wrapped(&lines, indent + INDENT, finding->advice);
    finish_block(document, &lines);
}

/* From the `::` of a name to its end. Empty when it has none. */
static CuText instruction_of(CuText name) {
    const char *separator = cu_find(name, CU_TEXT("::"));
    return separator ? cu_span(separator, cu_end(name)) : (CuText){0};
}

/* What must stay whole comes back wider than `columns`. */
static CuText shorten(CuArena *arena, CuText text, CuAlignment alignment, size_t columns) {
    if (cu_display_width(text) <= columns || alignment == CU_PATH || cu_is_path(text))
        return text;
    if (alignment != CU_NAME)
        return cu_elide(arena, text, columns);
    CuText instruction = instruction_of(text);
    size_t room = cu_subtract(columns, cu_display_width(instruction));
    if (!instruction.length || room < NARROWEST_PROGRAM)
        return text;
    CuText program = cu_span(text.data, instruction.data);
    return cu_contains(program, "/")
               ? text
               : cu_join(arena, cu_elide_end(arena, program, room), instruction);
}

static size_t narrowest_for(CuText text, CuAlignment alignment) {
    if (alignment == CU_RIGHT)
        return CU_PAGE_COLUMNS;
    if (cu_is_path(text))
        return cu_min(cu_display_width(text), WIDEST_KEPT_NAME);
    if (alignment != CU_NAME)
        return NARROWEST_TEXT;
    size_t needed = NARROWEST_PROGRAM + cu_display_width(instruction_of(text));
    return cu_min(cu_max(needed, NARROWEST_TEXT), WIDEST_KEPT_NAME);
}

/* Of the first `count` columns. Takes one character at a time from the widest that can spare it. */
static size_t *fit_widths(CuArena *arena, const CuGrid *grid, size_t count, size_t room) {
    size_t *widths = cu_arena_array(arena, grid->columns.count, sizeof *widths);
    size_t *narrowest = cu_arena_array(arena, grid->columns.count, sizeof *narrowest);
    for (size_t i = 0; i < grid->cells.count; i++) {
        CuText text = grid->cells.items[i].text;
        size_t column = i % grid->columns.count;
        widths[column] = cu_max(widths[column], cu_min(cu_display_width(text), room));
        narrowest[column] =
            cu_max(narrowest[column], narrowest_for(text, grid->columns.items[column]));
    }
    for (;;) {
        size_t total = GAP * (count - 1);
        size_t *widest = NULL;
        for (size_t i = 0; i < count; i++) {
            total += widths[i];
            if (widths[i] > narrowest[i] && (!widest || widths[i] > *widest))
                widest = &widths[i];
        }
        if (total <= room || !widest)
            return widths;
        --*widest;
    }
}

typedef struct Layout {
    size_t indent;
    size_t columns; /* how many stand side by side */
    const size_t *widths;
} Layout;

/* Whether the last column is a path that does not fit, and another text can stand for the row. */
static bool must_move_last_column(const CuGrid *grid, const Layout *layout) {
    size_t last = layout->columns - 1;
    if (!last || grid->columns.items[last] != CU_PATH || grid->columns.items[0] == CU_RIGHT)
        return false;
    for (size_t i = 0; i < grid->cells.count; i++) {
        size_t column = i % grid->columns.count;
        if (column <= last && cu_display_width(grid->cells.items[i].text) > layout->widths[column])
            return true;
    }
    return false;
}

static Layout lay_out(const CuDocument *document, const CuGrid *grid) {
    Layout layout = {.indent = indent_of(document), .columns = grid->columns.count};
    for (;; layout.columns--) {
        layout.widths =
            fit_widths(document->arena, grid, layout.columns, CU_PAGE_COLUMNS - layout.indent);
        if (!must_move_last_column(grid, &layout))
            return layout;
    }
}

/* A text that is wider than its column takes whole lines, and the row goes on under them. */
static void put_row(const CuDocument *document, CuBuffer *lines, const CuGrid *grid,
                    const Layout *layout, const CuCell *cells) {
    size_t start = layout->indent; /* of the next cell */
    size_t column = 0;             /* Spaces wait for text, so that no line ends in them. */
    bool wrapped = false;
    for (size_t i = 0; i < layout->columns; start += layout->widths[i++] + GAP) {
        CuAlignment alignment = grid->columns.items[i];
        CuText text = cells[i].text;
        if (!text.length)
            continue;
        if (i + 1 < layout->columns)
            text = shorten(document->arena, text, alignment, layout->widths[i]);
        size_t width = cu_display_width(text);
        size_t padding = alignment == CU_RIGHT ? cu_subtract(layout->widths[i], width) : 0;
        cu_put_repeated(lines, ' ', start + padding - column);
        wrapped = width > layout->widths[i];
        if (wrapped)
            put_lines(document, lines, start, text, cells[i].colour);
        else
            put_in_colour(document, lines, text, cells[i].colour);
        column = wrapped ? 0 : start + padding + width;
    }
    if (!wrapped)
        cu_putc(lines, '\n');
}

/* For a cell that has no room in its row. */
static void put_under_row(const CuDocument *document, CuBuffer *lines, size_t indent,
                          CuText heading, CuText text) {
    cu_put_repeated(lines, ' ', indent);
    put_lines(document, lines, indent,
              cu_format(document->arena, "%.*s: %.*s", CU_SHOW(heading), CU_SHOW(text)), CU_DIM);
}

static void write_table(CuDocument *document, const CuGrid *grid) {
    CuBuffer lines = {0};
    start_block(document, CU_BLOCK_TABLE);
    Layout layout = lay_out(document, grid);
    const CuCell *headings = grid->cells.items;
    put_row(document, &lines, grid, &layout, headings);
    for (size_t row = 1; row <= cu_grid_rows(grid); row++) {
        const CuCell *cells = &grid->cells.items[row * grid->columns.count];
        put_row(document, &lines, grid, &layout, cells);
        for (size_t i = layout.columns; i < grid->columns.count; i++)
            if (cells[i].text.length)
                put_under_row(document, &lines, layout.indent + INDENT, headings[i].text,
                              cells[i].text);
    }
    finish_block(document, &lines);
}

/* Removes one word of the shell's, whose quotes may hold spaces. */
static CuText take_shell_word(CuText *command) {
    size_t length = 0;
    for (bool quoted = false; length < command->length; length++) {
        char c = command->data[length];
        bool escaped = !quoted && length && command->data[length - 1] == '\\';
        if (c == ' ' && !quoted)
            break;
        if (c == '\'' && !escaped)
            quoted = !quoted;
    }
    CuText word = {command->data, length};
    *command = cu_after(*command, cu_min(length + 1, command->length));
    return word;
}

/* A long command goes on after backslashes. */
static void write_command(CuDocument *document, CuText lead, CuText command) {
    CuBuffer lines = {0};
    size_t indent = indent_of(document);
    size_t column = indent + cu_display_width(lead);
    start_block(document, CU_BLOCK_COMMAND);
    cu_put_repeated(&lines, ' ', indent);
    cu_put_terminal(&lines, lead);
    while (command.length) {
        CuText word = take_shell_word(&command);
        /* A flag stays on one line with what follows it. */
        if (cu_starts(word, "--") && !cu_contains(word, "=") && command.length)
            word = cu_span(word.data, cu_end(take_shell_word(&command)));
        if (column + strlen(" ") + word.length + strlen(" \\") > CU_PAGE_COLUMNS) {
            column = indent + INDENT;
            cu_puts(&lines, " \\\n");
            cu_put_repeated(&lines, ' ', column);
        } else {
            cu_putc(&lines, ' ');
            column++;
        }
        cu_put_terminal(&lines, word);
        column += word.length;
    }
    cu_putc(&lines, '\n');
    finish_block(document, &lines);
}

const CuDocumentWriter cu_terminal_writer = {write_text, write_finding, write_table, write_command};
