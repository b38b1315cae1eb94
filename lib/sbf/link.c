#include "link.h"

#include "base/number.h"

#include <inttypes.h>
#include <stdlib.h>

enum { RELOCATE_SYMBOL = 1, RELOCATE_RELATIVE = 8, RELOCATE_CALL = 10 };

/* In the source register of a call. */
enum { CALLS_SYSCALL = 0, CALLS_FUNCTION = 1 };

typedef struct SymbolTable {
    CuText entries;
    CuText names;
} SymbolTable;

static SymbolTable symbol_table(const CuImage *image, size_t index) {
    if (index >= image->sections.count)
        return (SymbolTable){0};
    const Elf64_Shdr *header = &image->sections.items[index].header;
    if (header->sh_type != SHT_SYMTAB && header->sh_type != SHT_DYNSYM)
        return (SymbolTable){0};
    return (SymbolTable){cu_section_bytes(image, index), cu_section_bytes(image, header->sh_link)};
}

static void read_symbols(CuImage *image, size_t index) {
    SymbolTable table = symbol_table(image, index);
    Elf64_Sym symbol;
    for (size_t i = 1; cu_read_entry(table.entries, i, &symbol, sizeof symbol); i++) {
        unsigned type = ELF64_ST_TYPE(symbol.st_info);
        CuSymbol found = {cu_name_at(table.names, symbol.st_name),
                          cu_loaded_address(image, symbol.st_value), symbol.st_size,
                          type == STT_FUNC};
        if (found.name.length && symbol.st_shndx != SHN_UNDEF &&
            (type == STT_FUNC || type == STT_OBJECT))
            *CU_APPEND(&image->arena, image->symbols) = found;
    }
}

static void put32(char *to, uint64_t word) {
    for (size_t i = 0; i < 4; i++)
        to[i] = (char)(word >> 8 * i);
}

static const CuSyscall *syscall_by_hash(const CuImage *image, uint32_t hash) {
    return cu_map_get(&image->syscalls, (CuText){(const char *)&hash, sizeof hash});
}

static void add_syscall(CuImage *image, CuSyscall syscall) {
    uint32_t hash = cu_syscall_hash(syscall.name);
    CuSyscall *kept = CU_NEW(&image->arena, CuSyscall);
    *kept = syscall;
    kept->name = cu_readable_name(&image->arena, syscall.name);
    cu_map_put(&image->syscalls, cu_copy(&image->arena, (CuText){(const char *)&hash, sizeof hash}),
               kept);
}

static void set_call(char *slot, int kind, uint64_t immediate) {
    slot[1] = (char)(kind << 4);
    put32(slot + 4, immediate);
}

static void relocate_call(CuImage *image, char *slot, uint64_t address, const Elf64_Sym *symbol,
                          CuText name) {
    if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_value) {
        int64_t distance = (int64_t)(cu_loaded_address(image, symbol->st_value) - address);
        set_call(slot, CALLS_FUNCTION, (uint64_t)(distance / CU_SLOT_BYTES - 1));
        return;
    }
    if (!syscall_by_hash(image, cu_syscall_hash(name)))
        add_syscall(image, (CuSyscall){.name = name});
    set_call(slot, CALLS_SYSCALL, cu_syscall_hash(name));
}

/* In code the two halves are the immediates of a wide load. In data, the addend is in bytes 4-7. */
static void relocate_address(const CuImage *image, char *at, bool in_code, uint64_t base) {
    uint64_t address = base + cu_word32(at + 4);
    if (in_code)
        address += (uint64_t)cu_word32(at + 12) << 32;
    else if (cu_word32(at))
        address = base + cu_word64(at);
    address = cu_loaded_address(image, address);
    put32(at + (in_code ? 4 : 0), address);
    put32(at + (in_code ? 12 : 4), address >> 32);
}

