/* Why a program is large or unsafe. A new cause is one row and, at most, one function. */
#include "measure.h"

#include "base/figures.h"
#include "base/number.h"
#include "model/sizes.h"

enum {
    NAMED = 3,
    NAME_COLUMNS = 80,
    NEAR_FRAME_BYTES = CU_FRAME_BYTES * 9 / 10,
    LARGE_SYSCALL_FRAME_BYTES = 1024,
    MANY_LOG_SITES = 20,
    WORTH_MENTIONING_BYTES = 1024,
};

typedef struct Subject {
    CuArena *arena;
    const CuImage *image;
    const CuProgram *program;
} Subject;

static CuText priced(const Subject *subject, uint64_t bytes) {
    return cu_format(subject->arena, "%s bytes (%s SOL)", cu_grouped(bytes).text,
                     cu_sol(cu_multiply(bytes, subject->program->lamports_per_byte)).text);
}

/* "a (900), b (80), c (70) and 4 more"; absent for an empty list. */
static CuText listed(const Subject *subject, CuSizes sizes) {
    CuText list = {0};
    for (size_t i = 0; i < cu_min(sizes.count, NAMED); i++) {
        CuText name = cu_elide(subject->arena, sizes.items[i].name, NAME_COLUMNS);
        list = cu_format(subject->arena, "%.*s%s%.*s (%s)", CU_SHOW(list), i ? ", " : "",
                         CU_SHOW(name), cu_grouped(sizes.items[i].size).text);
    }
    if (sizes.count <= NAMED)
        return list;
    return cu_format(subject->arena, "%s and %s more", list.data,
                     cu_grouped(sizes.count - NAMED).text);
}

/* Their total, and the largest of them. */
static CuText totalled(const Subject *subject, CuSizes sizes) {
    uint64_t total = 0;
    CU_EACH (const CuSize, size, sizes)
        total += size->size;
    CU_SORT(sizes, cu_order_by_size);
    return total ? cu_format(subject->arena, "%s: %s", priced(subject, total).data,
                             listed(subject, sizes).data)
                 : (CuText){0};
}

static CuText functions_where(const Subject *subject, bool (*holds)(CuText name)) {
    CuSizes found = {0};
    CU_EACH (const CuFunction, function, subject->program->functions)
        if (holds(function->name))
            *CU_APPEND(subject->arena, found) = (CuSize){function->name, function->size};
    return totalled(subject, found);
}

static CuText sections_where(const Subject *subject, bool (*holds)(CuText name)) {
    CuSizes found = {0};
    CU_EACH (const CuSize, section, subject->program->sections)
        if (holds(section->name))
            *CU_APPEND(subject->arena, found) = *section;
    return totalled(subject, found);
}

static CuText frames_between(const Subject *subject, uint64_t least, uint64_t most,
                             bool (*holds)(const CuFunction *)) {
    CuSizes found = {0};
    CU_EACH (const CuFunction, function, subject->program->functions)
        if (function->frame_bytes >= least && function->frame_bytes <= most &&
            (!holds || holds(function)))
            *CU_APPEND(subject->arena, found) = (CuSize){function->name, function->frame_bytes};
    CU_SORT(found, cu_order_by_size);
    return found.count
               ? cu_join(subject->arena, CU_TEXT("bytes of stack: "), listed(subject, found))
               : (CuText){0};
}

static uint64_t occurrences_in_data(const Subject *subject, CuText part) {
    uint64_t count = 0;
    CU_EACH (const CuSection, section, subject->image->sections) {
        if (!section->loaded || section == subject->image->text)
            continue;
        CuText rest = {section->loaded, section->size};
        for (const char *at; (at = cu_find(rest, part)); count++)
            rest = cu_span(at + part.length, cu_end(rest));
    }
    return count;
}

static CuText frame_overflow(const Subject *subject) {
    return frames_between(subject, CU_FRAME_BYTES + 1, UINT64_MAX, NULL);
}

static CuText frame_near_limit(const Subject *subject) {
    return frames_between(subject, NEAR_FRAME_BYTES, CU_FRAME_BYTES, NULL);
}

