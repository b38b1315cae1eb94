/* What cu-budget keeps for the limits that clients request. schemas/ gives their JSON form. */
#ifndef CU_SEQUENCE_H
#define CU_SEQUENCE_H

#include <cu/base.h>

/* What a transaction, or one instruction of it, needs under any keys. */
typedef struct CuDemand {
    CuCount base_cu;       /* without Compute Budget instructions and rejected bumps */
    uint64_t search_cu;    /* the room for rejected bumps */
    uint64_t budget_calls; /* the Compute Budget instructions that it was sent with */
    uint64_t calls;        /* those that pay for the heap: all but builtins, CPIs included */
    uint64_t data_bytes;   /* the loaded accounts' data size to request; 0 when not known */
    uint64_t heap_bytes;   /* 0 when the default is enough */
} CuDemand;

/* The successful transactions that hold the same instructions in the same order. */
typedef struct CuSequence {
    CuTexts instructions; /* `LABEL::Instruction`, without those of Compute Budget and Vote */
    CuText program_id;    /* these two only for an instruction that is counted alone */
    CuText data;          /* in hex, the start that the data of all its samples share */
    uint64_t samples;
    uint64_t version_1_samples;
    uint64_t inexact;     /* the samples that have no exact total */
    uint64_t measured_cu; /* the greatest exact total, Compute Budget instructions included */
    CuDemand demand;      /* the CU of the sample that needs most, and the greatest of the rest */
    uint64_t max_tries;   /* stands for `demand` in what release 1.0 stored */
} CuSequence;

typedef CU_LIST(CuSequence) CuSequences;

#endif
