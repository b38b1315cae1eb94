#include "programs.h"

#include "base/map.h"
#include "model/padding.h"

#include <errno.h>
#include <stdio.h>

enum { READ_BYTES = 1 << 20, ELF_HEADER_BYTES = 64 };

static const CuField program_fields[] = {
    CU_FIELD(CuRecordedProgram, address, CU_REQUIRED, NULL),
    CU_FIELD(CuRecordedProgram, hash, CU_REQUIRED, NULL),
    CU_FIELD(CuRecordedProgram, file, CU_OPTIONAL, NULL),
};
const CuSchema cu_recorded_program_schema =
    CU_SCHEMA("cuProgram", CuRecordedProgram, program_fields);

uint64_t cu_program_hash(CuText elf) {
    while (elf.length && !elf.data[elf.length - 1])
        elf.length--;
    return cu_hash(elf, 0);
}

bool cu_read_program_file(CuContext *context, CuArena *arena, const char *path, CuText *elf) {
    FILE *file = fopen(path, "rb");
    CuBuffer bytes = {0};
    while (file && !feof(file) && !ferror(file) && bytes.length <= CU_MAX_CAPTURED_BYTES)
        bytes.length += fread(cu_buffer_room(&bytes, READ_BYTES), 1, READ_BYTES, file);
    int error = file && !ferror(file) ? 0 : errno;
    if (file)
        fclose(file);
    *elf = cu_copy(arena, cu_buffer_text(&bytes));
    cu_buffer_free(&bytes);
    if (error)
        return cu_fail(context, CU_EXIT_USAGE,
                       "cannot read %s: %s; build the program, or correct the path", path,
                       strerror(error));
    if (elf->length < ELF_HEADER_BYTES || !cu_starts(*elf, CU_ELF_MAGIC))
        return cu_fail(context, CU_EXIT_USAGE,
                       "%s is no ELF file; give the .so that is in target/deploy", path);
    return elf->length <= CU_MAX_CAPTURED_BYTES ||
           cu_fail(context, CU_EXIT_USAGE,
                   "%s is larger than the limit of %d MiB, which no program reaches; give the "
                   "stripped build in target/deploy",
                   path, CU_MAX_CAPTURED_BYTES >> 20);
}

CuText cu_hash_program_file(CuArena *arena, const char *path) {
    CuArena scratch = {0};
    CuText elf = {0};
    CuText hash = {0};
    if (cu_read_program_file(&(CuContext){0}, &scratch, path, &elf))
        hash = cu_hash_text(arena, cu_program_hash(elf));
    cu_arena_free(&scratch);
    return hash;
}
