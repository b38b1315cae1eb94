#include "records.h"

const char *const cu_outcome_names[] = {"success", "failed", "unknown", NULL};
const char *const cu_expected_names[] = {"success", "failure", NULL};
const char *const cu_basis_names[] = {"reported", "derived", "lower_bound", NULL};
const char *const cu_damage_names[] = {"truncated",    "incomplete",   "interleaved", "no_logs",
                                       "not_measured", "inconsistent", NULL};
const char *const cu_level_names[] = {"high", "medium", "low", "unknown", NULL};
static const char *const attribution_names[] = {"log-delta", "estimated", "unknown", NULL};

static const CuField source_fields[] = {
    CU_FIELD(CuSource, file, CU_ALWAYS, "The input's path, or `-`."),
    CU_FIELD(CuSource, line, CU_ALWAYS, "Counted from 1."),
};
const CuSchema cu_source_schema = CU_SCHEMA("place", CuSource, source_fields);

static const CuField warning_fields[] = {
    CU_FIELD(CuWarning, code, CU_REQUIRED,
             "A kind of damage, `lower_bound` or `unbalanced_markers`."),
    CU_FIELD(CuWarning, message, CU_ALWAYS, "The cause and the fix."),
    CU_FIELD(CuWarning, line, CU_ALWAYS, "Where it first showed."),
};
static const CuSchema warning_schema = CU_SCHEMA("warning", CuWarning, warning_fields);

static const CuField named_error_fields[] = {
    CU_FIELD(CuNamedError, name, CU_ALWAYS, "From the AnchorError line or the IDL."),
    CU_FIELD(CuNamedError, code, CU_OPTIONAL, "The custom error number."),
    CU_FIELD(CuNamedError, message, CU_OPTIONAL, "The error's own text."),
    CU_FIELD(CuNamedError, account, CU_OPTIONAL, "The account that caused it."),
    CU_FIELD(CuNamedError, constraint, CU_OPTIONAL, "The Anchor constraint that it broke."),
};
static const CuSchema named_error_schema =
    CU_SCHEMA("named_error", CuNamedError, named_error_fields);

static const CuField search_fields[] = {
    CU_FIELD(CuSearch, count, CU_ALWAYS, "How many searches for a program address it makes."),
    CU_FIELD(CuSearch, try_cu, CU_ALWAYS, "What each bump that they reject costs."),
};
static const CuSchema search_schema = CU_SCHEMA("search", CuSearch, search_fields);

static const CuField footprint_fields[] = {
    CU_FIELD(CuFootprint, version_1, CU_OPTIONAL, "The message is of version 1."),
    CU_FIELD(CuFootprint, heap_bytes, CU_OPTIONAL,
             "The heap size that the message or the test's runtime sets."),
    CU_FIELD(CuFootprint, data_limit, CU_OPTIONAL,
             "The loaded accounts' data size that the message requests."),
    CU_FIELD(CuFootprint, loaded_bytes, CU_OPTIONAL, "That size as the runtime counts it."),
    CU_FIELD(CuFootprint, absent_accounts, CU_OPTIONAL, "How many of its accounts did not exist."),
};
const CuSchema cu_footprint_schema = CU_SCHEMA("footprint", CuFootprint, footprint_fields);

static const CuField annotation_fields[] = {
    CU_FIELD(CuAnnotation, program_hash, CU_OPTIONAL, "A hash of the program's ELF file."),
    CU_FIELD(CuAnnotation, profile, CU_OPTIONAL, "The id of its profile."),
    CU_FIELD(CuAnnotation, luck, CU_OPTIONAL, "What it spent on rejected bumps, without its CPIs."),
    CU_NESTED(CuAnnotation, searches, CU_OPTIONAL, LIST, search_schema,
              "All that it makes, when its luck is known."),
};
const CuSchema cu_annotation_schema = CU_SCHEMA("annotation", CuAnnotation, annotation_fields);

