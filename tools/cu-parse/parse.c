#include "parse.h"

#include "base/figures.h"
#include "base/path.h"
#include "cli/program.h"
#include "io/paths.h"
#include "record/config.h"
#include "text_reader.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

enum { SILENCE_MS = 200, PROGRESS_STEP_BYTES = 64 << 20 };

typedef struct Parser {
    CuContext *context;
    const CuParseSettings *settings;
    CuParseHooks hooks;
    CuEvents events;
    CuTextReader *reader;
    CuInput *input;
    CuArena arena;
    bool is_only_file;
    uint64_t shown_bytes;
    CuTexts fruitful; /* the files that held a transaction */
    bool saw_validator;
    bool saw_unread;
    CuText rpc_error; /* the first */
    bool saw_text;
    bool saw_recording;
    CuText failed_recording; /* the problem of the first */
} Parser;

static bool on_lines(void *self, CuToken *tokens, size_t count) {
    Parser *parser = self;
    if (count && parser->events.line == 0 && cu_contains(tokens->text, CU_DEMO_MARK))
        cu_note(parser->context, CU_NOTE,
                "%.*s is made-up demo data; replace it with the logs of your tests",
                CU_SHOW(parser->events.file));
    return cu_read_tokens(parser->reader, tokens, count);
}

static bool on_fragment(void *self, CuText text, bool ends_line) {
    return cu_read_fragment(((Parser *)self)->reader, text, ends_line);
}

static bool on_unterminated(void *self, CuText text) {
    return cu_read_unterminated(((Parser *)self)->reader, text);
}

static bool flush(const Parser *parser) {
    return !parser->hooks.flush || parser->hooks.flush(parser->hooks.self);
}

static bool on_pause(void *self, uint64_t bytes) {
    Parser *parser = self;
    if (bytes - parser->shown_bytes >= PROGRESS_STEP_BYTES) {
        char status[sizeof(CuFigure) + 16];
        parser->shown_bytes = bytes;
        snprintf(status, sizeof status, "read %s MiB", cu_grouped(bytes >> 20).text);
        cu_show_progress(parser->context, status);
    }
    if (cu_input_is_file(parser->input) || cu_input_wait(parser->input, 0))
        return true;
    return flush(parser) &&
           (!parser->settings->follow || cu_input_wait(parser->input, SILENCE_MS) ||
            (cu_read_silence(parser->reader) && flush(parser)));
}

static bool parse_file(Parser *parser, const CuListedFile *file) {
    CuText path = file->path;
    CuEvents *events = &parser->events;
    CuText stand_in = cu_pairs_get(&parser->settings->stand_ins, path);
    if (stand_in.data)
        cu_protect_path(parser->context, path.data);
    if (!(parser->input = cu_input_open_capture(parser->context, cu_or(stand_in, path).data)))
        return false;
    parser->reader = cu_text_reader_new(events);
    parser->shown_bytes = 0;
    CuLineHandler handler = {on_lines, on_fragment, on_unterminated, on_pause, parser};
    size_t jobs = parser->settings->jobs.value;
    bool ok = cu_begin_file(events, path) &&
              cu_read_lines(parser->context, parser->input, jobs, &handler) &&
              cu_read_end(parser->reader) && cu_end_file(events);
    cu_show_progress(parser->context, NULL);
    cu_note(parser->context, CU_VERBOSE, "%s: read %" PRIu64 " lines", path.data, events->line);
    if (events->evidence) {
        cu_input_protect(parser->context, parser->input);
        *CU_APPEND(&parser->arena, parser->fruitful) = path;
    }
    parser->saw_recording |= events->is_recording;
    if (events->is_recording && events->problem.length && !parser->failed_recording.length)
        parser->failed_recording = cu_copy(&parser->arena, cu_buffer_text(&events->problem));
    if (events->problem.length && events->evidence)
        cu_note(parser->context, CU_NOTE, "%s: %.*s", path.data, CU_SHOW(events->problem));
    parser->saw_validator |= parser->reader->saw_validator;
    parser->saw_unread |= events->unread_line > 0;
    if (events->unread_line)
        cu_note(parser->context, CU_NOTE, "%s:%" PRIu64 ": " CU_UNREAD_LINE, path.data,
                events->unread_line);
    CuText rpc_error = cu_buffer_text(&events->rpc_error);
    if (rpc_error.length && !parser->rpc_error.length)
        parser->rpc_error = cu_copy(&parser->arena, rpc_error);
    parser->saw_text |= events->line > 0;
    cu_text_reader_free(parser->reader);
    cu_input_close(parser->input);
    if (!ok || events->evidence || parser->is_only_file)
        return ok;
    cu_note(parser->context, CU_NOTE, "%s holds no transaction%s%.*s", path.data,
            rpc_error.length ? ", but the error: " : "", CU_SHOW(rpc_error));
    return cu_emit_empty_input(events, path, file->named);
}