static bool passes_seeds(const CuFunction *function) {
    CU_EACH (const CuText, syscall, function->syscalls)
        if (cu_starts(*syscall, "sol_invoke_signed") || cu_ends(*syscall, "_program_address"))
            return true;
    return false;
}

static CuText syscall_arrays(const Subject *subject) {
    return frames_between(subject, LARGE_SYSCALL_FRAME_BYTES, UINT64_MAX, passes_seeds);
}

static bool is_formatting(CuText name) {
    return cu_contains(name, "core::fmt::") || cu_contains(name, "alloc::fmt::");
}

static CuText formatting(const Subject *subject) {
    CuText named = functions_where(subject, is_formatting);
    if (named.length || !occurrences_in_data(subject, CU_TEXT("0001020304050607080910111213")))
        return named;
    return CU_TEXT("the read-only data holds core::fmt's table of digits");
}

static bool is_panicking(CuText name) {
    return cu_contains(name, "::panicking::") || cu_is(name, "custom_panic") ||
           cu_ends(name, "rust_begin_unwind") ||
           (cu_starts(name, "core::") && (cu_ends(name, "_fail") || cu_ends(name, "_failed")));
}

static CuText panicking(const Subject *subject) {
    return functions_where(subject, is_panicking);
}

static CuText source_locations(const Subject *subject) {
    uint64_t count = occurrences_in_data(subject, CU_TEXT(".rs"));
    return count ? cu_format(subject->arena, "the read-only data names %s source file%s",
                             cu_grouped(count).text, cu_plural(count))
                 : (CuText){0};
}

static CuText log_sites(const Subject *subject) {
    const CuImage *image = subject->image;
    uint64_t count = 0;
    for (size_t slot = 0; slot < image->slot_count; slot++)
        if (cu_instruction_at(image, slot).opcode == CU_OP_CALL) {
            const CuSyscall *syscall = cu_callee_of(image, slot).syscall;
            if (syscall && syscall->tariff == CU_TARIFF_LOG)
                count++;
        }
    return count < MANY_LOG_SITES
               ? (CuText){0}
               : cu_format(subject->arena, "%s places call sol_log_", cu_grouped(count).text);
}

static bool is_debug_section(CuText name) {
    return cu_contains(name, ".debug") || cu_starts(name, ".zdebug");
}

static CuText debug_sections(const Subject *subject) {
    return sections_where(subject, is_debug_section);
}

static bool is_symbol_section(CuText name) {
    return cu_is(name, ".symtab") || cu_is(name, ".strtab");
}

static CuText symbols(const Subject *subject) {
    return sections_where(subject, is_symbol_section);
}

static bool is_unused_section(CuText name) {
    return cu_starts(name, ".eh_frame") || cu_ends(name, ".hash") || cu_is(name, ".comment");
}

static CuText unused_sections(const Subject *subject) {
    return sections_where(subject, is_unused_section);
}

static CuText trailing_bytes(const Subject *subject) {
    uint64_t extra = subject->image->bytes.length - subject->image->used_bytes;
    return extra < CU_SLOT_BYTES ? (CuText){0} : priced(subject, extra);
}

static CuText relocations(const Subject *subject) {
    uint64_t count = subject->image->relocation_count;
    uint64_t bytes = count * sizeof(Elf64_Rel);
    return bytes < WORTH_MENTIONING_BYTES
               ? (CuText){0}
               : cu_format(subject->arena, "%s in %s relocations", priced(subject, bytes).data,
                           cu_grouped(count).text);
}

static bool is_inclusive_index(CuText name) {
    return cu_contains(name, "RangeInclusive") && cu_contains(name, "index");
}

static CuText inclusive_ranges(const Subject *subject) {
    return functions_where(subject, is_inclusive_index);
}

static bool is_error_conversion(CuText name) {
    return cu_contains(name, "error_to_u64") ||
           (cu_contains(name, "ProgramError") && cu_contains(name, "u64") &&
            cu_ends(name, "::from"));
}

