#include "idl_read.h"

#include "idl_anchor.h"
#include "idl_codama.h"
#include "io/input.h"

bool cu_parse_idls(CuContext *context, CuArena *arena, CuText json, const char *file,
                   CuIdls *idls) {
    CuIdlReader reader = {
        context, arena, file,
        "give the JSON file that `anchor build` writes to target/idl, or a Codama IDL"};
    CuValue root;
    CuContext attempt = {0};
    if (!cu_parse_json(&attempt, arena, json, file, CU_EXIT_USAGE, &root))
        return cu_fail(context, CU_EXIT_USAGE, "%s; %s", attempt.message, reader.fix);
    CuText kind = cu_idl_string(&root, "kind");
    if (cu_is(kind, "rootNode") || cu_is(kind, "programNode")) {
        reader.fix = "write the IDL again with Codama";
        return cu_read_codama_idl(&reader, &root, idls);
    }
    if (!cu_value_get(&root, "instructions"))
        return cu_refuse_idl(
            &reader, &root,
            "this is no Anchor IDL, as it has no `instructions`, and no Codama IDL");
    CuIdl *idl = CU_APPEND(arena, *idls);
    *idl = (CuIdl){0};
    return cu_read_anchor_idl(&reader, &root, idl);
}

bool cu_load_idls(CuContext *context, CuArena *arena, const char *path, CuIdls *idls) {
    CuText json = {0};
    return cu_read_text_file(context, arena, path, CU_MAX_DOCUMENT_BYTES, &json) &&
           cu_parse_idls(context, arena, json, path, idls);
}
