/* cu-tree: events in, transactions out. Memory is bounded by one transaction. */
#ifndef CU_TREE_H
#define CU_TREE_H

#include "cli/program.h"
#include "record/config.h"
#include "signatures.h"

typedef struct CuTreeSettings {
    CuTexts idls;
    const CuConfig *config;
} CuTreeSettings;

extern const CuOptionGroup cu_tree_options;

/* NULL after an error, which is in the sink's context. */
CuStage *cu_tree_create(const CuTreeSettings *settings, CuStage *sink);

/* Needs cu_config_options and cu_tree_options. */
CuStageMaker cu_tree_from_flags;

/* Adds the address and label of each program of an IDL file, unless `labels` has that address. */
bool cu_add_idl_labels(CuContext *context, CuArena *arena, const char *path, CuPairs *labels);

#endif
