/* Labels for programs, and names for instructions. */
#ifndef CU_NAMING_H
#define CU_NAMING_H

#include "config.h"
#include "idl.h"
#include "map.h"

#include <cu/event.h>

typedef struct CuNamer {
    const CuConfig *config;
    CuMap labels;     /* by address, to a CuText */
    CuText any_label; /* for programs with no other */
    CU_LIST(CuIdl) idls;
} CuNamer;

/* Reads the config and the IDLs into the invocation's arena. */
bool cu_namer_open(CuNamer *namer, CuInvocation *invocation);
void cu_namer_close(CuNamer *namer);

/* `calls` are the envelope's, and may be empty. */
void cu_name_frames(CuNamer *namer, CuArena *arena, CuFrames *instructions, const CuCalls *calls);

/* `Instruction: X`; as a frame's first message, also `Word: CamelName` or one CamelCase word. */
CuText cu_name_in_message(CuText message, bool first);
CuText cu_name_in_logs(const CuTexts *logs);

#endif
