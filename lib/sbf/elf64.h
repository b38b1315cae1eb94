/* The parts of ELF64 that SBF programs use, by the specification's names. macOS has no <elf.h>. */
#ifndef CU_ELF64_H
#define CU_ELF64_H

#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "these are copied from the file as is");

#define ELFMAG "\177ELF"

enum { EI_CLASS = 4, EI_DATA = 5, EI_VERSION = 6, EI_NIDENT = 16 };
enum { ELFCLASS64 = 2, ELFDATA2LSB = 1, EV_CURRENT = 1 };
enum { ET_REL = 1, ET_DYN = 3 };
enum { PT_LOAD = 1, PF_X = 1 };
enum {
    SHT_PROGBITS = 1,
    SHT_SYMTAB = 2,
    SHT_STRTAB = 3,
    SHT_NOBITS = 8,
    SHT_REL = 9,
    SHT_DYNSYM = 11
};
enum { SHF_ALLOC = 2, SHF_EXECINSTR = 4, SHF_COMPRESSED = 0x800 };
enum { SHN_UNDEF = 0, STT_OBJECT = 1, STT_FUNC = 2 };
enum { ELFCOMPRESS_ZLIB = 1 };

#define ELF64_ST_TYPE(info) ((info)&0xfu)
#define ELF64_R_SYM(info) ((info) >> 32)
#define ELF64_R_TYPE(info) ((info)&UINT32_MAX)

typedef struct Elf64_Ehdr {
    unsigned char e_ident[EI_NIDENT];
    uint16_t e_type, e_machine;
    uint32_t e_version;
    uint64_t e_entry, e_phoff, e_shoff;
    uint32_t e_flags;
    uint16_t e_ehsize, e_phentsize, e_phnum, e_shentsize, e_shnum, e_shstrndx;
} Elf64_Ehdr;

typedef struct Elf64_Phdr {
    uint32_t p_type, p_flags;
    uint64_t p_offset, p_vaddr, p_paddr, p_filesz, p_memsz, p_align;
} Elf64_Phdr;

typedef struct Elf64_Shdr {
    uint32_t sh_name, sh_type;
    uint64_t sh_flags, sh_addr, sh_offset, sh_size;
    uint32_t sh_link, sh_info;
    uint64_t sh_addralign, sh_entsize;
} Elf64_Shdr;

typedef struct Elf64_Chdr {
    uint32_t ch_type, ch_reserved;
    uint64_t ch_size, ch_addralign;
} Elf64_Chdr;

typedef struct Elf64_Sym {
    uint32_t st_name;
    unsigned char st_info, st_other;
    uint16_t st_shndx;
    uint64_t st_value, st_size;
} Elf64_Sym;

typedef struct Elf64_Rel {
    uint64_t r_offset, r_info;
} Elf64_Rel;

#endif
