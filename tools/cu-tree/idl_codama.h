/* Codama's IDLs: a tree of nodes, which may describe several programs. */
#ifndef CU_TREE_IDL_CODAMA_H
#define CU_TREE_IDL_CODAMA_H

#include "idl_json.h"

/* `root` is a rootNode or a programNode. */
bool cu_read_codama_idl(const CuIdlReader *reader, const CuValue *root, CuIdls *idls);

#endif
