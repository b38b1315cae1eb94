/* Logs from the Solana Explorer, which rewords each line and drops the top-level `invoke`. */
#ifndef CU_EXPLORER_H
#define CU_EXPLORER_H

#include "events.h"

enum { CU_EXPLORER_DEPTH = 16, CU_EXPLORER_NAME_BYTES = 64 };

typedef struct CuExplorerName {
    char text[CU_EXPLORER_NAME_BYTES];
    size_t length;
} CuExplorerName;

typedef struct CuExplorer {
    CuExplorerName heading; /* the program of the next top-level instruction */
    CuExplorerName open[CU_EXPLORER_DEPTH];
    size_t depth;
    bool used;             /* the capture has had one of its lines */
    uint64_t foreign_line; /* the last that only another explorer writes, or 0 */
} CuExplorer;

/* Sets `taken` when the line was one of the Explorer's. Another explorer's paste is exit 5. */
bool cu_read_explorer_line(CuExplorer *explorer, CuEvents *events, CuText text, bool *taken);

#endif
