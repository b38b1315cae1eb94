/* cu-tree: events in, transactions out. Memory is bounded by one transaction. */
#ifndef CU_TREE_H
#define CU_TREE_H

#include "program.h"

typedef struct CuTreeSettings {
    CuTexts idls;
} CuTreeSettings;

extern const CuOptionGroup cu_tree_options;

/* Needs cu_config_options and cu_tree_options. */
CuStageMaker cu_tree_create;

#endif
