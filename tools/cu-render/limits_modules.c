/* The limits as source code for a client: tables, and then the functions in limits_lookup.*. */
#include "base/number.h"
#include "base/utf8.h"
#include "formats.h"
#include "limits.h"
#include "limits_instructions.h"
#include "model/client_limit.h"

#include <inttypes.h>

static const unsigned char typescript_lookup[] = {
#include "cu-render/limits_lookup.ts.inc"
};
static const unsigned char rust_lookup[] = {
#include "cu-render/limits_lookup.rs.inc"
};

/* Each declaration runs up to its value, or to the opening bracket of a table. */
typedef struct Language {
    const char *measured_on, *programs, *limits, *sizes, *own_limits, *discriminators;
    const char *budget_program, *precompiles;
    const char *before_names, *before_units, *after_units; /* a row of `limits` */
    const char *open_row, *close_row;                      /* one of any other table */
    const char *open_list;
    bool has_addresses_as_bytes;
    CuText lookup;
} Language;

static const Language typescript = {
    .measured_on = "export const MEASURED_ON: readonly (readonly [string, string])[] = ",
    .programs = "export const MEASURED_PROGRAMS: readonly (readonly [string, string])[] = ",
    .limits = "export const COMPUTE_UNIT_LIMITS: readonly "
              "{ instructions: readonly string[]; units: number }[] = ",
    .sizes = "const SIZES: readonly (readonly [number, number, number])[] = ",
    .own_limits =
        "const OWN_LIMITS: readonly (readonly [string, number, number, number, number])[] = ",
    .discriminators =
        "const DISCRIMINATORS: readonly (readonly [string, string, readonly number[]])[] = ",
    .budget_program = "const COMPUTE_BUDGET_PROGRAM = ",
    .precompiles = "const PRECOMPILES = ",
    .before_names = "{ instructions: [",
    .before_units = "], units: ",
    .after_units = " }",
    .open_row = "[",
    .close_row = "]",
    .open_list = "[",
    .lookup = {(const char *)typescript_lookup, sizeof typescript_lookup},
};

#define RUST_PUBLIC "#[rustfmt::skip]\n#[allow(dead_code)]\npub const "
#define RUST_PRIVATE "#[rustfmt::skip]\nconst "

static const Language rust = {
    .measured_on = RUST_PUBLIC "MEASURED_ON: &[(&str, &str)] = ",
    .programs = RUST_PUBLIC "MEASURED_PROGRAMS: &[(&str, &str)] = ",
    .limits = RUST_PUBLIC "COMPUTE_UNIT_LIMITS: &[(&[&str], u32)] = ",
    .sizes = RUST_PRIVATE "SIZES: &[(u32, u32, u32)] = ",
    .own_limits = RUST_PRIVATE "OWN_LIMITS: &[(&str, u32, u32, u32, u32)] = ",
    .discriminators = RUST_PRIVATE "DISCRIMINATORS: &[(&str, &[u8], &[u8])] = ",
    .budget_program = RUST_PRIVATE "COMPUTE_BUDGET_PROGRAM: &[u8] = ",
    .precompiles = RUST_PRIVATE "PRECOMPILES: &[&[u8]] = ",
    .before_names = "(&[",
    .before_units = "], ",
    .after_units = ")",
    .open_row = "(",
    .close_row = ")",
    .open_list = "&[",
    .has_addresses_as_bytes = true,
    .lookup = {(const char *)rust_lookup, sizeof rust_lookup},
};

typedef struct Module {
    const Language *language;
    CuArena *arena;
    CuBuffer *out;
} Module;

/* Both languages read these escapes, and with them a name from a log cannot end its literal. */
static void put_literal(CuBuffer *out, CuText text) {
    cu_putc(out, '"');
    while (text.length) {
        uint32_t character = cu_take_character(&text);
        if (character < ' ' || character > '~' || character == '"' || character == '\\')
            cu_printf(out, "\\u{%" PRIx32 "}", character);
        else
            cu_putc(out, (char)character);
    }
    cu_putc(out, '"');
}

static void put_names(CuBuffer *out, const CuTexts *names) {
    for (size_t i = 0; i < names->count; i++) {
        cu_puts(out, i ? ", " : "");
        put_literal(out, names->items[i]);
    }
}

static void put_bytes(const Module *module, CuText bytes) {
    cu_puts(module->out, module->language->open_list);
    for (size_t i = 0; i < bytes.length; i++)
        cu_printf(module->out, "%s%d", i ? ", " : "", (uint8_t)bytes.data[i]);
    cu_putc(module->out, ']');
}

static void put_address(const Module *module, const CuAddress *address) {
    if (module->language->has_addresses_as_bytes)
        put_bytes(module, cu_address_bytes(address));
    else
        put_literal(module->out, cu_address_text(module->arena, address));
}

static void open_table(const Module *module, const char *comment, const char *declaration) {
    cu_printf(module->out, "// %s\n%s%s\n", comment, declaration, module->language->open_list);
}

static void close_table(const Module *module) {
    cu_puts(module->out, "];\n\n");
}

/* An absent name is left out. */
static void open_row(const Module *module, CuText name) {
    cu_printf(module->out, "    %s", module->language->open_row);
    if (name.data) {
        put_literal(module->out, name);
        cu_puts(module->out, ", ");
    }
}

