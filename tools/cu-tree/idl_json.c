#include "idl_json.h"

#include "base/codec.h"
#include "model/solana.h"

#include <inttypes.h>

bool cu_refuse_idl(const CuIdlReader *reader, const CuValue *where, const char *cause) {
    return cu_fail(reader->context, CU_EXIT_USAGE, "%s:%" PRIu64 ": %s; %s", reader->file,
                   where->line, cause, reader->fix);
}

CuText cu_idl_string(const CuValue *map, const char *key) {
    const CuValue *value = cu_value_get(map, key);
    return value && value->kind == CU_VALUE_STRING ? value->text : (CuText){0};
}

bool cu_idl_name(const CuIdlReader *reader, const CuValue *entry, CuText *name) {
    *name = cu_idl_string(entry, "name");
    if (name->length > CU_MAX_NAME_BYTES)
        return cu_refuse_idl(reader, entry, "this name is longer than the limit of 256 bytes");
    return name->length || cu_refuse_idl(reader, entry, "this entry has no `name`");
}

const CuValue *cu_idl_list(const CuIdlReader *reader, const CuValue *map, const char *key) {
    static const CuValue empty = {.kind = CU_VALUE_LIST};
    const CuValue *list = cu_value_get(map, key);
    if (!list || list->kind == CU_VALUE_LIST)
        return list ? list : &empty;
    cu_refuse_idl(reader, list, cu_format(reader->arena, "`%s` is not a list", key).data);
    return NULL;
}

CuText cu_pascal_case(CuArena *arena, CuText name) {
    char *spelled = cu_arena_array(arena, name.length + 1, 1);
    size_t length = 0;
    for (size_t i = 0; i < name.length; i++) {
        char c = name.data[i];
        bool starts_word = i == 0 || name.data[i - 1] == '_';
        if (c != '_')
            spelled[length++] = (char)(starts_word && cu_is_lower(c) ? c - ('a' - 'A') : c);
    }
    return cu_or((CuText){spelled, length}, name);
}

bool cu_idl_errors(const CuIdlReader *reader, const CuValue *program, CuIdl *idl) {
    const CuValue *list = cu_idl_list(reader, program, "errors");
    if (!list)
        return false;
    CU_EACH (const CuValue, entry, list->items) {
        CuNamedError error = {
            .code = cu_count_in(entry, "code"),
            .message = cu_or(cu_idl_string(entry, "msg"), cu_idl_string(entry, "message"))};
        if (!cu_idl_name(reader, entry, &error.name))
            return false;
        if (!error.code.known)
            return cu_refuse_idl(reader, entry, "this error has no whole number as its `code`");
        *CU_APPEND(reader->arena, idl->errors) = error;
    }
    return true;
}

bool cu_idl_address(const CuIdlReader *reader, const CuValue *map, const char *key, CuIdl *idl) {
    CuText address = cu_trim(cu_idl_string(map, key));
    if (!address.length)
        return true;
    idl->program_id = address;
    return cu_is_base58_of(address, CU_ADDRESS_BYTES) ||
           cu_refuse_idl(reader, cu_value_get(map, key),
                         cu_format(reader->arena, "`%s` is not 32 bytes in base58", key).data);
}