static const CuField frame_fields[] = {
    CU_FIELD(CuFrame, program_id, CU_REQUIRED, "The address; `unknown` when the log lost it."),
    CU_FIELD(CuFrame, label, CU_OPTIONAL, "The program's name."),
    CU_FIELD(CuFrame, instruction, CU_OPTIONAL, "The instruction's name."),
    CU_FIELD(CuFrame, data, CU_OPTIONAL, "The first 32 bytes of the instruction data, in hex."),
    CU_FIELD(CuFrame, line, CU_ALWAYS, "The line of its `invoke`."),
    CU_FIELD(CuFrame, depth, CU_ALWAYS, "1 at the top level."),
    CU_ENUM(CuFrame, status, CU_ALWAYS, cu_outcome_names,
            "`unknown` when the log does not end it."),
    CU_FIELD(CuFrame, error, CU_OPTIONAL, "The text after `failed: `."),
    CU_NESTED(CuFrame, named_error, CU_OPTIONAL, POINTER, named_error_schema, "The error by name."),
    CU_FIELD(CuFrame, units_consumed, CU_OPTIONAL, "Its cost, with its CPIs."),
    CU_ENUM(CuFrame, basis, CU_OPTIONAL, cu_basis_names, "How units_consumed is known."),
    CU_FIELD(CuFrame, self_units, CU_OPTIONAL, "Its cost less its children's."),
    CU_FIELD(CuFrame, units_at_fault, CU_OPTIONAL,
             "What it had spent when the VM faulted. The runtime then charges all that is left."),
    CU_FIELD(CuFrame, remaining, CU_OPTIONAL, "What the transaction had left when it began."),
    CU_ENUM(CuFrame, damage, CU_OPTIONAL, cu_damage_names,
            "Why this frame, or one in it, is unsound."),
    CU_FIELD(CuFrame, unbalanced, CU_OPTIONAL, "It succeeded, and its markers do not pair up."),
    CU_FIELD(CuFrame, markers, CU_OPTIONAL, "How many scope markers it logged."),
    CU_FIELD(CuFrame, marker_cu, CU_OPTIONAL,
             "What its own markers and readings cost: an estimate."),
    CU_FIELD(CuFrame, accounts, CU_OPTIONAL, "The names of its accounts, from the IDL."),
    CU_FIELD(CuFrame, events, CU_OPTIONAL, "The names of the events it emitted, from the IDL."),
    CU_FIELD(
        CuFrame, logs, CU_OPTIONAL,
        "Its own lines, whole. In a scenario's call_tree they are shortened as cu-profiler does."),
    CU_FIELD(CuFrame, log_index, CU_ALWAYS, "How many of the parent's logs come before it."),
    CU_NESTED(CuFrame, annotation, CU_OPTIONAL, POINTER, cu_annotation_schema,
              "What a recording knows of it besides its log."),
    CU_NESTED(CuFrame, children, CU_OPTIONAL, LIST, cu_frame_schema, "Its CPIs, in order."),
};
const CuSchema cu_frame_schema = CU_OPEN_SCHEMA("frame", CuFrame, frame_fields);

static const CuField scope_fields[] = {
    CU_FIELD(CuScope, name, CU_REQUIRED, "The marker's name, or the label of a segment."),
    CU_FIELD(CuScope, frame, CU_ALWAYS,
             "The index of its instruction, then of each child down to its frame."),
    CU_FIELD(CuScope, parent, CU_OPTIONAL, "The scope around it, which may be in a caller."),
    CU_FIELD(CuScope, nesting, CU_OPTIONAL, "How many scopes of its own frame are around it."),
    CU_FIELD(CuScope, first_call, CU_OPTIONAL, "How many of the frame's CPIs come before it."),
    CU_FIELD(CuScope, calls, CU_OPTIONAL, "How many of the frame's CPIs lie inside it."),
    CU_FIELD(CuScope, segment, CU_OPTIONAL, "It lies between two readings that have no marker."),
    CU_FIELD(CuScope, bracketed_cu, CU_OPTIONAL, "The first reading less the last."),
    CU_FIELD(CuScope, units_estimated, CU_OPTIONAL,
             "bracketed_cu less the markers and readings inside."),
    CU_FIELD(CuScope, percentage_of_total, CU_OPTIONAL,
             "units_estimated as a share of the transaction or sample."),
    CU_ENUM(CuScope, attribution_method, CU_ALWAYS, attribution_names,
            "`log-delta` when it has a figure."),
    CU_ENUM(CuScope, confidence, CU_ALWAYS, cu_level_names, "How far the figure can be trusted."),
    CU_FIELD(CuScope, warnings, CU_OPTIONAL, "Why it has no figure."),
};
const CuSchema cu_scope_schema = CU_OPEN_SCHEMA("scope", CuScope, scope_fields);

static const CuField point_fields[] = {
    CU_FIELD(CuPoint, name, CU_REQUIRED, "The name on a CU_PROFILER_POINT marker."),
    CU_FIELD(CuPoint, frame, CU_ALWAYS, "The index path of its frame."),
    CU_FIELD(CuPoint, scope, CU_OPTIONAL, "The scope around it."),
    CU_FIELD(CuPoint, remaining, CU_OPTIONAL, "Its reading."),
    CU_FIELD(CuPoint, units_so_far, CU_OPTIONAL, "What its frame had spent by then."),
};
const CuSchema cu_point_schema = CU_SCHEMA("point", CuPoint, point_fields);

