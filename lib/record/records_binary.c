#include "records.h"

static const CuField size_fields[] = {
    CU_FIELD(CuSize, name, CU_REQUIRED, "Of a section, a crate or a constant."),
    CU_FIELD(CuSize, size, CU_REQUIRED, "In bytes."),
};
static const CuSchema size_schema = CU_SCHEMA("size", CuSize, size_fields);

static const CuField bare_size_fields[] = {CU_FIELD(CuSize, size, CU_ALWAYS, NULL)};
static const CuSchema bare_size_schema = CU_SCHEMA_AS(CU_AS_VALUE, CuSize, bare_size_fields);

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
    CU_FIELD(CuFunction, frame_is_lower_bound, CU_OPTIONAL,
             "The frame ends in an object whose size the code does not show."),
};
static const CuSchema function_schema = CU_SCHEMA("function", CuFunction, function_fields);

static const CuField growth_fields[] = {
    CU_FIELD(CuGrowth, name, CU_REQUIRED, "Of a section, a crate or a function."),
    CU_FIELD(CuGrowth, delta_bytes, CU_REQUIRED, "The change in its size."),
    CU_FIELD(CuGrowth, baseline_bytes, CU_OPTIONAL, "Absent when it is new."),
    CU_FIELD(CuGrowth, current_bytes, CU_OPTIONAL, "Absent when it is gone."),
};
static const CuSchema growth_schema = CU_SCHEMA("growth", CuGrowth, growth_fields);

static const CuField change_fields[] = {
    CU_FIELD(CuSizeChange, baseline_size, CU_REQUIRED, "Of the earlier build, in bytes."),
    CU_FIELD(CuSizeChange, delta_bytes, CU_REQUIRED, "The size now, less that."),
    CU_FIELD(CuSizeChange, delta_pct, CU_OPTIONAL, "Absent when the baseline is 0."),
    CU_FIELD(CuSizeChange, delta_lamports, CU_ALWAYS, "The change in rent."),
    CU_NESTED(CuSizeChange, sections, CU_OPTIONAL, LIST, growth_schema,
              "Those that changed, greatest growth first. They add up to delta_bytes."),
    CU_NESTED(CuSizeChange, crates, CU_OPTIONAL, LIST, growth_schema, "The same for crates."),
    CU_NESTED(CuSizeChange, functions, CU_OPTIONAL, LIST, growth_schema,
              "The same for functions. Those of one name count as one."),
};
static const CuSchema change_schema = CU_SCHEMA("size_change", CuSizeChange, change_fields);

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
    CU_FIELD(CuProgram, max_frame_is_lower_bound, CU_OPTIONAL,
             "Some function's frame may be larger than max_frame_bytes."),
    CU_NESTED(CuProgram, sections, CU_ALWAYS, LIST, size_schema,
              "Largest first. With `(headers and padding)` they add up to size."),
    CU_NESTED(CuProgram, crates, CU_OPTIONAL, LIST, size_schema,
              "The bytes of code by Rust crate, largest first. `(other)` has the rest."),
    CU_NESTED(CuProgram, functions, CU_ALWAYS, LIST, function_schema, "Largest first."),
    CU_NESTED(CuProgram, constants, CU_OPTIONAL, LIST, size_schema,
              "The largest pieces of read-only data."),
    CU_NESTED(CuProgram, diagnostics, CU_OPTIONAL, LIST, cu_diagnostic_schema,
              "What makes it large or unsafe, and what to do."),
    CU_NESTED(CuProgram, baseline_comparison, CU_OPTIONAL, POINTER, change_schema,
              "Against the baseline, or the first file of `cu-elf --diff`."),
    CU_ENUM(CuProgram, status, CU_OPTIONAL, cu_status_names, "The worst of its results."),
    CU_NESTED(CuProgram, policy_results, CU_OPTIONAL, LIST, cu_policy_result_schema,
              "One for each limit that applies."),
    CU_NESTED(CuProgram, verdicts, CU_OPTIONAL, LIST, cu_verdict_schema, "Why it fails the run."),
};
const CuSchema cu_program_schema = CU_OPEN_SCHEMA("program", CuProgram, program_fields);

