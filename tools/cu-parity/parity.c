#include "parity.h"

#include "base/number.h"
#include "model/provenance.h"
#include "record/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define GUARDED_KEYS "runtime", "toolchain", "lockfile", "features", "profile", "seeds", "command"

static const char *const guarded_keys[] = {GUARDED_KEYS, NULL};
static const char *const checklist[] = {"commit", "bench_commit", GUARDED_KEYS, NULL};

enum { MAX_PROVENANCE_KEYS = 256 };

static CuImplementation *implementation_named(const CuParityTable *table, CuText name) {
    CU_EACH (CuImplementation, implementation, table->implementations)
        if (cu_equal(implementation->name, name))
            return implementation;
    return NULL;
}

static bool read_operands(CuInvocation *invocation, CuParityTable *table) {
    CuContext *context = invocation->context;
    if (!invocation->operands.count || invocation->operands.count > CU_PARITY_MAX_REPORTS)
        return cu_fail(context, CU_EXIT_USAGE,
                       "give 1 to %d reports as NAME=REPORT.json, the reference first; `cu-ci run "
                       "--format json` writes one",
                       CU_PARITY_MAX_REPORTS);
    CU_EACH (const CuText, operand, invocation->operands) {
        CuText path = *operand;
        CuText name = cu_path_stem(path);
        if (cu_contains(path, "="))
            name = cu_take_until(&path, '=');
        if (!name.length || !path.length)
            return cu_fail(context, CU_EXIT_USAGE, "`%s` is not NAME=REPORT.json", operand->data);
        if (implementation_named(table, name))
            return cu_fail(context, CU_EXIT_USAGE,
                           "two reports are named %.*s; give each its own NAME=", CU_SHOW(name));
        *CU_APPEND(invocation->arena, table->implementations) =
            (CuImplementation){.name = cu_copy(invocation->arena, name), .report = path};
    }
    return true;
}

static bool measure_binary(CuContext *context, const char *path, CuCount *size) {
    static const char elf[] = {0x7f, 'E', 'L', 'F'};
    char magic[sizeof elf] = {0};
    struct stat status;
    int descriptor = open(path, O_RDONLY | O_NONBLOCK);
    if (descriptor < 0)
        return cu_fail(context, CU_EXIT_USAGE, "--size: cannot read %s: %s", path, strerror(errno));
    bool binary = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
                  read(descriptor, magic, sizeof magic) > 0 && !memcmp(magic, elf, sizeof elf);
    close(descriptor);
    if (!binary)
        return cu_fail(context, CU_EXIT_USAGE,
                       "--size: %s is no ELF file; give the program's .so from target/deploy",
                       path);
    *size = cu_count((uint64_t)status.st_size);
    return true;
}

static bool read_sizes(CuContext *context, const CuPairs *sizes, CuParityTable *table) {
    CU_EACH (const CuPair, size, *sizes) {
        CuImplementation *implementation = implementation_named(table, size->key);
        if (!implementation)
            return cu_fail(context, CU_EXIT_USAGE,
                           "--size names %s, which is the NAME of no NAME=REPORT.json",
                           size->key.data);
        if (!measure_binary(context, size->value.data, &implementation->size_bytes))
            return false;
    }
    return true;
}

static void take_size(CuArena *arena, const CuReport *report, CuImplementation *implementation,
                      CuTexts *remarks) {
    if (implementation->size_bytes.known)
        return;
    CU_EACH (const CuProgram, program, report->programs)
        if (report->programs.count == 1 ||
            cu_equal_ignoring_case(cu_path_stem(program->name), implementation->name))
            implementation->size_bytes = cu_count(program->size);
    if (report->programs.count && !implementation->size_bytes.known)
        cu_add_text(arena, remarks, "The report of %s has %zu programs; pick one with --size.",
                    implementation->name.data, report->programs.count);
}

static bool take_provenance(CuContext *context, CuArena *arena, const CuMetadata *metadata,
                            CuImplementation *implementation) {
    CuPairs *provenance = &implementation->provenance;
    if (metadata->provenance.count > MAX_PROVENANCE_KEYS)
        return cu_fail(context, CU_EXIT_DATA, "%s has more than the limit of %d provenance keys",
                       implementation->report.data, MAX_PROVENANCE_KEYS);
    if (metadata->git_commit.length)
        cu_provenance_set(arena, provenance, CU_TEXT("commit"), metadata->git_commit);
    CU_EACH (const CuPair, item, metadata->provenance)
        cu_provenance_set(arena, provenance, item->key, item->value);
    implementation->missing_provenance = cu_missing_provenance(arena, provenance, checklist);
    return true;
}

static void remark_on_checklist(CuArena *arena, CuParityTable *table) {
    CuTexts missing = {0};
    for (const char *const *key = checklist; *key; key++) {
        CuTexts lacking = {0};
        CU_EACH (const CuImplementation, implementation, table->implementations)
            if (cu_texts_contain(&implementation->missing_provenance, cu_text(*key)))
                *CU_APPEND(arena, lacking) = implementation->name;
        if (lacking.count == table->implementations.count)
            *CU_APPEND(arena, missing) = cu_text(*key);
        else if (lacking.count)
            cu_add_text(arena, &missing, "%s (%s)", *key, cu_list_texts(arena, &lacking).data);
    }
    if (missing.count)
        cu_add_text(arena, &table->remarks,
                    "Provenance not recorded: %s. Add it with cu-ci --provenance KEY=VALUE.",
                    cu_list_texts(arena, &missing).data);
}

static void compare_sizes(CuParityTable *table) {
    const CuImplementation *reference = table->implementations.items;
    CU_EACH (CuImplementation, other, table->implementations)
        if (other != reference && reference->size_bytes.known && other->size_bytes.known)
            other->delta_bytes =
                cu_real((double)cu_change(reference->size_bytes.value, other->size_bytes.value));
}

static bool run(CuInvocation *invocation) {
    CuContext *context = invocation->context;
    CuArena *arena = invocation->arena;
    const CuParitySettings *settings = cu_settings(invocation, &cu_parity_options);
    CuParityTable table = {
        .version = CU_PARITY_TABLE_VERSION,
        .statistic = settings->statistic ? settings->statistic : CU_STATISTIC_MEAN,
    };
    if (!read_operands(invocation, &table) || !read_sizes(context, &settings->sizes, &table))
        return false;
    size_t count = table.implementations.count;
    CuReport *reports = cu_arena_array(arena, count, sizeof *reports);
    CuMeasuredOn *sides = cu_arena_array(arena, count, sizeof *sides);
    for (size_t i = 0; i < count; i++) {
        CuImplementation *implementation = &table.implementations.items[i];
        if (!cu_load_report(context, arena, implementation->report.data, &reports[i]) ||
            !take_provenance(context, arena, &reports[i].metadata, implementation))
            return false;
        take_size(arena, &reports[i], implementation, &table.remarks);
        sides[i] = (CuMeasuredOn){implementation->name, implementation->provenance};
    }
    if (!cu_require_same_provenance(context, arena, sides, count, guarded_keys,
                                    settings->allow_mixed, &table.mixed_provenance))
        return false;
    cu_remark_on_mixed(arena, &table.remarks, &table.mixed_provenance);
    cu_parity_add_rows(arena, reports, &table);
    compare_sizes(&table);
    remark_on_checklist(arena, &table);
    return cu_parity_print(context, arena, &table, settings->format);
}

const CuCommand cu_parity_program = {
    .name = "cu-parity",
    .operands = "NAME=REPORT.json...",
    .summary = "Set the reports of several implementations of one contract side by side.",
    .groups = {&cu_parity_options},
    .run = run,
};
