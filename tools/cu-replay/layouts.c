#include "layouts.h"

#include "base/codec.h"
#include "base/sha256.h"
#include "io/input.h"
#include "model/solana.h"
#include "types.h"

enum { HASHED_BYTES = 8, TOKEN_ACCOUNT_BYTES = 165, TOKEN_MINT_TAG = 1 };

/* The token programs publish no IDL, and an amount is what most often differs. */
static const char token_idl[] =
    "{\"accounts\":[{\"name\":\"Mint\",\"size\":82,\"type\":{\"fields\":["
    "{\"name\":\"mint_authority\",\"type\":{\"coption\":\"pubkey\"}},"
    "{\"name\":\"supply\",\"type\":\"u64\"},{\"name\":\"decimals\",\"type\":\"u8\"},"
    "{\"name\":\"is_initialized\",\"type\":\"bool\"},"
    "{\"name\":\"freeze_authority\",\"type\":{\"coption\":\"pubkey\"}}]}},"
    "{\"name\":\"TokenAccount\",\"size\":165,\"type\":{\"fields\":["
    "{\"name\":\"mint\",\"type\":\"pubkey\"},{\"name\":\"owner\",\"type\":\"pubkey\"},"
    "{\"name\":\"amount\",\"type\":\"u64\"},"
    "{\"name\":\"delegate\",\"type\":{\"coption\":\"pubkey\"}},{\"name\":\"state\",\"type\":\"u8\"}"
    ","
    "{\"name\":\"is_native\",\"type\":{\"coption\":\"u64\"}},"
    "{\"name\":\"delegated_amount\",\"type\":\"u64\"},"
    "{\"name\":\"close_authority\",\"type\":{\"coption\":\"pubkey\"}}]}}]}";

static void add_owner(CuArena *arena, CuLayoutOwners *owners, const CuValue *program) {
    CuText address = cu_or(cu_text_in(program, "address"), cu_text_in(program, "publicKey"));
    address = cu_or(address, cu_text_in(cu_value_get(program, "metadata"), "address"));
    *CU_APPEND(arena, *owners) = (CuLayoutOwner){address, program};
}

bool cu_load_layouts(CuContext *context, CuArena *arena, const CuTexts *idls,
                     CuLayoutOwners *owners) {
    CuValue *root = CU_NEW(arena, CuValue);
    if (!cu_parse_json(context, arena, cu_text(token_idl), "", CU_EXIT_DATA, root))
        return false;
    *CU_APPEND(arena, *owners) = (CuLayoutOwner){CU_TEXT(CU_TOKEN_PROGRAM), root};
    *CU_APPEND(arena, *owners) = (CuLayoutOwner){CU_TEXT(CU_TOKEN_2022_PROGRAM), root};
    CU_EACH (const CuText, path, *idls) {
        CuText json = {0};
        root = CU_NEW(arena, CuValue);
        if (!cu_read_text_file(context, arena, path->data, CU_MAX_DOCUMENT_BYTES, &json) ||
            !cu_parse_json(context, arena, json, path->data, CU_EXIT_USAGE, root))
            return false;
        const CuValue *program = cu_value_get(root, "program");
        add_owner(arena, owners, program ? program : root);
        for (size_t i = 0; (program = cu_value_at(cu_value_get(root, "additionalPrograms"), i));
             i++)
            add_owner(arena, owners, program);
    }
    return true;
}

/* The length of Anchor's discriminator if the data begins with it, and else 0. */
static size_t match_discriminator(const CuValue *entry, const char *namespace, CuText data) {
    const CuValue *given = cu_value_get(entry, "discriminator");
    if (!given) {
        CuText parts[] = {cu_text(namespace), cu_text_in(entry, "name")};
        CuSha256 hash = cu_sha256_of_parts(parts, CU_LENGTH(parts));
        return cu_has_prefix(data, (CuText){(const char *)hash.bytes, HASHED_BYTES}) ? HASHED_BYTES
                                                                                     : 0;
    }
    for (size_t i = 0; i < given->items.count; i++)
        if (i == data.length ||
            cu_value_count(cu_value_at(given, i)).value != (uint8_t)data.data[i])
            return 0;
    return given->items.count;
}

