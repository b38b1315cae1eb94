#include "records.h"

#include "data/json_reader.h"

#define LINE CU_FIELD(CuLineEvent, line, CU_ALWAYS, "The line of the input that it was on.")
#define PROGRAM(presence) CU_FIELD(CuLineEvent, program_id, presence, "The program's address.")
#define TEXT(doc) CU_FIELD(CuLineEvent, text, CU_ALWAYS, doc)

static const CuField line_alone[] = {LINE};
static const CuField invoke_fields[] = {
    LINE,
    PROGRAM(CU_REQUIRED),
    CU_FIELD(CuLineEvent, depth, CU_OPTIONAL, "1 at the top level. Logs of 2020 have none."),
};
static const CuField success_fields[] = {LINE, PROGRAM(CU_REQUIRED)};
static const CuField log_fields[] = {LINE, TEXT("The message, after `Program log: `.")};
static const CuField consumed_fields[] = {
    LINE,
    PROGRAM(CU_OPTIONAL),
    CU_FIELD(CuLineEvent, units, CU_REQUIRED, "What the frame cost, with its CPIs."),
    CU_FIELD(CuLineEvent, remaining, CU_REQUIRED, "What was left when the frame began."),
};
static const CuField failed_fields[] = {LINE, PROGRAM(CU_OPTIONAL), TEXT("The cause.")};
static const CuField data_fields[] = {LINE, TEXT("Base64 fields, one space apart.")};
static const CuField return_fields[] = {LINE, PROGRAM(CU_ALWAYS), TEXT("The data, in base64.")};
static const CuField reading_fields[] = {
    LINE,
    CU_FIELD(CuLineEvent, remaining, CU_REQUIRED, "What sol_log_compute_units printed."),
};
static const CuField text_fields[] = {
    LINE,
    TEXT("A line of no known form."),
    CU_FIELD(CuLineEvent, continues, CU_OPTIONAL, "It is a further line of the last message."),
};

static const CuField cut_fields[] = {
    LINE,
    CU_FIELD(CuLineEvent, text, CU_OPTIONAL, "The cause, unless the capture just stops."),
};

static const CuField call_fields[] = {
    CU_FIELD(CuCall, program_id, CU_OPTIONAL, "Absent when the message does not resolve it."),
    CU_FIELD(CuCall, data, CU_OPTIONAL, "The first 32 bytes of the instruction data, in hex."),
    CU_FIELD(CuCall, data_bytes, CU_OPTIONAL, "The size of the whole instruction data."),
    CU_FIELD(CuCall, parsed_type, CU_OPTIONAL, "The `type` that jsonParsed gave it."),
    CU_FIELD(CuCall, inner, CU_OPTIONAL, "It is a CPI of the last top-level call before it."),
};
static const CuSchema call_schema = CU_SCHEMA("call", CuCall, call_fields);

static const CuField close_fields[] = {
    CU_FIELD(CuCloseEvent, signature, CU_OPTIONAL, "The first signature, in base58."),
    CU_ENUM(CuCloseEvent, status, CU_OPTIONAL, cu_outcome_names, "As the capture states it."),
    CU_FIELD(CuCloseEvent, error, CU_OPTIONAL, "The error that the capture states, as text."),
    CU_FIELD(CuCloseEvent, units_consumed, CU_OPTIONAL, "What the runtime charged."),
    CU_FIELD(CuCloseEvent, requested_limit, CU_OPTIONAL,
             "The compute limit that the message sets."),
    CU_NESTED(CuCloseEvent, footprint, CU_OPTIONAL, EMBED, cu_footprint_schema, NULL),
    CU_FIELD(CuCloseEvent, unit_price, CU_OPTIONAL, "Micro-lamports for each CU requested."),
    CU_FIELD(CuCloseEvent, writable_accounts, CU_OPTIONAL,
             "How many accounts it locks for writing."),
    CU_NESTED(CuCloseEvent, calls, CU_OPTIONAL, LIST, call_schema,
              "Its instructions, in the order they run."),
    CU_FIELD(CuCloseEvent, tail_only, CU_OPTIONAL, "Only the last lines of the log were printed."),
    CU_FIELD(CuCloseEvent, test, CU_OPTIONAL,
             "A recording's `cuTest`. It overrides the source's test."),
    CU_FIELD(CuCloseEvent, accounts_digest, CU_OPTIONAL,
             "A hash of the set of its accounts, in a named test."),
    CU_FIELD(CuCloseEvent, sends_digest, CU_OPTIONAL,
             "Likewise of its instructions, apart from keys and Compute Budget."),
    CU_FIELD(CuCloseEvent, lost, CU_OPTIONAL,
             "Why the recorder saw the transaction and has no result."),
    CU_FIELD(CuCloseEvent, unverified, CU_OPTIONAL, "Why replay could not run it again."),
    CU_FIELD(CuCloseEvent, programs, CU_OPTIONAL, "The hash of each program, by its address."),
    CU_NESTED(CuCloseEvent, annotations, CU_OPTIONAL, LIST, cu_annotation_schema,
              "A recording's `cuCalls`: one for each `invoke` line."),
};