static const CuField entry_fields[] = {
    CU_FIELD(CuProgramEntry, size, CU_REQUIRED, "In bytes."),
    CU_FIELD(CuProgramEntry, sha256, CU_ALWAYS, "Of the file, in hex."),
    CU_NESTED(CuProgramEntry, sections, CU_OPTIONAL, MAP, bare_size_schema, "Bytes by section."),
    CU_NESTED(CuProgramEntry, crates, CU_OPTIONAL, MAP, bare_size_schema, "Bytes by crate."),
    CU_NESTED(CuProgramEntry, functions, CU_OPTIONAL, MAP, bare_size_schema, "Bytes by function."),
};
const CuSchema cu_program_entry_schema =
    CU_OPEN_SCHEMA("program_entry", CuProgramEntry, entry_fields);

static const CuField function_cost_fields[] = {
    CU_FIELD(CuFunctionCost, name, CU_REQUIRED,
             "A function, a syscall or `(unattributed)`. A `;` in it is written as `,`."),
    CU_FIELD(CuFunctionCost, self_units, CU_REQUIRED, "Without its callees and syscalls."),
    CU_FIELD(CuFunctionCost, inclusive_units, CU_ALWAYS, "With them. Recursion counts once."),
    CU_FIELD(CuFunctionCost, calls, CU_ALWAYS,
             "How many times it was entered; 0 when that is not known."),
    CU_FIELD(CuFunctionCost, syscall, CU_OPTIONAL, "It is the runtime's, and its CU are a price."),
};
static const CuSchema function_cost_schema =
    CU_SCHEMA("function_cost", CuFunctionCost, function_cost_fields);

static const CuField stack_fields[] = {
    CU_FIELD(CuStackCost, stack, CU_REQUIRED, "Names from the entrypoint down, joined by `;`."),
    CU_FIELD(CuStackCost, units, CU_REQUIRED, "The CU spent in the last of them."),
};
static const CuSchema stack_schema = CU_SCHEMA("stack_cost", CuStackCost, stack_fields);

static const CuField line_fields[] = {
    CU_FIELD(CuLineCost, file, CU_REQUIRED,
             "As the debug information names it; in source_lines, relative to the project."),
    CU_FIELD(CuLineCost, line, CU_REQUIRED, "From 1."),
    CU_FIELD(CuLineCost, function, CU_OPTIONAL, "The function that holds its code."),
    CU_FIELD(CuLineCost, units, CU_REQUIRED, "Its instructions and their syscalls."),
    CU_FIELD(CuLineCost, text, CU_OPTIONAL, "Its source, without the indent."),
};
static const CuSchema line_schema = CU_SCHEMA("line_cost", CuLineCost, line_fields);

static const CuField saving_fields[] = {
    CU_FIELD(CuSaving, id, CU_REQUIRED, "The kind of saving, such as `bump_search`."),
    CU_FIELD(CuSaving, units, CU_ALWAYS,
             "The CU that a call would save. 0 for a search that rejected no bump."),
    CU_FIELD(CuSaving, file, CU_OPTIONAL, "Relative to the project."),
    CU_FIELD(CuSaving, line, CU_OPTIONAL, "From 1."),
    CU_FIELD(CuSaving, function, CU_OPTIONAL, "The function that holds the code."),
    CU_FIELD(CuSaving, text, CU_OPTIONAL, "The line's source, without the indent."),
};
const CuSchema cu_saving_schema = CU_SCHEMA("saving", CuSaving, saving_fields);

static const CuField line_run_fields[] = {
    CU_FIELD(CuRunCount, line, CU_REQUIRED, NULL),
    CU_FIELD(CuRunCount, runs, CU_REQUIRED, NULL),
};
static const CuSchema line_run_schema = CU_SCHEMA_AS(CU_AS_TUPLE, CuRunCount, line_run_fields);

static const CuField function_run_fields[] = {
    CU_FIELD(CuRunCount, name, CU_REQUIRED, "Demangled."),
    CU_FIELD(CuRunCount, line, CU_REQUIRED, "Its first."),
    CU_FIELD(CuRunCount, runs, CU_OPTIONAL, "1 when it ran."),
};
static const CuSchema function_run_schema =
    CU_SCHEMA("function_run", CuRunCount, function_run_fields);

