#include "github.h"

#include "base/escape.h"
#include "base/figures.h"
#include "base/number.h"
#include "io/output.h"
#include "io/paths.h"
#include "record/records.h"
#include "report/fit.h"
#include "report/names.h"
#include "report/profile_blame.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* GitHub's limits for one step. It drops a summary that is over, and annotations that are. */
    MAX_SUMMARY_BYTES = 1 << 20,
    MAX_ANNOTATIONS = 10,
    LEAST_SUMMARY_BYTES = 1024,
    BLAMED_PATHS = 3,
};

#define CUT_NOTICE "_This report was cut short at GitHub's limit of 1 MiB for a summary._\n"

typedef struct Annotation {
    CuText title; /* this and the message's lines are already fit for a terminal */
    CuText message;
    const CuCodeBlame *place; /* the line to show it at in the pull request's diff; may be NULL */
} Annotation;

typedef struct Annotations {
    const char *level;
    CU_LIST(Annotation) list;
} Annotations;

typedef struct Annotator {
    CuArena arena;
    CuBuffer message;
    Annotations errors;
    Annotations warnings;
} Annotator;

static void add_line(Annotator *annotator, CuText line) {
    if (annotator->message.length)
        cu_putc(&annotator->message, '\n');
    cu_put_terminal(&annotator->message, line);
}

static void add_lines(Annotator *annotator, CuTexts lines) {
    CU_EACH (const CuText, line, lines)
        add_line(annotator, *line);
}

static void finish_annotation(Annotator *annotator, Annotations *annotations, CuText title,
                              const CuCodeBlame *place) {
    CuText message = cu_copy(&annotator->arena, cu_buffer_text(&annotator->message));
    annotator->message.length = 0;
    cu_put_terminal(&annotator->message, title);
    title = cu_copy(&annotator->arena, cu_buffer_text(&annotator->message));
    annotator->message.length = 0;
    *CU_APPEND(&annotator->arena, annotations->list) = (Annotation){title, message, place};
}

/* Returns the source line that rose most, or NULL. */
static const CuCodeBlame *add_cause(Annotator *annotator, const CuScenario *scenario) {
    const CuComparison *comparison = scenario->baseline_comparison;
    if (!comparison || comparison->delta_units <= 0)
        return NULL;
    CuTexts lines = cu_name_failing_tests(&annotator->arena, scenario);
    cu_list_blame(&annotator->arena, comparison, BLAMED_PATHS, &lines);
    add_lines(annotator, lines);
    return cu_guilty_line(comparison->code);
}

/* What fails the run is an error. A warning, or a failure whose gate is off, is a warning. */
static void add_findings(Annotator *annotator, const CuVerdicts *verdicts,
                         const CuPolicyResults *results) {
    CU_EACH (const CuVerdict, verdict, *verdicts)
        add_line(annotator, verdict->reason);
    CU_EACH (const CuPolicyResult, result, *results)
        if (!verdicts->count && result->status != CU_STATUS_PASS)
            add_line(annotator, result->message);
}

static void annotate_scenario(Annotator *annotator, const CuScenario *scenario) {
    if (scenario->status == CU_STATUS_PASS && !scenario->verdicts.count)
        return;
    add_findings(annotator, &scenario->verdicts, &scenario->policy_results);
    if (!annotator->message.length && scenario->unknown_reason.length)
        add_line(annotator, scenario->unknown_reason);
    if (!annotator->message.length)
        CU_EACH (const CuDiagnostic, diagnostic, scenario->diagnostics)
            if (diagnostic->severity >= CU_SEVERITY_WARNING)
                add_line(annotator, cu_or(diagnostic->evidence, diagnostic->title));
    if (!annotator->message.length)
        add_line(annotator, CU_TEXT("See the job summary."));
    const CuCodeBlame *place = add_cause(annotator, scenario);
    finish_annotation(annotator,
                      scenario->verdicts.count ? &annotator->errors : &annotator->warnings,
                      cu_display_name(&annotator->arena, scenario->name), place);
}

static void annotate_report(Annotator *annotator, const CuReport *report) {
    CU_EACH (const CuVerdict, verdict, report->summary.verdicts) {
        add_line(annotator, verdict->reason);
        finish_annotation(annotator, &annotator->errors, CU_TEXT("Compute units"), NULL);
    }
    CU_EACH (const CuProgram, program, report->programs) {
        add_findings(annotator, &program->verdicts, &program->policy_results);
        if (annotator->message.length)
            finish_annotation(annotator,
                              program->verdicts.count ? &annotator->errors : &annotator->warnings,
                              program->name, NULL);
    }
    CU_EACH (const CuScenario, scenario, report->scenarios)
        annotate_scenario(annotator, scenario);
}

/* The runner's own escapes. `[` needs none, but is parted from `##` as it is everywhere else. */
static void put_escaped(CuBuffer *out, CuText text, const char *reserved) {
    for (; text.length; text = cu_after(text, 1)) {
        if (strchr(reserved, text.data[0]))
            cu_printf(out, "%%%02X", (unsigned)text.data[0]);
        else
            cu_putc(out, text.data[0]);
        if (cu_starts(text, "##["))
            cu_putc(out, ' ');
    }
}

