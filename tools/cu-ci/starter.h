/* The text of the files that `cu-ci init` writes. */
#ifndef CU_STARTER_H
#define CU_STARTER_H

#include "base/buffer.h"
#include "record/config.h"

/* Every key that is set, and the usual limits and reports, as commented TOML or YAML. */
void cu_put_config(CuBuffer *out, const CuConfig *found, bool yaml);

/* Made-up logs and a plan, by path, for a project that has no capture yet. */
extern const CuPair cu_starter_files[3];

/* The scenarios of those logs. */
void cu_declare_starter_scenarios(CuArena *arena, CuConfig *config);

#endif
