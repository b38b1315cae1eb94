#include "io/input.h"
#include "value.h"

CuSyntax cu_syntax_of(const char *path) {
    if (cu_ends(cu_text(path), ".toml") || cu_ends(cu_text(path), ".TOML"))
        return CU_SYNTAX_TOML;
    return cu_ends(cu_text(path), ".json") ? CU_SYNTAX_JSON : CU_SYNTAX_YAML;
}

bool cu_load_document(CuContext *context, CuArena *arena, const char *path, CuValue *root) {
    CuText text = {0};
    if (!cu_read_text_file(context, arena, path, CU_MAX_DOCUMENT_BYTES, &text))
        return false;
    if (cu_syntax_of(path) == CU_SYNTAX_TOML)
        return cu_parse_toml(context, arena, text, path, root);
    if (cu_syntax_of(path) == CU_SYNTAX_JSON)
        return cu_parse_json(context, arena, text, path, CU_EXIT_USAGE, root);
    return cu_parse_yaml(context, arena, text, path, root);
}
