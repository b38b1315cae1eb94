#include "render.h"

#include "history.h"
#include "io/input.h"
#include "io/output.h"
#include "io/protect.h"
#include "limits.h"
#include "model/collector.h"
#include "model/line_coverage.h"
#include "record/stream.h"
#include "summary.h"
#include "trees.h"

#include <stdlib.h>
#include <unistd.h>

enum { DRAIN_BYTES = 128 * 1024 };

/* A page on its way to a file or to standard output. */
typedef struct Drawing {
    CuPage page;
    CuContext *context;
    const char *path;
    CuNewFile file;
    CuArena arena;
    CuBuffer out;
} Drawing;

static void write_out(Drawing *drawing) {
    if (!drawing->context->exit)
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

static bool names_a_file(const char *path) {
    return path && strcmp(path, "-") != 0;
}

static bool begin_drawing(Drawing *drawing, CuContext *context, const CuPage *page,
                          const char *path) {
    *drawing = (Drawing){.page = *page,
                         .context = context,
                         .path = names_a_file(path) ? path : NULL,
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
    renderer(&drawing.page);
    return end_drawing(&drawing);
}

static void protect(CuContext *context, CuArena *arena, CuText path) {
    if (path.length)
        cu_protect_path(context, cu_copy(arena, path).data);
}

/* In a pipe, other processes read these, so only the report can say what must not be replaced. */
static void protect_inputs(CuContext *context, CuArena *arena, const CuReport *report) {
    if (report->metadata.run) {
        protect(context, arena, report->metadata.run->baseline);
        protect(context, arena, report->metadata.run->config);
    }
    if (report->summary.input)
        CU_EACH (const CuText, file, report->summary.input->files)
            protect(context, arena, *file);
    CU_EACH (const CuProgram, program, report->programs)
        protect(context, arena, program->file);
    CU_EACH (const CuCoverage, coverage, report->coverage)
        protect(context, arena, coverage->idl);
}

bool cu_open_page(CuContext *context, CuArena *arena, const CuRenderSettings *settings,
                  const CuReport *report, CuPage *page) {
    *page = (CuPage){.report = report, .margin_pct = settings->margin_pct};
    protect_inputs(context, arena, report);
    return !settings->history.data || cu_interrupted() ||
           cu_append_history(context, arena, settings->history.data, report, &page->history);
}

CuRenderer *cu_choose_renderer(CuContext *context, CuText format, CuText output) {
    CuRenderer *renderer = cu_find_renderer(context, format);
    if (renderer == cu_render_pprof && !names_a_file(output.data) && isatty(STDOUT_FILENO)) {
        cu_set_error(context, CU_EXIT_USAGE,
                     "--format pprof is binary, so it is not written to a terminal; add `--output "
                     "cu.pb.gz`");
        return NULL;
    }
    return renderer;
}

static bool writes_limits(CuRenderer *renderer) {
    return renderer == cu_render_limits || renderer == cu_render_limits_typescript ||
           renderer == cu_render_limits_rust;
}

bool cu_publish(CuContext *context, const CuRenderSettings *settings, const CuPage *page) {
    const CuReport *report = page->report;
    CuText configured = report->metadata.run ? report->metadata.run->default_format : (CuText){0};
    CuText format = cu_or(settings->format, cu_or(configured, CU_TEXT("table")));
    CuRenderer *renderer = cu_choose_renderer(context, format, settings->output);
    /* Limits from part of a suite are too low, and a client would ship them. */
    if (writes_limits(renderer) && report->summary.input && report->summary.input->problem.length)
        return cu_fail(context, CU_EXIT_UNMEASURED, "no limits were written: %.*s",
                       CU_SHOW(report->summary.input->problem));
    if (renderer == cu_render_lcov && !cu_has_line_coverage(&report->profiles))
        return cu_fail(context, CU_EXIT_UNMEASURED,
                       "--format lcov needs profiles with source lines, and this run has none; "
                       "build the program with debug information, and record with --profile");
    if (!renderer || !cu_draw(context, page, renderer, settings->output.data))
        return false;
    if (writes_limits(renderer))
        cu_note_missing_limits(context, report);
    /* Whoever reads the job's log must still learn why it failed. */
    if (report->summary.exit && (renderer != cu_render_table || settings->output.data)) {
        CuArena arena = {0};
        cu_note(context, CU_NOTE, "%s", cu_describe_failure(&arena, report).data);
        cu_arena_free(&arena);
    }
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
    CuArena arena; /* of the report */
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
    if (record->type == CU_RECORD_TRANSACTION)
        return draw_transaction(renderer, record->transaction);
    return cu_forward(stage, record);
}

static bool finish(CuStage *stage) {
    Renderer *renderer = (Renderer *)stage;
    CuContext *context = stage->context;
    const CuReport *report = &renderer->collector.report;
    bool has_report = report->metadata.run || report->scenarios.count || report->programs.count ||
                      report->profiles.count;
    if (renderer->drawing_trees) {
        renderer->drawing_trees = false;
        if (!end_drawing(&renderer->trees) || !has_report)
            return !context->exit;
    }
    if (!has_report)
        return cu_fail(context, CU_EXIT_DATA,
                       "the input holds no scenario, transaction, program or profile to draw");
    CuPage page;
    return stage->sink->finish(stage->sink) &&
           cu_open_page(context, &renderer->arena, renderer->settings, report, &page) &&
           cu_publish(context, renderer->settings, &page) && cu_conclude(context, report);
}

static void destroy(CuStage *stage) {
    Renderer *renderer = (Renderer *)stage;
    /* After an error, this removes the unfinished file. */
    if (renderer->drawing_trees)
        end_drawing(&renderer->trees);
    cu_arena_free(&renderer->arena);
    free(renderer);
}

CuStage *cu_render_create(CuContext *context, const CuRenderSettings *settings) {
    Renderer *renderer = cu_allocate(1, sizeof *renderer);
    renderer->stage = (CuStage){.push = push,
                                .finish = finish,
                                .destroy = destroy,
                                .context = context,
                                .sink = &renderer->collector.stage};
    renderer->settings = settings;
    cu_collector_open(&renderer->collector, context, &renderer->arena);
    return &renderer->stage;
}
