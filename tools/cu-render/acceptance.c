#include "acceptance.h"

#include "base/escape.h"
#include "base/number.h"
#include "io/output.h"
#include "model/policy.h"
#include "record/config.h"
#include "record/records.h"
#include "report/names.h"

enum { LISTED_BUDGETS = 6, NAMED_SCENARIOS = 8, NAMED_FILES = 8 };

#define REPORT_PLACEHOLDER "report.json"

static void put_argument(CuBuffer *command, const char *flag, CuText value) {
    if (!value.length)
        return;
    cu_printf(command, " %s", flag);
    cu_put_shell(command, value);
}

static void put_each(CuBuffer *command, const char *flag, const CuTexts *values) {
    CU_EACH (const CuText, value, *values)
        put_argument(command, flag, *value);
}

/*
 * A pipe is gone once it has been read, and so is the shell's `<(...)`. The logs behind merged
 * shards were on other machines, where they may all have had one name.
 */
static bool can_be_read_again(CuArena *arena, const CuTexts *files) {
    for (size_t i = 0; i < files->count; i++) {
        CuText file = files->items[i];
        CuTexts earlier = {files->items, i, 0};
        if (cu_starts(file, "/dev/") || cu_starts(file, "/proc/") ||
            cu_texts_contain(&earlier, file) || !cu_file_exists(cu_copy(arena, file).data))
            return false;
    }
    return true;
}

/*
 * The files that would make the same report; false when they are not known. They are the report's
 * own list, since a filter has only that, and must print the same command as cu-ci.
 */
static bool find_files(const CuPage *page, CuTexts *files) {
    const CuTotals *input = page->report->summary.input;
    /* A report does not say where its traces were. */
    if (!input || (page->report->profiles.count && !page->command_line.known))
        return false;
    if (page->command_line.finds_its_input && input->file_count > NAMED_FILES)
        return true;
    *files = input->files;
    return input->file_count == files->count && can_be_read_again(page->arena, files);
}

/* The captures of cu-record and cu-bench state their own provenance. */
static void put_provenance(CuBuffer *command, CuArena *arena, const CuPairs *provenance) {
    if (cu_pairs_get(provenance, CU_TEXT("seed")).length ||
        cu_pairs_get(provenance, CU_TEXT("backend")).length)
        return;
    CU_EACH (const CuPair, pair, *provenance)
        put_argument(
            command, "",
            cu_format(arena, "--provenance=%.*s=%.*s", CU_SHOW(pair->key), CU_SHOW(pair->value)));
}

/* One IDL may describe several programs, whose records follow each other. */
static void put_idls(CuBuffer *command, const CuReport *report) {
    CuText last = {0};
    CU_EACH (const CuCoverage, coverage, report->coverage) {
        if (!cu_equal(coverage->idl, last))
            put_argument(command, "--idl ", coverage->idl);
        last = coverage->idl;
    }
}

static void put_measuring_flags(CuBuffer *command, const CuPage *page) {
    const CuRun *run = page->report->metadata.run;
    put_argument(command, "--config ", run->config);
    if (run->by > CU_BY_INSTRUCTION)
        put_argument(command, "--by ", cu_text(cu_enum_name(cu_grouping_names, run->by)));
    put_argument(command, "--focus ", run->focus);
    put_argument(command, "--logs-dir ", run->logs_dir);
    put_idls(command, page->report);
    if (page->command_line.known)
        put_each(command, "", &page->command_line.flags);
    else
        put_provenance(command, page->arena, &page->report->metadata.provenance);
}

static void put_names(CuBuffer *command, const CuTexts *names) {
    CuTexts others = {names->items + 1, names->count - 1, 0};
    if (cu_starts(names->items[0], "-")) {
        put_each(command, "--also ", &others);
        put_argument(command, "-- ", names->items[0]);
    } else {
        put_argument(command, "", names->items[0]);
        put_each(command, "--also ", &others);
    }
}

/* In place of many names: all that this run looked at. */
static void put_whole_selection(CuBuffer *command, const CuRun *run) {
    cu_puts(command, " --all");
    put_each(command, "--scenario ", &run->scenarios);
    put_each(command, "--tag ", &run->tags);
    put_each(command, "--ignore ", &run->ignore);
}

static void add_approval(CuDocument *document, const CuPage *page, const CuTexts *names) {
    const CuRun *run = page->report->metadata.run;
    CuText saved = page->command_line.saved_json;
    CuTexts files = {0};
    bool measures = find_files(page, &files);
    CuBuffer command = {0};
    /* Without the flag, npx would fetch a stranger's package where ours is not installed. */
    cu_puts(&command, page->command_line.from_npm ? "npx --no-install " : "");
    cu_puts(&command, "cu-ci baseline approve");
    if (!cu_is(run->baseline, CU_DEFAULT_BASELINE))
        put_argument(&command, "--baseline ", run->baseline);
    if (measures)
        put_measuring_flags(&command, page);
    else
        put_argument(&command, "--from ", cu_or(saved, CU_TEXT(REPORT_PLACEHOLDER)));
    if (names->count <= NAMED_SCENARIOS)
        put_names(&command, names);
    else
        put_whole_selection(&command, run);
    if (measures)
        put_each(&command, "", &files);
    if (!measures && !saved.length)
        cu_say(document, "This input cannot be read again, so first save its report with "
                         "`--format json --output " REPORT_PLACEHOLDER "`.");
    cu_command(document, CU_TEXT("If the change is meant, run this to accept it:"),
               cu_buffer_text(&command));
    cu_buffer_free(&command);
}

static void add_budgets(CuDocument *document, const CuScenarioOrder *scenarios) {
    CuArena *arena = document->arena;
    CuTexts needs = {0};
    for (size_t i = 0; i < scenarios->count; i++) {
        const CuScenario *scenario = scenarios->items[i];
        CU_EACH (const CuPolicyResult, result, scenario->policy_results)
            if (result->status == CU_STATUS_FAIL && cu_is_budget_result(result))
                cu_add_text(arena, &needs, "%s for %s",
                            cu_grouped(cu_round(result->actual.value)).text,
                            cu_display_name(arena, scenario->name).data);
    }
    if (needs.count)
        cu_say(
            document,
            "Approving does not move a budget. To allow this cost, raise `budget` in the config, "
            "or `--budget`, to at least %s.",
            cu_list_names(arena, &needs, LISTED_BUDGETS).data);
}

void cu_add_acceptance(CuDocument *document, const CuPage *page, const CuScenarioOrder *scenarios) {
    CuTexts regressed = {0};
    for (size_t i = 0; i < scenarios->count; i++)
        if (cu_has_regressed(scenarios->items[i]) && scenarios->items[i]->baseline_entry)
            *CU_APPEND(document->arena, regressed) = scenarios->items[i]->name;
    /* A comparison with another capture has no baseline to keep the rise in. */
    const CuRun *run = page->report->metadata.run;
    /* And a recording whose tests failed cannot be approved. */
    const CuTotals *input = page->report->summary.input;
    if (regressed.count && run && !run->against.length && !(input && input->problem.length))
        add_approval(document, page, &regressed);
    add_budgets(document, scenarios);
}
