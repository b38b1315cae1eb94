#include "records.h"

static const CuField demand_fields[] = {
    CU_FIELD(CuDemand, base_cu, CU_OPTIONAL,
             "The cost of the one that needs most, without Compute Budget instructions and "
             "rejected bumps."),
    CU_FIELD(CuDemand, search_cu, CU_OPTIONAL, "The room that it needs for rejected bumps."),
    CU_FIELD(CuDemand, budget_calls, CU_OPTIONAL,
             "The most Compute Budget instructions that one was sent with."),
    CU_FIELD(CuDemand, calls, CU_OPTIONAL,
             "The most calls that one made to programs other than builtins, CPIs included."),
    CU_FIELD(CuDemand, data_bytes, CU_OPTIONAL, "The loaded accounts' data size to request."),
    CU_FIELD(CuDemand, heap_bytes, CU_OPTIONAL, "The heap frame to request."),
};
static const CuSchema demand_schema = CU_SCHEMA("demand", CuDemand, demand_fields);

static const CuField sequence_fields[] = {
    CU_FIELD(CuSequence, instructions, CU_REQUIRED,
             "Their names in order, without those of Compute Budget and Vote."),
    CU_FIELD(CuSequence, program_id, CU_OPTIONAL, "Of an instruction that is counted alone."),
    CU_FIELD(CuSequence, data, CU_OPTIONAL,
             "In hex, the start that the data of all such an instruction's samples share."),
    CU_FIELD(CuSequence, samples, CU_ALWAYS, "How many successful transactions hold just these."),
    CU_FIELD(CuSequence, version_1_samples, CU_OPTIONAL, "How many of them are of version 1."),
    CU_FIELD(CuSequence, inexact, CU_OPTIONAL, "How many of them have no exact total."),
    CU_FIELD(CuSequence, measured_cu, CU_ALWAYS, "The greatest exact total among them."),
    CU_NESTED(CuSequence, demand, CU_OPTIONAL, EMBED, demand_schema, NULL),
    CU_FIELD(CuSequence, max_tries, CU_OPTIONAL,
             "From release 1.0, in place of base_cu: the most bumps that one can have tried."),
};
const CuSchema cu_sequence_schema = CU_SCHEMA("sequence", CuSequence, sequence_fields);