static const CuField transaction_fields[] = {
    CU_NESTED(CuTransaction, source, CU_ALWAYS, OBJECT, cu_source_schema, "Where it begins."),
    CU_FIELD(CuTransaction, signature, CU_OPTIONAL, "The first signature, in base58."),
    CU_FIELD(CuTransaction, test, CU_OPTIONAL, "The test that ran it."),
    CU_FIELD(CuTransaction, test_binary, CU_OPTIONAL,
             "The Rust test binary. Two binaries may each have a test of one name."),
    CU_FIELD(
        CuTransaction, accounts_digest, CU_OPTIONAL,
        "A hash of the set of its accounts, when it has a test and the capture has its message."),
    CU_FIELD(CuTransaction, sends_digest, CU_OPTIONAL,
             "Likewise of its instructions, apart from keys and Compute Budget."),
    CU_FIELD(CuTransaction, unrun_instructions, CU_OPTIONAL,
             "How many instructions of its message a failure kept from running."),
    CU_FIELD(CuTransaction, scenario, CU_OPTIONAL, "The scenario that the capture names."),
    CU_ENUM(CuTransaction, expected, CU_OPTIONAL, cu_expected_names,
            "The outcome that the capture expects."),
    CU_FIELD(CuTransaction, live, CU_OPTIONAL, "It is a repeat of a scenario that was run for us."),
    CU_FIELD(CuTransaction, boundary_inferred, CU_OPTIONAL,
             "The capture does not say where it begins and ends."),
    CU_FIELD(CuTransaction, unverified, CU_OPTIONAL,
             "Why replay could not run it again, so that it is no sample."),
    CU_ENUM(CuTransaction, status, CU_REQUIRED, cu_outcome_names,
            "As the capture states it, or else as the log shows."),
    CU_FIELD(CuTransaction, error, CU_OPTIONAL, "The innermost cause."),
    CU_FIELD(CuTransaction, total_cu, CU_OPTIONAL,
             "What the runtime charged. Absent when nothing is known."),
    CU_ENUM(CuTransaction, total_basis, CU_OPTIONAL, cu_basis_names, "How total_cu is known."),
    CU_FIELD(CuTransaction, uncertain_cu, CU_OPTIONAL,
             "The part of total_cu that is builtins at an inferred boundary, which may be another "
             "transaction's."),
    CU_ENUM(CuTransaction, unseen, CU_OPTIONAL, cu_damage_names,
            "Why instructions may have run that the log does not show."),
    CU_FIELD(CuTransaction, logged_cu, CU_OPTIONAL, "The top-level `consumed` lines alone."),
    CU_FIELD(CuTransaction, requested_limit, CU_OPTIONAL, "Its compute limit."),
    CU_FIELD(CuTransaction, unit_price, CU_OPTIONAL, "Micro-lamports for each CU requested."),
    CU_FIELD(CuTransaction, writable_accounts, CU_OPTIONAL,
             "How many accounts it locks for writing."),
    CU_NESTED(CuTransaction, footprint, CU_OPTIONAL, EMBED, cu_footprint_schema, NULL),
    CU_FIELD(CuTransaction, cpi_count, CU_ALWAYS, "The frames below the top level."),
    CU_FIELD(CuTransaction, cpi_depth, CU_ALWAYS, "The deepest `invoke [N]`, less one."),
    CU_NESTED(CuTransaction, instructions, CU_REQUIRED, LIST, cu_frame_schema,
              "The top-level frames."),
    CU_FIELD(CuTransaction, logs, CU_OPTIONAL,
             "Lines from `Log truncated` on, which belong to no frame."),
    CU_NESTED(CuTransaction, scopes, CU_OPTIONAL, LIST, cu_scope_schema,
              "In the order they begin."),
    CU_NESTED(CuTransaction, points, CU_OPTIONAL, LIST, cu_point_schema, "In order."),
    CU_NESTED(CuTransaction, warnings, CU_OPTIONAL, LIST, warning_schema, "One for each code."),
};
const CuSchema cu_transaction_schema =
    CU_OPEN_SCHEMA("transaction", CuTransaction, transaction_fields);

static const CuField coverage_fields[] = {
    CU_FIELD(CuCoverage, label, CU_REQUIRED, "The IDL's program."),
    CU_FIELD(CuCoverage, program_id, CU_OPTIONAL, "Its address."),
    CU_FIELD(CuCoverage, ran_as, CU_OPTIONAL,
             "A program with no IDL that ran one of its instructions, and may be the same one."),
    CU_FIELD(CuCoverage, instructions, CU_ALWAYS, "How many instructions the IDL has."),
    CU_FIELD(CuCoverage, uncovered, CU_ALWAYS, "Those that no transaction ran."),
    CU_FIELD(CuCoverage, idl, CU_OPTIONAL, "The IDL's path, when --idl gave it."),
};
const CuSchema cu_coverage_schema = CU_SCHEMA("coverage", CuCoverage, coverage_fields);