/* GitHub wants the path from the repository's root, and the project may be below that. */
static CuText folder_in_workspace(CuArena *arena) {
    const char *workspace = getenv("GITHUB_WORKSPACE");
    if (!workspace || !*workspace)
        return CU_TEXT("");
    CuText top = cu_join(arena, cu_resolve_path(arena, workspace), CU_TEXT("/"));
    CuText here = cu_join(arena, cu_resolve_path(arena, "."), CU_TEXT("/"));
    return cu_has_prefix(here, top) ? cu_after(here, top.length) : CU_TEXT("");
}

static void put_place(CuBuffer *out, const CuCodeBlame *place) {
    CuArena arena = {0};
    CuBuffer path = {0};
    if (!cu_starts(place->file, "/"))
        cu_put_terminal(&path, folder_in_workspace(&arena));
    cu_put_terminal(&path, place->file);
    cu_puts(out, "file=");
    put_escaped(out, cu_buffer_text(&path), "%:,");
    cu_printf(out, ",line=%" PRIu64 ",", place->line);
    cu_buffer_free(&path);
    cu_arena_free(&arena);
}

static void put_annotations(CuBuffer *out, const Annotations *annotations) {
    size_t count = annotations->list.count;
    size_t shown = count > MAX_ANNOTATIONS ? MAX_ANNOTATIONS - 1 : count;
    for (size_t i = 0; i < shown; i++) {
        const Annotation *annotation = &annotations->list.items[i];
        cu_printf(out, "::%s ", annotations->level);
        if (annotation->place)
            put_place(out, annotation->place);
        cu_puts(out, "title=");
        put_escaped(out, annotation->title, "%:,");
        cu_puts(out, "::");
        put_escaped(out, annotation->message, "%\n");
        cu_putc(out, '\n');
    }
    if (shown < count)
        cu_printf(out, "::%s title=Compute units::%s more: see the job summary.\n",
                  annotations->level, cu_grouped(count - shown).text);
}

static bool annotate(CuContext *context, const CuReport *report) {
    Annotator annotator = {.errors.level = "error", .warnings.level = "warning"};
    annotate_report(&annotator, report);
    CuBuffer out = {0};
    put_annotations(&out, &annotator.errors);
    put_annotations(&out, &annotator.warnings);
    bool ok = cu_write(context, STDERR_FILENO, "standard error", cu_buffer_text(&out));
    cu_buffer_free(&out);
    cu_buffer_free(&annotator.message);
    cu_arena_free(&annotator.arena);
    return ok;
}

static bool add_to_summary(CuContext *context, CuText markdown) {
    CuText path = cu_text(getenv("GITHUB_STEP_SUMMARY"));
    if (!path.length)
        return true;
    struct stat file;
    uint64_t used = stat(path.data, &file) == 0 ? (uint64_t)file.st_size : 0;
    /* What is there already gets its line ended, and then a blank one. */
    uint64_t room = cu_subtract(MAX_SUMMARY_BYTES, used + strlen("\n\n"));
    if (room < LEAST_SUMMARY_BYTES) {
        cu_note(context, CU_NOTE, "this step's summary is full, so the report is not in it");
        return true;
    }
    CuBuffer out = {0};
    cu_puts(&out, used ? "\n" : "");
    cu_put_fitted_markdown(&out, markdown, room, CU_IN_BYTES, CU_TEXT(CUT_NOTICE));
    bool ok = cu_append_file(context, path.data, cu_buffer_text(&out));
    cu_buffer_free(&out);
    return ok;
}

/* No value holds text from a log, so none can add a line. */
static bool set_outputs(CuContext *context, const CuSummary *summary) {
    CuText path = cu_text(getenv("GITHUB_OUTPUT"));
    if (!path.length)
        return true;
    CuBuffer out = {0};
    cu_printf(&out,
              "status=%s\nexit-code=%" PRIu64 "\nscenarios=%" PRIu64 "\nfailed=%" PRIu64
              "\nwarned=%" PRIu64 "\ntotal-cu=",
              cu_enum_name(cu_status_names, summary->status ? summary->status : CU_STATUS_UNKNOWN),
              summary->exit, summary->total_scenarios, summary->failed, summary->warned);
    if (summary->total_cu.known)
        cu_put_count(&out, summary->total_cu.value);
    cu_putc(&out, '\n');
    bool ok = cu_append_file(context, path.data, cu_buffer_text(&out));
    cu_buffer_free(&out);
    return ok;
}

CuText cu_markdown_of(CuArena *arena, const CuPage *page) {
    CuBuffer out = {0};
    cu_render_markdown(&(CuPage){
        .report = page->report, .command_line = page->command_line, .arena = arena, .out = &out});
    CuText markdown = cu_copy(arena, cu_buffer_text(&out));
    cu_buffer_free(&out);
    return markdown;
}

bool cu_report_to_github(CuContext *context, const CuPage *page) {
    if (!cu_in_github_actions())
        return true;
    CuArena arena = {0};
    bool ok = add_to_summary(context, cu_markdown_of(&arena, page)) &&
              set_outputs(context, &page->report->summary) && annotate(context, page->report);
    cu_arena_free(&arena);
    return ok;
}
