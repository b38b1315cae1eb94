/* Runs the stages over a fuzzer's input, through to every renderer. */
#ifndef CU_FUZZ_PIPELINE_H
#define CU_FUZZ_PIPELINE_H

#include "base/utf8.h"
#include "cu-ci/session.h"
#include "data/json_reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Returns a path that holds the bytes until the next call. */
static inline const char *as_file(const uint8_t *data, size_t size) {
    static FILE *file;
    static char path[32];
    if (!file && (file = tmpfile()))
        snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    if (!file || ftruncate(fileno(file), 0) != 0 ||
        pwrite(fileno(file), data, size, 0) != (ssize_t)size)
        abort();
    return path;
}

static inline void render_all(CuContext *context, CuArena *arena, const CuReport *report,
                              bool must_be_utf8) {
    for (size_t i = 0; cu_format_names[i]; i++) {
        CuBuffer out = {0};
        CuRenderer *renderer = cu_find_renderer(context, cu_text(cu_format_names[i]));
        renderer(&(CuPage){.report = report, .arena = arena, .out = &out});
        CuText text = cu_buffer_text(&out);
        CuJsonReader json = cu_json_reader(text, arena);
        if ((must_be_utf8 && renderer != cu_render_pprof &&
             cu_utf8_valid_length(text) != text.length) ||
            (renderer == cu_render_json && !(cu_json_skip(&json, &text) && cu_json_end(&json))))
            abort();
        cu_buffer_free(&out);
    }
}

/* `arguments` are those of cu-ci, ending in NULL. */
static inline void run_pipeline(CuFeeder *feed, const char **arguments, bool must_be_utf8) {
    static const CuCommand command = {.name = "fuzz", .groups = {CU_JUDGING_GROUPS}};
    CuContext context = {0};
    CuArena arena = {0};
    CuInvocation invocation = {.context = &context, .arena = &arena};
    CuReport report;
    int count = 0;
    while (arguments[count])
        count++;
    if (!cu_parse_command_line(&command, count, (char **)arguments, &invocation,
                               &(CuCommonSettings){0}))
        abort();
    if (cu_make_report(&invocation, feed, cu_baseline_create, &report))
        render_all(&context, &arena, &report, must_be_utf8);
    else if (!context.exit || !context.message[0])
        abort();
    cu_arena_free(&arena);
}

#endif