static CuText error_conversion(const Subject *subject) {
    return functions_where(subject, is_error_conversion);
}

static bool is_account_reader(CuText name) {
    return cu_contains(name, "entrypoint::deserialize");
}

static CuText account_reader(const Subject *subject) {
    return functions_where(subject, is_account_reader);
}

/* What all but the largest copy of each function take. */
static CuText copies(const Subject *subject) {
    CuMap seen = {0};
    CuSizes extra = {0};
    CU_EACH (CuFunction, function, subject->program->functions) {
        if (cu_map_get(&seen, function->name) && !function->unnamed)
            *CU_APPEND(subject->arena, extra) = (CuSize){function->name, function->size};
        cu_map_put(&seen, function->name, function);
    }
    cu_map_free(&seen);
    cu_sum_sizes_by_name(&extra);
    return totalled(subject, extra);
}

static CuText dependencies(const Subject *subject) {
    static const char *const unavoidable[] = {"(other)", "core", "alloc", "std",
                                              "compiler_builtins"};
    CuSizes found = {0};
    CU_EACH (const CuSize, crate, subject->program->crates) {
        bool skip =
            crate->size < WORTH_MENTIONING_BYTES || cu_equal(crate->name, subject->program->name);
        for (size_t i = 0; i < CU_LENGTH(unavoidable); i++)
            skip |= cu_is(crate->name, unavoidable[i]);
        if (!skip)
            *CU_APPEND(subject->arena, found) = *crate;
    }
    return totalled(subject, found);
}

static bool is_anchor(CuText name) {
    return cu_contains(name, "anchor_lang::");
}

static CuText framework(const Subject *subject) {
    CuText named = functions_where(subject, is_anchor);
    if (named.length || !occurrences_in_data(subject, CU_TEXT("AnchorError")))
        return named;
    return CU_TEXT("the read-only data holds Anchor's error messages");
}

static CuText largest_functions(const Subject *subject) {
    CuSizes largest = {0};
    CU_EACH (const CuFunction, function, subject->program->functions)
        if (largest.count < NAMED && function->size >= WORTH_MENTIONING_BYTES)
            *CU_APPEND(subject->arena, largest) = (CuSize){function->name, function->size};
    return totalled(subject, largest);
}

static CuText largest_constants(const Subject *subject) {
    CuSizes largest = {0};
    CU_EACH (const CuSize, constant, subject->program->constants)
        if (largest.count < NAMED && constant->size >= WORTH_MENTIONING_BYTES / 4)
            *CU_APPEND(subject->arena, largest) = *constant;
    return totalled(subject, largest);
}

static CuText unnamed_functions(const Subject *subject) {
    uint64_t count = 0;
    CU_EACH (const CuFunction, function, subject->program->functions)
        count += function->unnamed;
    return count ? cu_format(subject->arena, "%s of %s functions have no symbol",
                             cu_grouped(count).text,
                             cu_grouped(subject->program->functions.count).text)
                 : (CuText){0};
}

