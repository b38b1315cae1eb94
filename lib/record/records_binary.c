#include "records.h"

static const CuField size_fields[] = {
    CU_FIELD(CuSize, name, CU_REQUIRED, "Of a section, a crate or a constant."),
    CU_FIELD(CuSize, size, CU_REQUIRED, "In bytes."),
};
static const CuShape size_shape = CU_SHAPE("size", CuSize, size_fields);

static const CuField bare_size_fields[] = {CU_FIELD(CuSize, size, CU_ALWAYS, NULL)};
static const CuShape bare_size_shape = CU_SHAPE_AS(CU_AS_VALUE, CuSize, bare_size_fields);

static const CuField function_fields[] = {
    CU_FIELD(CuFunction, name, CU_REQUIRED, "Demangled, and without its hash."),
    CU_FIELD(CuFunction, crate, CU_OPTIONAL, "The Rust crate that defines it."),
    CU_FIELD(CuFunction, address, CU_ALWAYS, "As in the symbol table."),
    CU_FIELD(CuFunction, size, CU_REQUIRED, "In bytes."),
    CU_FIELD(CuFunction, frame_bytes, CU_ALWAYS, "The stack that its own code uses."),
    CU_FIELD(CuFunction, estimated_cu, CU_ALWAYS,
             "An estimate: each instruction once and each syscall at its least, without callees."),
    CU_FIELD(CuFunction, syscalls, CU_OPTIONAL, "Those that it calls itself."),
    CU_FIELD(CuFunction, unnamed, CU_OPTIONAL,
             "It has no symbol, so its name is `fn_` and a hash of its code."),
};
static const CuShape function_shape = CU_SHAPE("function", CuFunction, function_fields);

static const CuField growth_fields[] = {
    CU_FIELD(CuGrowth, name, CU_REQUIRED, "Of a section, a crate or a function."),
    CU_FIELD(CuGrowth, delta_bytes, CU_REQUIRED, "The change in its size."),
    CU_FIELD(CuGrowth, baseline_bytes, CU_OPTIONAL, "Absent when it is new."),
    CU_FIELD(CuGrowth, current_bytes, CU_OPTIONAL, "Absent when it is gone."),
};
static const CuShape growth_shape = CU_SHAPE("growth", CuGrowth, growth_fields);

static const CuField change_fields[] = {
    CU_FIELD(CuSizeChange, baseline_size, CU_REQUIRED, "Of the earlier build, in bytes."),
    CU_FIELD(CuSizeChange, delta_bytes, CU_REQUIRED, "The size now, less that."),
    CU_FIELD(CuSizeChange, delta_pct, CU_OPTIONAL, "Absent when the baseline is 0."),
    CU_FIELD(CuSizeChange, delta_lamports, CU_ALWAYS, "The change in rent."),
    CU_NESTED(CuSizeChange, sections, CU_OPTIONAL, LIST, growth_shape,
              "Those that changed, greatest growth first. They add up to delta_bytes."),
    CU_NESTED(CuSizeChange, crates, CU_OPTIONAL, LIST, growth_shape, "The same for crates."),
    CU_NESTED(CuSizeChange, functions, CU_OPTIONAL, LIST, growth_shape,
              "The same for functions. Those of one name count as one."),
};
static const CuShape change_shape = CU_SHAPE("size_change", CuSizeChange, change_fields);

static const CuField program_fields[] = {
    CU_FIELD(CuProgram, name, CU_REQUIRED, "The file's stem."),
    CU_FIELD(CuProgram, file, CU_OPTIONAL, "Its path, as given."),
    CU_FIELD(CuProgram, size, CU_REQUIRED, "In bytes."),
    CU_FIELD(CuProgram, sha256, CU_ALWAYS, "Of the file, in hex."),
    CU_FIELD(CuProgram, machine, CU_OPTIONAL, "The ELF machine number: 247 or 263."),
    CU_FIELD(CuProgram, sbpf_version, CU_ALWAYS, "0 to 3."),
    CU_FIELD(CuProgram, stripped, CU_ALWAYS, "The file has no symbol table."),
    CU_FIELD(CuProgram, instruction_count, CU_ALWAYS, "A 16-byte load counts as one."),
    CU_FIELD(CuProgram, lamports_per_byte, CU_ALWAYS, "The rate of rent."),
    CU_FIELD(CuProgram, rent_lamports, CU_ALWAYS,
             "The rent-exempt balance of its program data account."),
    CU_FIELD(CuProgram, max_frame_bytes, CU_OPTIONAL, "The largest frame_bytes of its functions."),
    CU_NESTED(CuProgram, sections, CU_ALWAYS, LIST, size_shape,
              "Largest first. With `(headers and padding)` they add up to size."),
    CU_NESTED(CuProgram, crates, CU_OPTIONAL, LIST, size_shape,
              "The bytes of code by Rust crate, largest first. `(other)` has the rest."),
    CU_NESTED(CuProgram, functions, CU_ALWAYS, LIST, function_shape, "Largest first."),
    CU_NESTED(CuProgram, constants, CU_OPTIONAL, LIST, size_shape,
              "The largest pieces of read-only data."),
    CU_NESTED(CuProgram, diagnostics, CU_OPTIONAL, LIST, cu_diagnostic_shape,
              "What makes it large or unsafe, and what to do."),
    CU_NESTED(CuProgram, baseline_comparison, CU_OPTIONAL, POINTER, change_shape,
              "Against the baseline, or the first file of `cu-elf --diff`."),
    CU_ENUM(CuProgram, status, CU_OPTIONAL, cu_status_names, "The worst of its results."),
    CU_NESTED(CuProgram, policy_results, CU_OPTIONAL, LIST, cu_policy_result_shape,
              "One for each limit that applies."),
    CU_NESTED(CuProgram, verdicts, CU_OPTIONAL, LIST, cu_verdict_shape, "Why it fails the run."),
};
const CuShape cu_program_shape = CU_OPEN_SHAPE("program", CuProgram, program_fields);

