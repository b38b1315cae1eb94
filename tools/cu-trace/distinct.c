#include "distinct.h"

#include <stdlib.h>

static uint64_t hash_derivations(const CuDerivations *derivations) {
    uint64_t hash = 0;
    CU_EACH (const CuDerivation, each, derivations->all) {
        uint64_t words[] = {each->luck, each->is_search, each->original.known};
        hash = cu_hash((CuText){(const char *)words, sizeof words}, hash);
    }
    return hash;
}

CuTrace *cu_keep_trace(CuDistinctTraces *traces, CuTrace *trace) {
    const CuExecution *execution = &trace->execution;
    uint64_t facts[] = {(uintptr_t)trace->program,
                        cu_peak_heap(&execution->heap),
                        execution->unknown_price,
                        execution->unknown_tries,
                        execution->last_units,
                        hash_derivations(&execution->derivations),
                        cu_hash_sites(&execution->sites, cu_hash(trace->profile.program_id, 0))};
    CuText key = {(const char *)facts, sizeof facts};
    CuTrace *equal = cu_map_get(&traces->by_path, key);
    if (equal) {
        cu_free_trace(trace);
        free(trace);
        return equal;
    }
    *CU_APPEND(&traces->arena, traces->all) = trace;
    cu_map_put(&traces->by_path, cu_copy(&traces->arena, key), trace);
    cu_shrink_trace(trace);
    return trace;
}

void cu_free_distinct_traces(CuDistinctTraces *traces) {
    CU_EACH (CuTrace *, trace, traces->all) {
        cu_free_trace(*trace);
        free(*trace);
    }
    cu_map_free(&traces->by_path);
    cu_arena_free(&traces->arena);
}
