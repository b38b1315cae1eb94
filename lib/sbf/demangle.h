/* Rust's two schemes of symbol names, spelled without hashes, which change from build to build. */
#ifndef CU_DEMANGLE_H
#define CU_DEMANGLE_H

#include "base/buffer.h"

/*
 * Each appends the name, and is false when the symbol is not of its scheme. Back-references let a
 * short v0 symbol spell a name of any length, so that one stops soon after `limit` bytes.
 */
bool cu_demangle_legacy(CuText symbol, CuBuffer *name);
bool cu_demangle_v0(CuText symbol, size_t limit, CuBuffer *name);

#endif
