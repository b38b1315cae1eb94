#include "render.h"

#include "history.h"
#include "io/input.h"
#include "io/output.h"
#include "model/collector.h"
#include "record/stream.h"
#include "trees.h"
#include "wording.h"

#include <unistd.h>

enum { DRAIN_BYTES = 128 * 1024 };

/* A page on its way to a file or to standard output. */
typedef struct Drawing {
    CuPage page;
    CuContext *context;
    const char *path;
    bool is_data; /* for a program to read, so that no byte may change */
    CuNewFile file;
    CuArena arena;
    CuBuffer out;
} Drawing;

static void write_out(Drawing *drawing) {
    if (!drawing->context->exit && !drawing->path && !drawing->is_data)
        cu_print(drawing->context, STDOUT_FILENO, cu_buffer_text(&drawing->out));
    else if (!drawing->context->exit)
        cu_write(drawing->context, drawing->file.descriptor,
                 drawing->path ? drawing->path : "standard output", cu_buffer_text(&drawing->out));
    drawing->out.length = 0;
}

static void drain(const CuPage *page) {
    if (page->out->length < DRAIN_BYTES)
        return;
    cu_widen_pipe(((Drawing *)page)->file.descriptor);
    write_out((Drawing *)page);
}

static bool begin_drawing(Drawing *drawing, CuContext *context, const CuPage *page,
                          const char *path) {
    *drawing = (Drawing){.page = *page,
                         .context = context,
                         .path = path && strcmp(path, "-") != 0 ? path : NULL,
                         .file.descriptor = STDOUT_FILENO};
    drawing->page.arena = &drawing->arena;
    drawing->page.out = &drawing->out;
    drawing->page.drain = drain;
    drawing->page.colour = !drawing->path && cu_wants_colour(STDOUT_FILENO);
    return !drawing->path ||
           (cu_check_not_an_input(context, path) && cu_new_file(context, &drawing->file, path));
}

static bool end_drawing(Drawing *drawing) {
    write_out(drawing);
    cu_arena_free(&drawing->arena);
    cu_buffer_free(&drawing->out);
    if (drawing->path && drawing->context->exit)
        cu_abandon_file(&drawing->file);
    else if (drawing->path && cu_commit_file(drawing->context, &drawing->file))
        cu_note(drawing->context, CU_NOTE, "wrote %s", drawing->path);
    return !drawing->context->exit;
}

bool cu_draw(CuContext *context, const CuPage *page, CuRenderer *renderer, const char *path) {
    Drawing drawing;
    if (!begin_drawing(&drawing, context, page, path))
        return false;
    drawing.is_data =
        renderer != cu_render_table && renderer != cu_render_tree && renderer != cu_render_markdown;
    renderer(&drawing.page);
    return end_drawing(&drawing);
}

bool cu_check_render_settings(CuInvocation *invocation) {
    const CuRenderSettings *settings = cu_settings(invocation, &cu_render_options);
    return !settings || !settings->format.data ||
           cu_find_renderer(invocation->context, settings->format);
}

bool cu_open_page(CuInvocation *invocation, const CuReport *report, CuPage *page) {
    const CuRenderSettings *settings = cu_settings(invocation, &cu_render_options);
    const CuHistorySettings *history = cu_settings(invocation, &cu_history_options);
    *page = (CuPage){.report = report, .margin_pct = settings ? settings->margin_pct : (CuReal){0}};
    return !history || !history->path.data || cu_interrupted() ||
           cu_append_history(invocation->context, invocation->arena, history->path.data, report,
                             &page->history);
}

bool cu_publish(CuInvocation *invocation, const CuPage *page) {
    const CuRenderSettings *settings = cu_settings(invocation, &cu_render_options);
    const CuReport *report = page->report;
    CuText configured = report->metadata.run ? report->metadata.run->default_format : (CuText){0};
    CuRenderer *renderer = cu_find_renderer(
        invocation->context, cu_or(settings->format, cu_or(configured, CU_TEXT("table"))));
    if (!renderer || !cu_draw(invocation->context, page, renderer, settings->output.data))
        return false;
    /* Whoever reads the job's log must still learn why it failed. */
    if (report->summary.exit && (renderer != cu_render_table || settings->output.data))
        cu_note(invocation->context, CU_NOTE, "%s",
                cu_describe_verdict(invocation->arena, report, true).data);
    return true;
}

bool cu_conclude(CuContext *context, const CuReport *report) {
    context->exit = cu_interrupted() ? CU_EXIT_INTERRUPTED : (CuExit)report->summary.exit;
    return true;
}

/* Draws transactions at once, and leaves all else to the collector. */
typedef struct Renderer {
    CuStage stage;
    const CuRenderSettings *settings;
    CuCollector collector;
    bool drawing_trees;
    Drawing trees;
} Renderer;

static bool draw_transaction(Renderer *renderer, const CuTransaction *transaction) {
    CuContext *context = renderer->stage.context;
    if (!renderer->drawing_trees) {
        CuRenderer *wanted =
            cu_find_renderer(context, cu_or(renderer->settings->format, CU_TEXT("tree")));
        if (wanted != cu_render_tree && wanted != cu_render_table)
            return cu_fail_missing_stage(context, CU_RECORD_TRANSACTION);
        if (!begin_drawing(&renderer->trees, context, &(CuPage){0},
                           renderer->settings->output.data))
            return false;
        renderer->drawing_trees = true;
    }
    cu_arena_reset(&renderer->trees.arena);
    cu_draw_transaction(&renderer->trees.page, transaction);
    write_out(&renderer->trees);
    return !context->exit;
}

static bool push(CuStage *stage, CuRecord *record) {
    Renderer *renderer = (Renderer *)stage;
    return record->type == CU_RECORD_TRANSACTION ? draw_transaction(renderer, record->transaction)
                                                 : cu_forward(stage, record);
}

bool cu_run_render(CuInvocation *invocation) {
    CuContext *context = invocation->context;
    Renderer renderer = {
        .stage = {.push = push, .context = context, .sink = &renderer.collector.stage},
        .settings = cu_settings(invocation, &cu_render_options)};
    const CuReport *report = &renderer.collector.report;
    cu_collector_open(&renderer.collector, context, invocation->arena);
    bool ok = cu_check_render_settings(invocation) &&
              cu_read_record_files(context, &invocation->operands, &renderer.stage, NULL);
    bool has_report = report->metadata.run || report->scenarios.count || report->programs.count ||
                      report->profiles.count;
    if (renderer.drawing_trees && (!end_drawing(&renderer.trees) || !has_report))
        return ok && !context->exit;
    if (ok && !has_report)
        return cu_fail(context, CU_EXIT_DATA,
                       "the input holds no scenario, transaction, program or profile to draw");
    CuPage page;
    return ok && renderer.stage.sink->finish(renderer.stage.sink) &&
           cu_open_page(invocation, report, &page) && cu_publish(invocation, &page) &&
           cu_conclude(context, report);
}