static const CuField coverage_fields[] = {
    CU_FIELD(CuFileCoverage, file, CU_REQUIRED, "Relative to the project."),
    CU_NESTED(CuFileCoverage, lines, CU_OPTIONAL, LIST, line_run_schema,
              "Each is a line's number, and how often its busiest instruction ran."),
    CU_NESTED(CuFileCoverage, functions, CU_OPTIONAL, LIST, function_run_schema, "Inlined or not."),
};
static const CuSchema coverage_schema = CU_SCHEMA("file_coverage", CuFileCoverage, coverage_fields);

static const CuField traced_frame_fields[] = {
    CU_FIELD(CuTracedFrame, line, CU_REQUIRED, "Of its transaction in the capture."),
    CU_FIELD(CuTracedFrame, remaining, CU_REQUIRED, "The CU that were left when it began."),
};
static const CuSchema traced_frame_schema =
    CU_SCHEMA("traced_frame", CuTracedFrame, traced_frame_fields);

static const CuField profile_fields[] = {
    CU_FIELD(CuProfile, program, CU_OPTIONAL, "The stem of the program's file."),
    CU_FIELD(CuProfile, program_id, CU_OPTIONAL, "The address that it ran at."),
    CU_FIELD(CuProfile, third_party, CU_OPTIONAL,
             "The project has the program's file, and does not build it."),
    CU_FIELD(CuProfile, scenario, CU_OPTIONAL, "The scenario that was traced."),
    CU_FIELD(CuProfile, trace, CU_OPTIONAL, "The stem of the trace's files."),
    CU_FIELD(CuProfile, steps, CU_OPTIONAL, "The instructions that ran."),
    CU_FIELD(CuProfile, stopped, CU_OPTIONAL,
             "It faulted or ran out of CU, so its last steps may not have been charged in full."),
    CU_FIELD(CuProfile, total_units, CU_REQUIRED, "The frame's own CU."),
    CU_ENUM(CuProfile, total_basis, CU_OPTIONAL, cu_basis_names,
            "`reported` when a log gave the total, `lower_bound` when a price is unknown."),
    CU_FIELD(CuProfile, priced_on, CU_OPTIONAL,
             "The runtime that the call was replayed on, when another one was recorded. The "
             "frame's own CU may then differ from total_units."),
    CU_FIELD(CuProfile, unpriced_syscalls, CU_OPTIONAL,
             "Those that may have cost more than they are shown to."),
    CU_FIELD(CuProfile, unattributed_units, CU_OPTIONAL,
             "What the log shows beyond the trace. It is part of total_units."),
    CU_NESTED(CuProfile, functions, CU_ALWAYS, LIST, function_cost_schema,
              "Most expensive first. Their self_units add up to total_units."),
    CU_NESTED(CuProfile, stacks, CU_ALWAYS, LIST, stack_schema,
              "Sorted by name. They add up to total_units."),
    CU_NESTED(CuProfile, lines, CU_OPTIONAL, LIST, line_schema,
              "The most expensive lines of any source, when there is debug information."),
    CU_FIELD(CuProfile, id, CU_OPTIONAL,
             "A hash of its costs, which stays the same when lines only move."),
    CU_FIELD(CuProfile, test, CU_OPTIONAL, "The first test that made this invocation."),
    CU_FIELD(CuProfile, calls, CU_OPTIONAL,
             "How many equal invocations it stands for. Absent means one."),
    CU_FIELD(CuProfile, stripped, CU_OPTIONAL,
             "No symbols were found, so its functions are named by their code."),
    CU_FIELD(CuProfile, peak_heap_bytes, CU_OPTIONAL, "How much of the heap it used."),
    CU_FIELD(CuProfile, peak_call_depth, CU_OPTIONAL,
             "The most functions that were on its stack at once."),
    CU_NESTED(CuProfile, source_stacks, CU_OPTIONAL, LIST, stack_schema,
              "The stacks, with the functions that were inlined. They add up to total_units."),
    CU_NESTED(CuProfile, source_functions, CU_OPTIONAL, LIST, function_cost_schema,
              "The project's own functions, inlined or not, most expensive first. Here self_units "
              "include the libraries and syscalls that a function calls."),
    CU_NESTED(CuProfile, source_lines, CU_OPTIONAL, LIST, line_schema,
              "Each cost at the nearest line of the project's own source, most expensive first."),
    CU_NESTED(CuProfile, helper_calls, CU_OPTIONAL, LIST, line_schema,
              "For each of the project's functions that several lines call, its cost with its "
              "callees under each of those lines. Here `function` is the one that is called."),
    CU_NESTED(CuProfile, library_calls, CU_OPTIONAL, LIST, line_schema,
              "The three most expensive lines, split by the library function or syscall that they "
              "call, which is `function`."),
    CU_NESTED(CuProfile, source_runs, CU_OPTIONAL, LIST, coverage_schema,
              "The lines and functions of the project's source that ran."),
    CU_NESTED(CuProfile, source_files, CU_OPTIONAL, LIST, coverage_schema,
              "All of them that the program has code for. One profile of each program has this."),
    CU_NESTED(CuProfile, savings, CU_OPTIONAL, LIST, cu_saving_schema,
              "What could be saved, by kind and place."),
    CU_NESTED(CuProfile, diagnostics, CU_OPTIONAL, LIST, cu_diagnostic_schema,
              "Possible savings, and warnings near the runtime's limits."),
    CU_NESTED(CuProfile, frames, CU_OPTIONAL, LIST, traced_frame_schema,
              "Only in the `.profiles` file of an older release: the calls that it is of."),
};
const CuSchema cu_profile_schema = CU_OPEN_SCHEMA("profile", CuProfile, profile_fields);