/* Codama keeps a discriminator as the first field's default value. */
static bool matches_first_field(const CuValue *entry, CuText data) {
    const CuValue *field = cu_value_at(cu_value_get(cu_value_get(entry, "data"), "fields"), 0);
    const CuValue *value = cu_value_get(field, "defaultValue");
    CuCount number = cu_count_in(value, "number");
    CuBuffer bytes = {0};
    if (number.known)
        cu_putc(&bytes, (char)number.value);
    else if (!cu_is(cu_text_in(value, "encoding"), "base16") ||
             !cu_decode_hex(&bytes, cu_text_in(value, "data")))
        bytes.length = 0;
    bool matches = bytes.length && cu_has_prefix(data, cu_buffer_text(&bytes));
    cu_buffer_free(&bytes);
    return matches;
}

static CuDataLayout layout_of(const CuValue *program, const CuValue *entry, size_t start) {
    CuDataLayout layout = {cu_text_in(entry, "name"), program, cu_value_get(entry, "data"), start};
    if (!layout.type)
        layout.type = cu_value_get(entry, "fields") ? entry : cu_defined_type(program, layout.name);
    return layout;
}

/* A long discriminator is proof enough, as tests may load a program at any address. */
static CuDataLayout find_by_discriminator(const CuLayoutOwners *owners, CuText owner,
                                          const char *list, const char *namespace, CuText data) {
    CU_EACH (const CuLayoutOwner, each, *owners) {
        bool may_own = !owner.length || cu_equal(each->address, owner);
        const CuValue *entry = NULL;
        for (size_t i = 0; (entry = cu_value_at(cu_value_get(each->program, list), i)); i++) {
            size_t start = match_discriminator(entry, namespace, data);
            if (start >= HASHED_BYTES || (may_own && (start || matches_first_field(entry, data))))
                return layout_of(each->program, entry, start);
        }
    }
    return (CuDataLayout){0};
}

/* With no discriminator, an account is the program's only one, or its only one of that size. */
static CuDataLayout find_by_size(const CuValue *program, size_t size) {
    const CuValue *accounts = cu_value_get(program, "accounts");
    const CuValue *found = NULL;
    const CuValue *entry = NULL;
    for (size_t i = 0; (entry = cu_value_at(accounts, i)); i++) {
        bool fits = accounts->items.count == 1 || cu_count_in(entry, "size").value == size;
        if (fits && found)
            return (CuDataLayout){0};
        found = fits ? entry : found;
    }
    bool has_discriminator =
        !cu_value_get(found, "size") && !cu_value_get(found, "data") &&
        !cu_is(cu_text_in(cu_value_get(program, "metadata"), "origin"), "shank");
    return found && !has_discriminator ? layout_of(program, found, 0) : (CuDataLayout){0};
}

CuDataLayout cu_account_layout(const CuLayoutOwners *owners, CuText owner, CuText data) {
    /* Token-2022 puts its extensions behind a tag that says which of the two it is. */
    if (cu_is(owner, CU_TOKEN_2022_PROGRAM) && data.length > TOKEN_ACCOUNT_BYTES) {
        const CuValue *program = owners->items[0].program;
        size_t index = data.data[TOKEN_ACCOUNT_BYTES] != TOKEN_MINT_TAG;
        return layout_of(program, cu_value_at(cu_value_get(program, "accounts"), index), 0);
    }
    CuDataLayout layout = find_by_discriminator(owners, owner, "accounts", "account:", data);
    CU_EACH (const CuLayoutOwner, each, *owners)
        if (!layout.name.data && cu_equal(each->address, owner))
            layout = find_by_size(each->program, data.length);
    return layout;
}

CuDataLayout cu_event_layout(const CuLayoutOwners *owners, CuText data) {
    return find_by_discriminator(owners, (CuText){0}, "events", "event:", data);
}
