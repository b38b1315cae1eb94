#include "tree.h"

static const CuOption options[] = {
    CU_OPTION("idl", "PATH", CuTreeSettings, idls,
              "Name a program's instructions, errors and events from this Anchor IDL."),
};
const CuOptionGroup cu_tree_options = CU_OPTION_GROUP("Names (cu-tree)", CuTreeSettings, options);