static const CuField source_fields[] = {
    CU_FIELD(CuSourceEvent, file, CU_REQUIRED, "The input's path, or `-`."),
    CU_FIELD(CuSourceEvent, test, CU_OPTIONAL, "The test that is running."),
    CU_FIELD(CuSourceEvent, scenario, CU_OPTIONAL, "The name on the last CU_SCENARIO line."),
    CU_ENUM(CuSourceEvent, expected, CU_OPTIONAL, cu_expected_names,
            "The outcome that the capture expects."),
    CU_FIELD(CuSourceEvent, live, CU_OPTIONAL, "The transactions are repeats of one scenario."),
    CU_FIELD(CuSourceEvent, empty, CU_OPTIONAL, "The file has been read, and held no transaction."),
    CU_FIELD(CuSourceEvent, test_binary, CU_OPTIONAL, "The Rust test binary that the test is in."),
    CU_FIELD(CuSourceEvent, named, CU_OPTIONAL,
             "The empty input was asked for, and not just found in a folder."),
    CU_FIELD(CuSourceEvent, problem, CU_OPTIONAL,
             "The file has been read, and this is why no gate may pass on it, such as a failed "
             "test command."),
};

static const CuField provenance_fields[] = {
    CU_FIELD(CuPair, key, CU_REQUIRED, "Such as runtime, toolchain, commit or program_sha256."),
    CU_FIELD(CuPair, value, CU_REQUIRED, "Free text."),
};
static const CuField begin_fields[] = {
    CU_FIELD(CuBegin, schema_version, CU_ALWAYS, "The version of the records that follow."),
};
static const CuField end_fields[] = {
    CU_FIELD(CuEnd, exit, CU_REQUIRED, "The exit code of the filter that wrote the stream."),
    CU_FIELD(CuEnd, message, CU_OPTIONAL, "Why it is not 0."),
};

#define RECORD(name, Type, fields) &(const CuSchema)CU_SCHEMA(name, Type, fields)

static const CuSchema *const schemas[CU_RECORD_TYPE_COUNT] = {
    [CU_RECORD_INVOKE] = RECORD("invoke", CuLineEvent, invoke_fields),
    [CU_RECORD_SUCCESS] = RECORD("success", CuLineEvent, success_fields),
    [CU_RECORD_LOG] = RECORD("log", CuLineEvent, log_fields),
    [CU_RECORD_CONSUMED] = RECORD("consumed", CuLineEvent, consumed_fields),
    [CU_RECORD_FAILED] = RECORD("failed", CuLineEvent, failed_fields),
    [CU_RECORD_DATA] = RECORD("data", CuLineEvent, data_fields),
    [CU_RECORD_RETURN] = RECORD("return", CuLineEvent, return_fields),
    [CU_RECORD_READING] = RECORD("reading", CuLineEvent, reading_fields),
    [CU_RECORD_TEXT] = RECORD("text", CuLineEvent, text_fields),
    [CU_RECORD_TRUNCATED] = RECORD("truncated", CuLineEvent, line_alone),
    [CU_RECORD_CUT] = RECORD("cut", CuLineEvent, cut_fields),
    [CU_RECORD_OPEN] = RECORD("open", CuLineEvent, line_alone),
    [CU_RECORD_CLOSE] = RECORD("close", CuCloseEvent, close_fields),
    [CU_RECORD_SOURCE] = RECORD("source", CuSourceEvent, source_fields),
    [CU_RECORD_TRANSACTION] = &cu_transaction_schema,
    [CU_RECORD_PROVENANCE] = RECORD("provenance", CuPair, provenance_fields),
    [CU_RECORD_COVERAGE] = &cu_coverage_schema,
    [CU_RECORD_RUN] = &cu_run_schema,
    [CU_RECORD_SCENARIO] = &cu_scenario_schema,
    [CU_RECORD_TOTALS] = &cu_totals_schema,
    [CU_RECORD_VERDICT] = &cu_verdict_schema,
    [CU_RECORD_PROGRAM] = &cu_program_schema,
    [CU_RECORD_PROFILE] = &cu_profile_schema,
    [CU_RECORD_BEHAVIOR] = &cu_behavior_schema,
    [CU_RECORD_BEGIN] = RECORD("begin", CuBegin, begin_fields),
    [CU_RECORD_END] = RECORD("end", CuEnd, end_fields),
};

const CuSchema *cu_record_schema(CuRecordType type) {
    return schemas[type];
}

void cu_encode_record(CuBuffer *out, const CuRecord *record) {
    if (record->bytes.data) {
        cu_put(out, record->bytes);
    } else {
        cu_puts(out, "{\"type\":\"");
        cu_puts(out, schemas[record->type]->name);
        cu_putc(out, '"');
        cu_encode_members(out, schemas[record->type], record->body);
        cu_putc(out, '}');
    }
    cu_putc(out, '\n');
}

static CuRecordType type_named(CuText name) {
    for (CuRecordType type = CU_RECORD_OTHER + 1; name.length && type < CU_RECORD_TYPE_COUNT;
         type++)
        if (name.data[0] == schemas[type]->name[0] && cu_is(name, schemas[type]->name))
            return type;
    return CU_RECORD_OTHER;
}

bool cu_peek_record_type(CuArena *arena, CuText line, CuRecordType *type) {
    CuText rest = line;
    if (cu_take(&rest, "{\"type\":\"") && (*type = type_named(cu_take_until(&rest, '"'))))
        return true;
    /* Checked whole: no stage will decode a type that it does not know. */
    CuJsonReader json = cu_json_reader(line, arena);
    CuText key = {0};
    CuText name = {0};
    bool ok = cu_json_open(&json, '{');
    while (ok && cu_json_next_key(&json, &key))
        ok = cu_is(key, "type") ? cu_json_string(&json, &name) : cu_json_skip(&json, &rest);
    *type = type_named(name);
    return !json.error && name.data && cu_json_end(&json);
}
