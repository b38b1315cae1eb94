/* The programs that a capture holds. */
#ifndef CU_CAPTURE_PROGRAMS_H
#define CU_CAPTURE_PROGRAMS_H

#include "data/schema.h"

/* Of one account or program. The runtime's own limit is 10 MiB, which a test may pass. */
enum { CU_MAX_CAPTURED_BYTES = 16 << 20 };

/* A `cuProgram` line. One address has several if the tests replaced its program. */
typedef struct CuRecordedProgram {
    CuText address;
    CuText hash;
    CuText file; /* the project's .so that had this hash, relative to where the tests ran */
} CuRecordedProgram;

typedef CU_LIST(CuRecordedProgram) CuRecordedPrograms;

extern const CuSchema cu_recorded_program_schema;

/* The same for a .so file and for the account that it was deployed to, which pads it with zeros. */
uint64_t cu_program_hash(CuText elf);

/* As text, for the file at `path`. Absent when cu_read_program_file would fail. */
CuText cu_hash_program_file(CuArena *arena, const char *path);

/* The bytes of a .so file. One that is unreadable, too large or no ELF file is exit 2. */
bool cu_read_program_file(CuContext *context, CuArena *arena, const char *path, CuText *elf);

#endif
