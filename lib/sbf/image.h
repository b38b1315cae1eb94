/* An SBF program in memory: checked, relocated as the loader would, and split into functions. */
#ifndef CU_IMAGE_H
#define CU_IMAGE_H

#include "base/arena.h"
#include "base/context.h"
#include "base/map.h"
#include "elf64.h"
#include "isa.h"
#include "names.h"
#include "syscalls.h"

/* An account holds 10 MiB. Only debug information makes a file larger than that. */
enum {
    CU_MAX_ELF_BYTES = 1 << 30,
    CU_MAX_LOADED_BYTES = 64 << 20,
    CU_MAX_SECTIONS = 1024,
};

typedef struct CuSection {
    CuText name;
    Elf64_Shdr header;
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
    Elf64_Ehdr header;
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

/* By its ELF header alone. */
bool cu_is_sbf_file(CuText bytes);

/* The first half of cu_open_image: checks the file and copies its sections, without linking. */
bool cu_read_image(CuContext *context, CuImage *image, const char *path, const char *bytes,
                   size_t size);
void cu_close_image(CuImage *image);

/* As they are in the file. Empty when there is no such section. */
CuText cu_section_bytes(const CuImage *image, size_t index);
/* Copies an entry of a table, which may lie at any alignment. False past the table's end. */
bool cu_read_entry(CuText table, uint64_t index, void *entry, size_t size);
/* A name in a string table, cut at CU_MAX_NAME_BYTES. Empty when the offset is out of range. */
CuText cu_name_at(CuText strings, uint64_t offset);

/* The loaded section that holds an address of the virtual machine, or NULL. */
const CuSection *cu_section_at(const CuImage *image, uint64_t address);

/* Before v3, addresses in the file count from the start of the program's region. */
static inline uint64_t cu_loaded_address(const CuImage *image, uint64_t address) {
    return image->version < 3 && address < CU_REGION_BYTES ? address + CU_REGION_BYTES : address;
}

static inline CuInstruction cu_instruction_at(const CuImage *image, size_t slot) {
    return cu_instruction(image->text->loaded + slot * CU_SLOT_BYTES);
}

#endif
