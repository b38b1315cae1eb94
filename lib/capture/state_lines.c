#include "state_lines.h"

#include "base/codec.h"
#include "base/map.h"
#include "programs.h"

#include <inttypes.h>
#include <zlib.h>

typedef struct DataLine {
    CuText id;
    uint64_t size;
    CuText zlib; /* in base64 */
} DataLine;

static const CuField data_fields[] = {
    CU_FIELD(DataLine, id, CU_REQUIRED, NULL),
    CU_FIELD(DataLine, size, CU_REQUIRED, NULL),
    CU_FIELD(DataLine, zlib, CU_REQUIRED, NULL),
};
static const CuSchema data_schema = CU_SCHEMA("cuData", DataLine, data_fields);

typedef struct AccountLine {
    CuText id;
    CuText address;
    CuText owner;
    CuText lamports; /* as text, since jq rounds large integers */
    CuText data;
    bool executable;
} AccountLine;

static const CuField account_fields[] = {
    CU_FIELD(AccountLine, id, CU_REQUIRED, NULL),
    CU_FIELD(AccountLine, address, CU_REQUIRED, NULL),
    CU_FIELD(AccountLine, owner, CU_OPTIONAL, NULL),
    CU_FIELD(AccountLine, lamports, CU_OPTIONAL, NULL),
    CU_FIELD(AccountLine, data, CU_OPTIONAL, NULL),
    CU_FIELD(AccountLine, executable, CU_OPTIONAL, NULL),
};
static const CuSchema account_schema = CU_SCHEMA("cuAccount", AccountLine, account_fields);

static const CuField count_fields[] = {CU_FIELD(CuStateCount, transactions, CU_REQUIRED, NULL)};
const CuSchema cu_state_count_schema = CU_SCHEMA("cuStates", CuStateCount, count_fields);

void cu_put_data_line(CuBuffer *out, CuArena *arena, CuStore *store, uint64_t id) {
    CuBuffer data = {0};
    CuBuffer packed = {0};
    cu_store_get(store, id, &data);
    DataLine line = {.id = cu_hash_text(arena, id), .size = data.length};
    uLongf length = compressBound(data.length);
    if (compress2((Bytef *)cu_buffer_room(&packed, length), &length,
                  (const Bytef *)cu_buffer_text(&data).data, data.length, Z_BEST_SPEED) != Z_OK)
        cu_out_of_memory();
    data.length = 0;
    cu_put_base64(&data, (CuText){packed.data, length});
    line.zlib = cu_buffer_text(&data);
    cu_put_line(out, CU_LINE_DATA, &data_schema, &line);
    cu_buffer_free(&data);
    cu_buffer_free(&packed);
}

void cu_put_account_line(CuBuffer *out, CuArena *arena, uint64_t id, const CuAccount *account) {
    AccountLine line = {.id = cu_hash_text(arena, id),
                        .address = cu_address_text(arena, &account->address),
                        .executable = account->executable};
    if (!cu_same_address(&account->owner, &(CuAddress){0}))
        line.owner = cu_address_text(arena, &account->owner);
    if (account->lamports)
        line.lamports = cu_format(arena, "%" PRIu64, account->lamports);
    if (account->data)
        line.data = cu_hash_text(arena, account->data);
    cu_put_line(out, CU_LINE_ACCOUNT, &account_schema, &line);
}

bool cu_refuse_edited(CuCaptureReader *reader, const char *cause) {
    reader->failed = true;
    return cu_fail(
        reader->context, CU_EXIT_DATA,
        "%s:%" PRIu64
        ": %s, so the capture was cut or edited; copy it again, or record the tests again",
        reader->name, reader->number, cause);
}

static bool read_data_line(CuCaptureReader *reader, CuArena *arena, CuStore *store) {
    DataLine line = {0};
    if (!cu_decode_next(reader, arena, &data_schema, &line))
        return false;
    if (line.size > CU_MAX_CAPTURED_BYTES)
        return cu_refuse_edited(reader,
                                "this data is larger than the limit of 16 MiB for an account");
    CuBuffer packed = {0};
    CuBuffer data = {0};
    uLongf size = line.size;
    bool ok =
        cu_decode_base64(&packed, line.zlib) &&
        uncompress((Bytef *)cu_buffer_room(&data, size), &size, (const Bytef *)packed.data,
                   packed.length) == Z_OK &&
        cu_equal(cu_hash_text(arena, cu_keep_data(store, (CuText){data.data, size})), line.id);
    cu_buffer_free(&packed);
    cu_buffer_free(&data);
    return ok || cu_refuse_edited(reader, "this data does not have the hash that names it");
}

static bool read_account_line(CuCaptureReader *reader, CuArena *arena, CuStore *store) {
    AccountLine line = {0};
    if (!cu_decode_next(reader, arena, &account_schema, &line))
        return false;
    CuAccount account = {.executable = line.executable};
    bool ok = cu_parse_address(line.address, &account.address) &&
              (!line.owner.data || cu_parse_address(line.owner, &account.owner)) &&
              (!line.lamports.data || cu_parse_count(line.lamports, &account.lamports)) &&
              (!line.data.data || cu_parse_hash(line.data, &account.data)) &&
              cu_equal(cu_hash_text(arena, cu_keep_account(store, &account)), line.id);
    if (!ok)
        return cu_refuse_edited(reader, "this account does not have the hash that names it");
    return !account.data || cu_store_get(store, account.data, NULL) ||
           cu_refuse_edited(reader, "no line before this account has its data");
}

bool cu_read_state_line(CuCaptureReader *reader, CuArena *arena, CuStore *store) {
    if (reader->kind == CU_LINE_DATA)
        return read_data_line(reader, arena, store);
    return read_account_line(reader, arena, store);
}
