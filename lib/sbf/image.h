/* An SBF program in memory: checked, relocated as the loader would, and split into functions. */
#ifndef CU_IMAGE_H
#define CU_IMAGE_H

#include "base/arena.h"
#include "base/context.h"
#include "base/map.h"
#include "isa.h"
#include "syscalls.h"

#include <gelf.h>

/* An account holds 10 MiB. Only debug information makes a file larger than that. */
enum {
    CU_MAX_ELF_BYTES = 1 << 30,
    CU_MAX_LOADED_BYTES = 64 << 20,
    CU_MAX_SECTIONS = 1024,
    CU_MAX_NAME_BYTES = 2048,
};

typedef struct CuSection {
    CuText name;
    GElf_Shdr header;
    uint64_t size;    /* in the file */
    uint64_t address; /* in the virtual machine */
    char *loaded;     /* a relocated copy of code or read-only data; NULL for any other section */
} CuSection;

typedef struct CuSymbol {
    CuText name; /* mangled */
    uint64_t address;
    uint64_t size;
    bool is_function;
} CuSymbol;

typedef CU_LIST(CuSymbol) CuSymbols;

/* A function: the slots from `first` up to `end`. */
typedef struct CuRoutine {
    size_t first;
    size_t end;
    CuText name;
    CuText crate;
    bool unnamed;
} CuRoutine;

typedef struct CuImage CuImage;

struct CuImage {
    CuArena arena;
    const char *path;
    CuText bytes;
    Elf *elf;
    GElf_Ehdr header;
    unsigned version;
    bool stripped;
    uint64_t used_bytes; /* up to the end of the last section or header */
    CU_LIST(CuSection) sections;
    const CuSection *text;
    size_t slot_count;
    CuSymbols symbols;
    uint64_t relocation_count;
    CuMap syscalls;              /* by hash; those that it imports are here even if unknown to us */
    CU_LIST(CuRoutine) routines; /* in order; they cover the code */
    const CuImage *unstripped;   /* where its names came from, if not from itself */
};

/*
 * Checks and relocates a file's bytes, which are aligned and outlive the image. A fault is exit 5.
 * cu_close_image must follow, whatever this returns.
 */
bool cu_open_image(CuContext *context, CuImage *image, const char *path, char *bytes, size_t size);
void cu_close_image(CuImage *image);

/* For cu_open_image: reads the symbols and applies the relocations. */
bool cu_link_image(CuContext *context, CuImage *image);

/* Fills `routines`, from symbols where there are any, and else from how the code is reached. */
void cu_find_routines(CuImage *image);
const CuRoutine *cu_routine_at(const CuImage *image, size_t slot);

/* Every address of loaded bytes that the code or the data holds, in no order. */
CuCounts cu_find_references(CuArena *arena, const CuImage *image);

/* The loaded section that holds an address of the virtual machine, or NULL. */
const CuSection *cu_section_at(const CuImage *image, uint64_t address);

/* Where a call with an immediate goes. */
typedef struct CuCallee {
    const CuSyscall *syscall;
    CuCount slot; /* of a function. With neither, it is a syscall that we know only by its hash */
} CuCallee;

CuCallee cu_callee_of(const CuImage *image, size_t slot);
/* The name of a callee that is no function. */
CuText cu_syscall_name(CuArena *arena, const CuImage *image, size_t slot);

/* Before v3, addresses in the file count from the start of the program's region. */
static inline uint64_t cu_loaded_address(const CuImage *image, uint64_t address) {
    return image->version < 3 && address < CU_REGION_BYTES ? address + CU_REGION_BYTES : address;
}

static inline CuInstruction cu_instruction_at(const CuImage *image, size_t slot) {
    return cu_instruction(image->text->loaded + slot * CU_SLOT_BYTES);
}

/* A symbol as people read it: valid UTF-8, demangled, and at most CU_MAX_NAME_BYTES long. */
CuText cu_readable_name(CuArena *arena, CuText symbol);
/* The crate in a demangled name; absent when there is none. */
CuText cu_crate_of(CuText name);

#endif
