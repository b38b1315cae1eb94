/* Programs and profiles for other tools to read: CSV and JUnit. */
#include "report/binary.h"

#include "base/escape.h"
#include "base/number.h"
#include "record/verdict.h"

#include <inttypes.h>

/* What does not apply to its kind stays absent, and is an empty cell. */
typedef struct Row {
    const char *kind;
    CuText program;
    CuText name;
    CuCount bytes, frame_bytes, estimated_cu, rent_lamports;
    CuText scenario, trace;
    CuCount self_units, inclusive_units, calls;
    const int64_t *delta_bytes;
    CuText status;
} Row;

static void put_text(CuBuffer *out, CuText text) {
    cu_putc(out, ',');
    if (text.length)
        cu_put_csv(out, text);
}

static void put_figure(CuBuffer *out, CuCount figure) {
    cu_putc(out, ',');
    if (figure.known)
        cu_put_count(out, figure.value);
}

static void put_row(CuBuffer *out, Row row) {
    cu_puts(out, row.kind);
    put_text(out, row.program);
    put_text(out, row.name);
    put_figure(out, row.bytes);
    cu_putc(out, ',');
    if (row.delta_bytes)
        cu_printf(out, "%" PRId64, *row.delta_bytes);
    put_figure(out, row.frame_bytes);
    put_figure(out, row.estimated_cu);
    put_figure(out, row.rent_lamports);
    put_text(out, row.scenario);
    put_text(out, row.trace);
    put_figure(out, row.self_units);
    put_figure(out, row.inclusive_units);
    put_figure(out, row.calls);
    put_text(out, row.status);
    cu_putc(out, '\n');
}

static void put_sizes(CuBuffer *out, const char *kind, CuText program, const CuSizes *sizes) {
    CU_EACH (const CuSize, size, *sizes)
        put_row(out, (Row){kind, program, size->name, .bytes = cu_count(size->size)});
}

static void put_growths(CuBuffer *out, const char *kind, CuText program, const CuGrowths *growths) {
    CU_EACH (const CuGrowth, growth, *growths)
        put_row(out, (Row){kind, program, growth->name, .bytes = growth->current_bytes,
                           .delta_bytes = &growth->delta_bytes});
}

static void put_program(CuBuffer *out, const CuProgram *program) {
    const CuSizeChange *change = program->baseline_comparison;
    put_row(out, (Row){"program", program->name, program->name, .bytes = cu_count(program->size),
                       .frame_bytes = program->max_frame_bytes,
                       .rent_lamports = cu_count(program->rent_lamports),
                       .delta_bytes = change ? &change->delta_bytes : NULL,
                       .status = cu_text(program->status ? cu_status_word(program->status) : "")});
    put_sizes(out, "section", program->name, &program->sections);
    put_sizes(out, "crate", program->name, &program->crates);
    CU_EACH (const CuFunction, function, program->functions)
        put_row(out,
                (Row){"function", program->name, function->name, .bytes = cu_count(function->size),
                      .frame_bytes = cu_count(function->frame_bytes),
                      .estimated_cu = cu_count(function->estimated_cu)});
    if (change) {
        put_growths(out, "section_change", program->name, &change->sections);
        put_growths(out, "crate_change", program->name, &change->crates);
        put_growths(out, "function_change", program->name, &change->functions);
    }
}

static void put_profile(CuBuffer *out, const CuProfile *profile) {
    Row row = {"profile",
               profile->program,
               profile->program_id,
               .scenario = profile->scenario,
               .trace = profile->trace,
               .inclusive_units = cu_count(profile->total_units)};
    row.status = cu_text(profile->total_basis == CU_BASIS_LOWER_BOUND ? "lower_bound" : "");
    put_row(out, row);
    CU_EACH (const CuFunctionCost, function, profile->functions) {
        row.kind = function->syscall ? "syscall_cost" : "function_cost";
        row.name = function->name;
        row.self_units = cu_count(function->self_units);
        row.inclusive_units = cu_count(function->inclusive_units);
        row.calls = (CuCount){function->calls, function->calls > 0};
        row.status = cu_text(
            cu_texts_contain(&profile->unpriced_syscalls, function->name) ? "lower_bound" : "");
        put_row(out, row);
    }
}

void cu_render_binaries_csv(const CuPage *page) {
    cu_puts(page->out, "kind,program,name,bytes,delta_bytes,frame_bytes,estimated_cu,rent_lamports,"
                       "scenario,trace,self_units,inclusive_units,calls,status\n");
    CU_EACH (const CuProgram, program, page->report->programs)
        put_program(page->out, program);
    CU_EACH (const CuProfile, profile, page->report->profiles)
        put_profile(page->out, profile);
}

/* One element however many limits it broke, since some readers take no more. */
static void put_problems(CuBuffer *out, const CuProgram *program) {
    bool open = false;
    CU_EACH (const CuPolicyResult, result, program->policy_results) {
        if (result->status < CU_STATUS_UNKNOWN)
            continue;
        if (!open) {
            cu_puts(out, "    <failure message=\"");
            cu_put_xml(out, result->message);
            cu_puts(out, "\">");
        }
        open = true;
        cu_put_xml(out, result->message);
        cu_putc(out, '\n');
    }
    if (open)
        cu_puts(out, "</failure>\n");
}

void cu_render_binaries_junit(const CuPage *page) {
    CU_EACH (const CuProgram, program, page->report->programs) {
        cu_puts(page->out, "  <testcase classname=\"programs\" name=\"");
        cu_put_xml(page->out, program->name);
        cu_puts(page->out, "\" time=\"0\">\n");
        put_problems(page->out, program);
        cu_printf(page->out, "    <system-out>%" PRIu64 " bytes</system-out>\n  </testcase>\n",
                  program->size);
    }
}