static const struct Cause {
    const char *id;
    CuSeverity severity;
    CuText (*evidence)(const Subject *subject); /* absent when it does not apply */
    const char *title;
    const char *recommendation;
} causes[] = {
    {"frame_overflow", CU_SEVERITY_ERROR, frame_overflow, "A stack frame is over 4,096 bytes",
     "The compiler only warns, and with fixed frames the program faults or corrupts memory. Box "
     "large values, and mark handlers #[inline(never)] so that LTO does not merge their frames."},
    {"frame_near_limit", CU_SEVERITY_WARNING, frame_near_limit,
     "A stack frame is close to 4,096 bytes",
     "One more local, or turning LTO on, may take it over. Box large values, or give the "
     "entrypoint a smaller account array: each slot is 8 bytes."},
    {"debug_sections", CU_SEVERITY_WARNING, debug_sections, "Debug sections are left in",
     "Deploy the stripped file from target/deploy, and keep this one for --symbols."},
    {"symbols_left_in", CU_SEVERITY_WARNING, symbols, "The symbol table is left in",
     "The runtime never reads it. Strip it with `llvm-objcopy --strip-all`."},
    {"trailing_bytes", CU_SEVERITY_WARNING, trailing_bytes, "Bytes follow the end of the program",
     "A dump of an account includes its spare room. Cut that off before deploying the file."},
    {"formatting_code", CU_SEVERITY_WARNING, formatting, "Formatting code is linked in",
     "One formatted message or panic brings in core::fmt. Log fixed strings, and put the rest "
     "behind a feature."},
    {"panic_code", CU_SEVERITY_INFO, panicking, "Panic code is linked in",
     "Return errors in place of unwrap, expect and unchecked indexing, and use a panic handler "
     "that prints nothing."},
    {"source_locations", CU_SEVERITY_INFO, source_locations, "Source locations are stored",
     "Each panic and #[track_caller] call keeps its file, line and column. Keep them to debug "
     "builds, as -Zlocation-detail=none does."},
    {"log_sites", CU_SEVERITY_INFO, log_sites, "Many places log a message",
     "A branch that logs cannot be merged with others that return the same error. Drop messages "
     "that say no more than the error code does."},
    {"inclusive_ranges", CU_SEVERITY_INFO, inclusive_ranges, "Slices are taken by inclusive range",
     "Write [..n + 1] for [..=n]: it inlines to a few instructions."},
    {"error_conversion", CU_SEVERITY_INFO, error_conversion,
     "ProgramError is converted out of line",
     "Convert it inline in the entrypoint, so that constant errors fold to their codes. Let shared "
     "checks return bool, and build the error at the call."},
    {"account_reader", CU_SEVERITY_INFO, account_reader, "The general account reader is linked in",
     "If no instruction takes more than four accounts, bound the entrypoint's array at one more "
     "than the most. With few instructions, dispatch first and read only the accounts needed."},
    {"syscall_arrays", CU_SEVERITY_INFO, syscall_arrays,
     "Large frames are built for CPIs or addresses",
     "Every store to an array that a syscall can see is kept. Size arrays of seeds, signers and "
     "accounts by what the call uses."},
    {"generic_copies", CU_SEVERITY_INFO, copies, "Generic functions are compiled more than once",
     "Move the part that does not depend on the type into a plain function."},
    {"dependencies", CU_SEVERITY_INFO, dependencies, "Other crates add code",
     "Turn off their default features, and link only one crate for each job."},
    {"framework", CU_SEVERITY_INFO, framework, "It is built on Anchor",
     "Its no-idl and no-log-ix-name features save bytes. Measure LTO both ways: it can make an "
     "Anchor program larger."},
    {"relocations", CU_SEVERITY_INFO, relocations, "Relocations take room",
     "Each use of a constant's address, each syscall and some calls cost 16 bytes more. A helper "
     "pays for itself only when many places share it. sBPF v3 has no relocations."},
    {"unused_sections", CU_SEVERITY_INFO, unused_sections, "Some sections are never read",
     "Current platform tools leave them out; build it again with those."},
    {"largest_functions", CU_SEVERITY_INFO, largest_functions, "The largest functions",
     "Look in them for helpers that are inlined many times."},
    {"largest_constants", CU_SEVERITY_INFO, largest_constants, "The largest read-only data",
     "Shorten messages, and compute tables or keep them in an account."},
    {"unnamed_functions", CU_SEVERITY_INFO, unnamed_functions, "Functions have no names",
     "Give --symbols the unstripped build, for names, crates and more advice."},
};

void cu_advise_on_program(CuArena *arena, const CuImage *image, CuProgram *program) {
    Subject subject = {arena, image, program};
    for (const struct Cause *cause = causes; cause < causes + CU_LENGTH(causes); cause++) {
        CuDiagnostic diagnostic = {.id = cu_text(cause->id),
                                   .title = cu_text(cause->title),
                                   .severity = cause->severity,
                                   .evidence = cause->evidence(&subject),
                                   .recommendation = cu_text(cause->recommendation)};
        if (diagnostic.evidence.length)
            *CU_APPEND(arena, program->diagnostics) = diagnostic;
    }
}
