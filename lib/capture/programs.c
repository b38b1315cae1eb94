#include "programs.h"

#include "base/map.h"

#include <errno.h>
#include <stdio.h>

enum { READ_BYTES = 1 << 20 };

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

bool cu_read_program_file(CuContext *context, const char *path, CuBuffer *elf) {
    FILE *file = fopen(path, "rb");
    size_t start = elf->length;
    while (file && !feof(file) && !ferror(file) && elf->length - start <= CU_MAX_ACCOUNT_BYTES)
        elf->length += fread(cu_buffer_room(elf, READ_BYTES), 1, READ_BYTES, file);
    bool ok = (file && !ferror(file)) ||
              cu_fail(context, CU_EXIT_USAGE, "cannot read %s: %s", path, strerror(errno));
    if (file)
        fclose(file);
    return ok && (elf->length - start <= CU_MAX_ACCOUNT_BYTES ||
                  cu_fail(context, CU_EXIT_USAGE,
                          "%s is larger than the limit of %d MiB, which no program reaches; give "
                          "the stripped build in target/deploy",
                          path, CU_MAX_ACCOUNT_BYTES >> 20));
}

CuText cu_hash_program_file(CuArena *arena, const char *path) {
    CuBuffer elf = {0};
    CuText hash = {0};
    if (cu_read_program_file(&(CuContext){0}, path, &elf))
        hash = cu_hash_text(arena, cu_program_hash(cu_buffer_text(&elf)));
    cu_buffer_free(&elf);
    return hash;
}