static const CuField kept_profile_fields[] = {
    CU_FIELD(CuKeptProfile, program, CU_OPTIONAL, "The stem of the program's file."),
    CU_NESTED(CuKeptProfile, functions, CU_ALWAYS, MAP, cu_cost_schema,
              "The own CU of each function. A syscall is `CALLER > SYSCALL`."),
    CU_FIELD(
        CuKeptProfile, lines, CU_OPTIONAL,
        "For each source function, `HASH:CU` for each line, where HASH is of the line's text."),
};
const CuSchema cu_kept_profile_schema =
    CU_SCHEMA("kept_profile", CuKeptProfile, kept_profile_fields);

static const CuField code_blame_fields[] = {
    CU_FIELD(CuCodeBlame, name, CU_REQUIRED, "Of the function or the syscall."),
    CU_FIELD(CuCodeBlame, file, CU_OPTIONAL,
             "Relative to the project. Absent when the row has no place in today's source."),
    CU_FIELD(CuCodeBlame, line, CU_OPTIONAL, "In today's source, from 1."),
    CU_FIELD(CuCodeBlame, text, CU_OPTIONAL, "That line's source."),
    CU_FIELD(CuCodeBlame, delta_units, CU_REQUIRED, "The change in its cost."),
    CU_FIELD(CuCodeBlame, baseline_units, CU_OPTIONAL, "Absent when it is new."),
    CU_FIELD(CuCodeBlame, current_units, CU_OPTIONAL, "Absent when it is gone."),
};
static const CuSchema code_blame_schema = CU_SCHEMA("code_blame", CuCodeBlame, code_blame_fields);

static const CuField code_change_fields[] = {
    CU_NESTED(CuCodeChange, functions, CU_OPTIONAL, LIST, code_blame_schema,
              "By the project's own functions, inlined or not. Largest change first."),
    CU_NESTED(CuCodeChange, lines, CU_OPTIONAL, LIST, code_blame_schema,
              "The same by source line."),
    CU_NESTED(CuCodeChange, syscalls, CU_OPTIONAL, LIST, code_blame_schema,
              "The same by syscall, with one row for the virtual machine's own steps."),
};
const CuSchema cu_code_change_schema = CU_SCHEMA("code_change", CuCodeChange, code_change_fields);