static bool relocate(CuContext *context, CuImage *image, SymbolTable table,
                     const Elf64_Rel *entry) {
    uint64_t type = ELF64_R_TYPE(entry->r_info);
    uint64_t address = cu_loaded_address(image, entry->r_offset);
    const CuSection *section = cu_section_at(image, address);
    /* The loader has no use for those of debug sections, and nor have we. */
    if (!section && entry->r_offset < image->bytes.length)
        return true;
    bool in_code = section == image->text;
    size_t width = in_code && type != RELOCATE_CALL ? 2 * CU_SLOT_BYTES : CU_SLOT_BYTES;
    Elf64_Sym symbol = {0};
    if (!section || address - section->address + width > section->size ||
        ((type == RELOCATE_CALL || type == RELOCATE_SYMBOL) &&
         !cu_read_entry(table.entries, ELF64_R_SYM(entry->r_info), &symbol, sizeof symbol)))
        return cu_fail(context, CU_EXIT_DATA,
                       "%s: the relocation at 0x%" PRIx64
                       " is out of range; build or copy the file again",
                       image->path, entry->r_offset);
    char *at = section->loaded + (address - section->address);
    if (type == RELOCATE_CALL)
        relocate_call(image, at, address, &symbol, cu_name_at(table.names, symbol.st_name));
    else if (type == RELOCATE_SYMBOL || type == RELOCATE_RELATIVE)
        relocate_address(image, at, in_code, symbol.st_value);
    return true;
}

static bool apply_relocations(CuContext *context, CuImage *image, size_t index) {
    SymbolTable table = symbol_table(image, image->sections.items[index].header.sh_link);
    CuText entries = cu_section_bytes(image, index);
    Elf64_Rel entry;
    for (size_t i = 0; cu_read_entry(entries, i, &entry, sizeof entry);
         i++, image->relocation_count++)
        if (!relocate(context, image, table, &entry))
            return false;
    return true;
}

static bool link_image(CuContext *context, CuImage *image) {
    for (size_t i = 0; i < cu_syscall_count; i++)
        add_syscall(image, cu_syscalls[i]);
    image->stripped = true;
    for (size_t i = 0; i < image->sections.count; i++) {
        const Elf64_Shdr *header = &image->sections.items[i].header;
        image->stripped &= header->sh_type != SHT_SYMTAB;
        if (header->sh_type == SHT_SYMTAB || header->sh_type == SHT_DYNSYM)
            read_symbols(image, i);
        if (header->sh_type == SHT_REL && (header->sh_flags & SHF_ALLOC) &&
            !apply_relocations(context, image, i))
            return false;
    }
    return true;
}

bool cu_open_image(CuContext *context, CuImage *image, const char *path, const char *bytes,
                   size_t size) {
    return cu_read_image(context, image, path, bytes, size) && link_image(context, image);
}

void cu_open_blank_image(CuImage *image) {
    enum { LARGEST_ACCOUNT_BYTES = 10 << 20 };
    *image = (CuImage){.slot_count = LARGEST_ACCOUNT_BYTES / CU_SLOT_BYTES, .stripped = true};
    CuSection *text = CU_NEW(&image->arena, CuSection);
    /* calloc maps so much without touching it, which an arena would not. */
    text->loaded = cu_allocate(1, LARGEST_ACCOUNT_BYTES);
    image->text = text;
    *CU_APPEND(&image->arena, image->routines) =
        (CuRoutine){.end = image->slot_count, .name = CU_TEXT("?"), .unnamed = true};
    for (size_t i = 0; i < cu_syscall_count; i++)
        add_syscall(image, cu_syscalls[i]);
}

void cu_close_blank_image(CuImage *image) {
    if (image->text)
        free(image->text->loaded);
    cu_close_image(image);
}

void cu_fill_slot(const CuImage *blank, size_t slot, const char *instruction) {
    char *to = memcpy(blank->text->loaded + slot * CU_SLOT_BYTES, instruction, CU_SLOT_BYTES);
    uint32_t hash = cu_word32(to + 4);
    if (cu_instruction(to).opcode != CU_OP_CALL)
        return;
    if (syscall_by_hash(blank, hash))
        set_call(to, CALLS_SYSCALL, hash);
    else
        set_call(to, CALLS_FUNCTION, UINT64_MAX);
}

CuCallee cu_callee_of(const CuImage *image, size_t slot) {
    CuInstruction call = cu_instruction_at(image, slot);
    uint64_t target = slot + 1 + (uint64_t)(int64_t)call.immediate;
    /* Old toolchains wrote a syscall's hash with the source register of a function call. */
    if (call.source == CALLS_FUNCTION && target < image->slot_count)
        return (CuCallee){.slot = cu_count(target)};
    return (CuCallee){.syscall = syscall_by_hash(image, (uint32_t)call.immediate)};
}

CuText cu_syscall_name(CuArena *arena, const CuImage *image, size_t slot) {
    const CuSyscall *syscall = cu_callee_of(image, slot).syscall;
    return syscall ? syscall->name
                   : cu_format(arena, "syscall_%08" PRIx32,
                               (uint32_t)cu_instruction_at(image, slot).immediate);
}