static void close_row(const Module *module) {
    cu_printf(module->out, "%s,\n", module->language->close_row);
}

static void put_pair(const Module *module, CuText key, CuText value) {
    if (!key.data || !value.data)
        return;
    open_row(module, key);
    put_literal(module->out, value);
    close_row(module);
}

static void put_figures(const Module *module, CuText name, const uint64_t *figures, size_t count) {
    open_row(module, name);
    for (size_t i = 0; i < count; i++)
        cu_printf(module->out, "%s%" PRIu64, i ? ", " : "", figures[i]);
    close_row(module);
}

static void put_origin(const Module *module, const CuLimitsOrigin *origin) {
    open_table(module, "Where the figures were measured.", module->language->measured_on);
    put_pair(module, CU_TEXT("runtime"), origin->runtime);
    put_pair(module, CU_TEXT("recorded_on"), origin->recorded_on);
    put_pair(module, CU_TEXT("cluster"), origin->cluster);
    close_table(module);
    open_table(module, "The address and hash of each program that ran.",
               module->language->programs);
    CU_EACH (const CuMeasuredProgram, program, origin->programs)
        put_pair(module, program->address, program->hash);
    close_table(module);
}

static void put_limits(const Module *module, const CuTransactionLimits *limits) {
    const Language *language = module->language;
    CuBuffer *out = module->out;
    open_table(module, "Each sequence of instructions that the tests sent.", language->limits);
    CU_EACH (const CuTransactionLimit, limit, *limits) {
        bool is_known = limit->cu_estimate.known;
        cu_printf(out, "    %s", is_known ? language->before_names : "// No exact figure: ");
        put_names(out, &limit->instructions);
        if (is_known)
            cu_printf(out, "%s%" PRIu64 "%s,", language->before_units, limit->cu_estimate.value,
                      language->after_units);
        cu_putc(out, '\n');
    }
    close_table(module);
    open_table(module, "For each of those: the CU for budget instructions, the data and the heap.",
               language->sizes);
    CU_EACH (const CuTransactionLimit, limit, *limits) {
        /* At the ceiling, a client that sends no budget instruction still needs it all. */
        uint64_t figures[] = {limit->reason.length ? 0 : limit->budget_cu.value,
                              limit->loaded_accounts_data_size, limit->heap_bytes};
        if (limit->cu_estimate.known)
            put_figures(module, (CuText){0}, figures, CU_LENGTH(figures));
    }
    close_table(module);
}

static void put_instructions(const Module *module, const CuSequences *instructions,
                             double margin_pct) {
    CuOwnLimits limits = cu_own_limits(module->arena, instructions);
    open_table(module, "Each instruction alone: its CU, calls, loaded data and heap.",
               module->language->own_limits);
    CU_EACH (const CuOwnLimit, limit, limits) {
        const CuDemand *demand = &limit->demand;
        uint64_t figures[] = {cu_instruction_limit(*demand, margin_pct), demand->calls,
                              demand->data_bytes, demand->heap_bytes};
        put_figures(module, limit->name, figures, CU_LENGTH(figures));
    }
    close_table(module);
    CuDataStarts starts = cu_data_starts(module->arena, instructions);
    open_table(module, "Each name's program, and the start of its data.",
               module->language->discriminators);
    CU_EACH (const CuDataStart, start, starts) {
        open_row(module, start->name);
        put_address(module, &start->program);
        cu_puts(module->out, ", ");
        put_bytes(module, start->bytes);
        close_row(module);
    }
    close_table(module);
}

static void put_known_address(const Module *module, const char *before, const char *text,
                              const char *after) {
    CuAddress address = {0};
    cu_parse_address(cu_text(text), &address);
    cu_puts(module->out, before);
    put_address(module, &address);
    cu_puts(module->out, after);
}

static void put_unlisted_programs(const Module *module) {
    static const char *const precompiles[] = {CU_ED25519_PROGRAM, CU_SECP256K1_PROGRAM,
                                              CU_SECP256R1_PROGRAM};
    put_known_address(module, module->language->budget_program, CU_COMPUTE_BUDGET_PROGRAM, ";\n\n");
    open_table(module, "These cost no CU.", module->language->precompiles);
    for (size_t i = 0; i < CU_LENGTH(precompiles); i++)
        put_known_address(module, "    ", precompiles[i], ",\n");
    close_table(module);
}

static void put_module(const CuPage *page, const Language *language) {
    Module module = {language, page->arena, page->out};
    const CuTotals *input = page->report->summary.input;
    double margin_pct = page->margin_pct.value;
    CuTransactionLimits limits = cu_transaction_limits(page->arena, page->report, margin_pct);
    CuLimitsOrigin origin = cu_limits_origin(page->arena, page->report);
    cu_printf(page->out,
              "// Generated by cu-tools from a test run. Do not edit.\n"
              "// Each limit has headroom for address searches under other keys, and a margin of "
              "%g%%.\n\n",
              margin_pct);
    put_origin(&module, &origin);
    put_limits(&module, &limits);
    put_instructions(&module, input ? &input->instructions : &(CuSequences){0}, margin_pct);
    put_unlisted_programs(&module);
    cu_put(page->out, language->lookup);
}

void cu_render_limits_typescript(const CuPage *page) {
    put_module(page, &typescript);
}

void cu_render_limits_rust(const CuPage *page) {
    put_module(page, &rust);
}
