#include "records.h"

static const CuField program_fields[] = {
    CU_FIELD(CuProgram, name, CU_REQUIRED, "The file's stem."),
    CU_FIELD(CuProgram, size, CU_REQUIRED, "In bytes."),
    CU_FIELD(CuProgram, sha256, CU_ALWAYS, "Of the file, in hex."),
    CU_ENUM(CuProgram, status, CU_OPTIONAL, cu_status_names, "The worst of its results."),
    CU_NESTED(CuProgram, policy_results, CU_OPTIONAL, LIST, cu_policy_result_shape,
              "One for each limit that applies."),
    CU_NESTED(CuProgram, verdicts, CU_OPTIONAL, LIST, cu_verdict_shape, "Why it fails the run."),
};
const CuShape cu_program_shape = CU_OPEN_SHAPE("program", CuProgram, program_fields);

static const CuField entry_fields[] = {
    CU_FIELD(CuProgramEntry, size, CU_REQUIRED, "In bytes."),
    CU_FIELD(CuProgramEntry, sha256, CU_ALWAYS, "Of the file, in hex."),
};
const CuShape cu_program_entry_shape = CU_OPEN_SHAPE("program_entry", CuProgramEntry, entry_fields);

static const CuField profile_fields[] = {
    CU_FIELD(CuProfile, program_id, CU_OPTIONAL, "The address that it ran at."),
    CU_FIELD(CuProfile, scenario, CU_OPTIONAL, "The scenario that was traced."),
    CU_FIELD(CuProfile, total_units, CU_REQUIRED, "The frame's own CU."),
};
const CuShape cu_profile_shape = CU_OPEN_SHAPE("profile", CuProfile, profile_fields);