static const char *likeliest_cause(Parser *parser) {
    if (parser->saw_recording)
        return "the recorded tests sent none; check that they ran, and on a runtime that cu-record "
               "supports";
    if (parser->saw_unread)
        return "no runtime line is whole and ends its line; print each on a line of its own or all "
               "as JSON, and redirect the output, since a copy from a terminal is wrapped";
    if (parser->saw_validator)
        return "it has the runtime's other lines, but program lines are logged only at debug "
               "level; "
               "run with RUST_LOG=solana_runtime::message_processor=debug, or capture `solana "
               "logs`";
    if (parser->rpc_error.length)
        return cu_format(&parser->arena, "it holds an error in place of an RPC result: %s",
                         parser->rpc_error.data)
            .data;
    if (parser->saw_text)
        return "no line has the form `Program ADDRESS invoke [1]`, and no RPC reply in it has "
               "logs; "
               "record the tests with `cu-ci test -- COMMAND`, or check that they ran and that "
               "stderr was captured too (2>&1)";
    return "it is empty; check that the tests ran and that stderr was captured too (2>&1)";
}

static bool explain_nothing_found(Parser *parser, const CuTexts *paths) {
    const char *where = "the input";
    if (paths->count == 1)
        where = cu_is(paths->items[0], "-") ? "standard input" : paths->items[0].data;
    if (parser->failed_recording.length)
        return cu_fail(parser->context, CU_EXIT_UNMEASURED, "no transaction in %s: %s", where,
                       parser->failed_recording.data);
    return cu_fail(parser->context, CU_EXIT_DATA, "no transaction in %s: %s", where,
                   likeliest_cause(parser));
}

static Parser new_parser(CuContext *context, const CuParseSettings *settings, CuStage *sink) {
    return (Parser){
        .context = context,
        .settings = settings,
        .events = {.context = context, .sink = sink, .given_provenance = settings->provenance}};
}

static void free_parser(Parser *parser) {
    cu_events_free(&parser->events);
    cu_arena_free(&parser->arena);
}

/* A file that is reached twice is listed under one of its names, so the real path counts too. */
static bool is_barren_folder(CuArena *arena, CuText path, const CuTexts *fruitful) {
    struct stat facts;
    if (stat(path.data, &facts) != 0 || !S_ISDIR(facts.st_mode))
        return false;
    CuText real = cu_resolve_path(arena, path.data);
    cu_take_suffix(&path, "/");
    cu_take_suffix(&real, "/");
    CU_EACH (const CuText, file, *fruitful)
        if (cu_is_inside(*file, path))
            return false;
    CU_EACH (const CuText, file, *fruitful)
        if (cu_is_inside(cu_resolve_path(arena, file->data), real))
            return false;
    return true;
}

bool cu_end_parsing(const CuParseSettings *settings, const CuTexts *paths, const CuTexts *fruitful,
                    CuStage *sink) {
    CuEvents events = {.sink = sink};
    bool ok = true;
    CU_EACH (const CuText, path, *paths)
        if (ok && is_barren_folder(&events.arena, *path, fruitful))
            ok = cu_emit_empty_input(&events, *path, true);
    CU_EACH (const CuPair, pair, settings->provenance)
        ok = ok && cu_emit_provenance(&events, pair->key, pair->value);
    cu_events_free(&events);
    return ok;
}

bool cu_parse_one_file(CuContext *context, const CuParseSettings *settings,
                       const CuListedFile *file, CuStage *sink, bool *has_transactions) {
    Parser parser = new_parser(context, settings, sink);
    bool ok = parse_file(&parser, file);
    *has_transactions = parser.fruitful.count > 0;
    free_parser(&parser);
    return ok;
}

bool cu_parse_files(CuContext *context, const CuParseSettings *settings, const CuTexts *paths,
                    CuStage *sink, CuParseHooks hooks) {
    if (settings->jobs.known && settings->jobs.value == 0)
        return cu_fail(context, CU_EXIT_USAGE, "--jobs must be 1 or more");
    Parser parser = new_parser(context, settings, sink);
    parser.hooks = hooks;
    CuListedFiles files = {0};
    /* What is stood in for need not be a file. */
    if (paths->count == 1 && cu_pairs_get(&settings->stand_ins, paths->items[0]).data)
        *CU_APPEND(&parser.arena, files) = (CuListedFile){paths->items[0], true};
    bool ok = files.count || cu_list_files(context, &parser.arena, paths, &files);
    parser.is_only_file = files.count == 1;
    CU_EACH (const CuListedFile, file, files)
        ok = ok && (cu_interrupted() || parse_file(&parser, file));
    ok = ok && (parser.fruitful.count || cu_interrupted() || explain_nothing_found(&parser, paths));
    ok = ok && cu_end_parsing(settings, paths, &parser.fruitful, sink);
    free_parser(&parser);
    return ok;
}