static const CuField entry_fields[] = {
    CU_FIELD(CuProgramEntry, size, CU_REQUIRED, "In bytes."),
    CU_FIELD(CuProgramEntry, sha256, CU_ALWAYS, "Of the file, in hex."),
    CU_NESTED(CuProgramEntry, sections, CU_OPTIONAL, MAP, bare_size_shape, "Bytes by section."),
    CU_NESTED(CuProgramEntry, crates, CU_OPTIONAL, MAP, bare_size_shape, "Bytes by crate."),
    CU_NESTED(CuProgramEntry, functions, CU_OPTIONAL, MAP, bare_size_shape, "Bytes by function."),
};
const CuShape cu_program_entry_shape = CU_OPEN_SHAPE("program_entry", CuProgramEntry, entry_fields);

static const CuField function_cost_fields[] = {
    CU_FIELD(CuFunctionCost, name, CU_REQUIRED,
             "A function, a syscall or `(unattributed)`. A `;` in it is written as `,`."),
    CU_FIELD(CuFunctionCost, self_units, CU_REQUIRED, "Without its callees and syscalls."),
    CU_FIELD(CuFunctionCost, inclusive_units, CU_ALWAYS, "With them. Recursion counts once."),
    CU_FIELD(CuFunctionCost, calls, CU_ALWAYS, "How many times it was entered."),
    CU_FIELD(CuFunctionCost, syscall, CU_OPTIONAL, "It is the runtime's, and its CU are a price."),
};
static const CuShape function_cost_shape =
    CU_SHAPE("function_cost", CuFunctionCost, function_cost_fields);

static const CuField stack_fields[] = {
    CU_FIELD(CuStackCost, stack, CU_REQUIRED, "Names from the entrypoint down, joined by `;`."),
    CU_FIELD(CuStackCost, units, CU_REQUIRED, "The CU spent in the last of them."),
};
static const CuShape stack_shape = CU_SHAPE("stack_cost", CuStackCost, stack_fields);

static const CuField line_fields[] = {
    CU_FIELD(CuLineCost, file, CU_REQUIRED, "As the debug information names it."),
    CU_FIELD(CuLineCost, line, CU_REQUIRED, "From 1."),
    CU_FIELD(CuLineCost, function, CU_OPTIONAL, "The function that holds its code."),
    CU_FIELD(CuLineCost, units, CU_REQUIRED, "Its instructions and their syscalls."),
};
static const CuShape line_shape = CU_SHAPE("line_cost", CuLineCost, line_fields);

static const CuField profile_fields[] = {
    CU_FIELD(CuProfile, program, CU_OPTIONAL, "The stem of the program's file."),
    CU_FIELD(CuProfile, program_id, CU_OPTIONAL, "The address that it ran at."),
    CU_FIELD(CuProfile, scenario, CU_OPTIONAL, "The scenario that was traced."),
    CU_FIELD(CuProfile, trace, CU_OPTIONAL, "The stem of the trace's files."),
    CU_FIELD(CuProfile, steps, CU_OPTIONAL, "The instructions that ran."),
    CU_FIELD(CuProfile, stopped, CU_OPTIONAL,
             "It faulted or ran out of CU, so its last steps may not have been charged in full."),
    CU_FIELD(CuProfile, total_units, CU_REQUIRED, "The frame's own CU."),
    CU_ENUM(CuProfile, total_basis, CU_OPTIONAL, cu_basis_names,
            "`reported` when a log gave the total, `lower_bound` when a price is unknown."),
    CU_FIELD(CuProfile, unpriced_syscalls, CU_OPTIONAL,
             "Those that may have cost more than they are shown to."),
    CU_FIELD(CuProfile, unattributed_units, CU_OPTIONAL,
             "What the log shows beyond the trace. It is part of total_units."),
    CU_NESTED(CuProfile, functions, CU_ALWAYS, LIST, function_cost_shape,
              "Dearest first. Their self_units add up to total_units."),
    CU_NESTED(CuProfile, stacks, CU_ALWAYS, LIST, stack_shape,
              "Sorted by name. They add up to total_units."),
    CU_NESTED(CuProfile, lines, CU_OPTIONAL, LIST, line_shape,
              "The dearest source lines, when there is debug information."),
};
const CuShape cu_profile_shape = CU_OPEN_SHAPE("profile", CuProfile, profile_fields);
