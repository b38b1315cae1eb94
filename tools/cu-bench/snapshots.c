#include "snapshots.h"

#include "base/codec.h"
#include "data/json_reader.h"
#include "io/input.h"

#include <inttypes.h>

typedef struct Reader {
    CuContext *context;
    CuArena *arena;
    const char *file;
    uint64_t lines_before; /* the value that is being read */
    CuBenchAccounts *accounts;
} Reader;

static bool decode_data(CuArena *arena, const CuValue *pair, CuText *data) {
    *data = cu_decoded_base64(arena, cu_value_text(cu_value_at(pair, 0)));
    return cu_is(cu_value_text(cu_value_at(pair, 1)), "base64") && data->data &&
           data->length <= CU_MAX_ACCOUNT_BYTES;
}

static bool add_snapshot(const Reader *reader, const CuValue *snapshot) {
    const CuValue *saved = cu_value_get(snapshot, "account");
    CuCount lamports = cu_count_in(saved, "lamports");
    CuBenchAccount account = {.lamports = lamports.value};
    uint64_t line = reader->lines_before + snapshot->line;
    const char *lacking =
        !cu_parse_address(cu_text_in(snapshot, "pubkey"), &account.address) ? "pubkey"
        : !lamports.known                                                   ? "account.lamports"
        : !cu_parse_address(cu_text_in(saved, "owner"), &account.owner)     ? "account.owner"
        : !decode_data(reader->arena, cu_value_get(saved, "data"), &account.data)
            ? "account.data in base64"
            : NULL;
    if (lacking)
        return cu_fail(reader->context, CU_EXIT_USAGE,
                       "%s:%" PRIu64 ": a snapshot has no valid %s; save it with `cu-fetch "
                       "--accounts` or `solana account --output json`",
                       reader->file, line, lacking);
    if (cu_is(cu_text_in(saved, "executable"), "true"))
        return cu_fail(reader->context, CU_EXIT_USAGE,
                       "%s:%" PRIu64 ": this snapshot is of a program; save it with `cu-fetch "
                       "--program`, and list it under `programs`",
                       reader->file, line);
    *CU_APPEND(reader->arena, *reader->accounts) = account;
    return true;
}

static bool add_value(const Reader *reader, CuText json) {
    CuValue root;
    if (!cu_parse_json(reader->context, reader->arena, json, reader->file, CU_EXIT_USAGE, &root))
        return false;
    if (root.kind != CU_VALUE_LIST)
        return add_snapshot(reader, &root);
    CU_EACH (const CuValue, snapshot, root.items)
        if (!add_snapshot(reader, snapshot))
            return false;
    return true;
}

bool cu_parse_snapshots(CuContext *context, CuArena *arena, CuText text, const char *file,
                        CuBenchAccounts *accounts) {
    Reader reader = {context, arena, file, 0, accounts};
    CuJsonReader json = cu_json_reader(text, arena);
    const char *counted = json.at;
    do {
        CuText value = {0};
        if (!cu_json_skip(&json, &value))
            return cu_fail(context, CU_EXIT_USAGE, "%s:%" PRIu64 ": malformed JSON: %s", file,
                           cu_json_line(&json), json.error);
        reader.lines_before += cu_count_line_ends(cu_span(counted, value.data));
        counted = value.data;
        if (!add_value(&reader, value))
            return false;
        cu_json_peek(&json);
    } while (json.at < json.end);
    return true;
}

bool cu_load_snapshots(CuContext *context, CuArena *arena, const CuPlan *plan,
                       CuBenchAccounts *accounts) {
    size_t room = CU_MAX_SNAPSHOT_BYTES;
    CU_EACH (const CuText, name, plan->snapshots) {
        const char *path = cu_plan_path(arena, plan, *name).data;
        CuText text = {0};
        if (!cu_read_text_file(context, arena, path, room, &text) ||
            !cu_parse_snapshots(context, arena, text, path, accounts))
            return false;
        room -= text.length;
    }
    return true;
}
