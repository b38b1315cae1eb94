/* What the parts of a workflow share. */
#ifndef CU_WORKFLOW_STEPS_H
#define CU_WORKFLOW_STEPS_H

#include "base/buffer.h"
#include "capture/outline.h"
#include "data/value.h"

typedef struct CuWorkflow {
    CuArena *arena;
    CuBuffer out;
    const CuOutline *recording;
    CuText command;       /* the test command as a line of shell; empty when it is not known */
    CuText anchor_folder; /* as from cu_find_above */
    CuValue anchor_toml;
    CuText tools; /* the command, and the scripts of Anchor.toml and package.json that it runs */
    size_t unknowns;
} CuWorkflow;

/* A path from the current folder as one from the repository's root, which itself is ".". */
CuText cu_path_from_root(CuArena *arena, CuText path);

/* Writes `KEY: VALUE` and ends the line. The value stays text, for YAML and for GitHub. */
void cu_put_setting(CuWorkflow *workflow, const char *indented_key, CuText value);

/* A comment between steps, on something that the user must settle. */
void cu_put_unknown(CuWorkflow *workflow, CuText sentence);

/* `folder` is as from cu_find_above, or absent for a script that runs anywhere. */
void cu_put_step(CuWorkflow *workflow, const char *name, CuText folder, CuText script);

/* Whether `tools` holds one of the words, which spaces separate, as a word or a file's name. */
bool cu_runs_any(const CuWorkflow *workflow, const char *words);

bool cu_is_made_of(CuText text, const char *punctuation);

bool cu_needs_node(const CuWorkflow *workflow);
void cu_put_node(CuWorkflow *workflow);

/* Installs the toolchain and builds the programs. False for a project that has no Rust. */
bool cu_put_solana(CuWorkflow *workflow);

/* Whether `anchor test` starts a node for the tests. */
bool cu_anchor_starts_node(const CuWorkflow *workflow);

#endif
