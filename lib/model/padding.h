/* A program's account is often longer than its ELF file, to leave room for upgrades. */
#ifndef CU_PADDING_H
#define CU_PADDING_H

#include "base/text.h"

#define CU_ELF_MAGIC "\177ELF"

/*
 * Drops the zeros after all that the ELF headers describe, so that the file hashes as it did when
 * it was built. What cannot be read as ELF64 is returned whole.
 */
CuText cu_without_padding(CuText elf);

#endif
