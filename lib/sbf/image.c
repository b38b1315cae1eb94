#include "image.h"

#include "base/number.h"

#include <inttypes.h>

enum { MACHINE_BPF = 247, MACHINE_SBF = 263 };

/* What the first sBPFv1 toolchain wrote in e_flags, before that held a plain number. */
enum { EARLY_V1_FLAGS = 0x20 };

static bool check_range(CuContext *context, CuImage *image, const char *what, uint64_t offset,
                        uint64_t size) {
    uint64_t end = cu_add(offset, size);
    if (size)
        image->used_bytes = cu_max(image->used_bytes, end);
    return size == 0 || end <= image->bytes.length ||
           cu_fail(context, CU_EXIT_DATA,
                   "%s: %s would end at byte %" PRIu64 ", and the file has %zu: it is cut short, "
                   "or an offset is out of range; build or copy it again",
                   image->path, what, end, image->bytes.length);
}

static unsigned machine_of(CuText bytes) {
    return cu_word32(bytes.data + offsetof(Elf64_Ehdr, e_machine)) & 0xffff;
}

bool cu_is_sbf_file(CuText bytes) {
    return bytes.length >= sizeof(Elf64_Ehdr) && cu_starts(bytes, ELFMAG) &&
           bytes.data[EI_CLASS] == ELFCLASS64 && bytes.data[EI_DATA] == ELFDATA2LSB &&
           (machine_of(bytes) == MACHINE_BPF || machine_of(bytes) == MACHINE_SBF);
}

static bool check_identity(CuContext *context, CuImage *image) {
    if (!cu_starts(image->bytes, ELFMAG))
        return cu_fail(context, CU_EXIT_DATA, "%s is %s; give a program, as in target/deploy/*.so",
                       image->path, image->bytes.length ? "not an ELF file" : "empty");
    if (!check_range(context, image, "the ELF header", 0, sizeof(Elf64_Ehdr)))
        return false;
    if (!cu_is_sbf_file(image->bytes))
        return cu_fail(context, CU_EXIT_DATA,
                       "%s is for another machine (number %u; SBF is %d or %d, 64-bit and "
                       "little-endian); build it with `cargo build-sbf`",
                       image->path, machine_of(image->bytes), MACHINE_BPF, MACHINE_SBF);
    return true;
}

static bool read_header(CuContext *context, CuImage *image) {
    const Elf64_Ehdr *header = memcpy(&image->header, image->bytes.data, sizeof image->header);
    if (header->e_ident[EI_VERSION] != EV_CURRENT)
        return cu_fail(context, CU_EXIT_DATA,
                       "%s is a damaged ELF file (its version is not 1); build or copy it again",
                       image->path);
    if (header->e_type == ET_REL)
        return cu_fail(context, CU_EXIT_DATA, "%s is an object file; give the linked program",
                       image->path);
    image->version = header->e_flags == EARLY_V1_FLAGS ? 1 : header->e_flags;
    if (image->version > CU_NEWEST_SBPF)
        return cu_fail(context, CU_EXIT_DATA,
                       "%s is of sBPF version %u, and this release reads 0 to %d; upgrade cu-tools",
                       image->path, image->version, CU_NEWEST_SBPF);
    if (header->e_shnum > CU_MAX_SECTIONS || header->e_phnum > CU_MAX_SECTIONS)
        return cu_fail(context, CU_EXIT_DATA,
                       "%s has more than the limit of %d sections or segments; link it again",
                       image->path, CU_MAX_SECTIONS);
    return check_range(context, image, "the program headers", header->e_phoff,
                       header->e_phnum * sizeof(Elf64_Phdr)) &&
           check_range(context, image, "the section headers", header->e_shoff,
                       header->e_shnum * sizeof(Elf64_Shdr));
}

/* Empty unless all of it is in the file. */
static CuText file_part(const CuImage *image, uint64_t offset, uint64_t size) {
    return cu_add(offset, size) <= image->bytes.length ? (CuText){image->bytes.data + offset, size}
                                                       : CU_TEXT("");
}

CuText cu_section_bytes(const CuImage *image, size_t index) {
    if (index >= image->sections.count)
        return CU_TEXT("");
    const CuSection *section = &image->sections.items[index];
    return file_part(image, section->header.sh_offset, section->size);
}

bool cu_read_entry(CuText table, uint64_t index, void *entry, size_t size) {
    if (index >= table.length / size)
        return false;
    memcpy(entry, table.data + index * size, size);
    return true;
}

CuText cu_name_at(CuText strings, uint64_t offset) {
    if (offset >= strings.length)
        return CU_TEXT("");
    const char *name = strings.data + offset;
    return (CuText){name, strnlen(name, cu_min(strings.length - offset, CU_MAX_NAME_BYTES))};
}

static bool add_section(CuContext *context, CuImage *image, CuText name, Elf64_Shdr header) {
    CuSection section = {.name = cu_readable_name(&image->arena, name), .header = header};
    section.size = header.sh_type == SHT_NOBITS ? 0 : header.sh_size;
    section.address = cu_loaded_address(image, header.sh_addr);
    *CU_APPEND(&image->arena, image->sections) = section;
    CuText what = cu_join(&image->arena, CU_TEXT("the section "), section.name);
    return check_range(context, image, what.data, header.sh_offset, section.size);
}

/* The list's indexes are the file's, so it starts with the null section. */
static bool read_sections(CuContext *context, CuImage *image) {
    CuText table =
        file_part(image, image->header.e_shoff, image->header.e_shnum * sizeof(Elf64_Shdr));
    Elf64_Shdr header = {0};
    CuText names = {0};
    if (cu_read_entry(table, image->header.e_shstrndx, &header, sizeof header) &&
        header.sh_type == SHT_STRTAB)
        names = file_part(image, header.sh_offset, header.sh_size);
    for (size_t i = 0; cu_read_entry(table, i, &header, sizeof header); i++) {
        if (!i)
            header = (Elf64_Shdr){0};
        CuText name = cu_name_at(names, header.sh_name);
        if (!add_section(context, image, name.length ? name : CU_TEXT("(unnamed)"), header))
            return false;
    }
    return true;
}

/* From v3 on the loader reads segments alone, so a file may have no section headers. */
static bool read_segments(CuContext *context, CuImage *image) {
    CuText table =
        file_part(image, image->header.e_phoff, image->header.e_phnum * sizeof(Elf64_Phdr));
    Elf64_Phdr segment;
    for (size_t i = 0; cu_read_entry(table, i, &segment, sizeof segment); i++) {
        bool is_code = segment.p_flags & PF_X;
        Elf64_Shdr header = {.sh_type = SHT_PROGBITS,
                             .sh_flags = SHF_ALLOC | (is_code ? SHF_EXECINSTR : 0),
                             .sh_addr = segment.p_vaddr,
                             .sh_offset = segment.p_offset,
                             .sh_size = segment.p_filesz};
        if (segment.p_type == PT_LOAD &&
            !add_section(context, image, cu_text(is_code ? ".text" : ".rodata"), header))
            return false;
    }
    return true;
}

static bool check_total(CuContext *context, const CuImage *image) {
    uint64_t total = 0;
    CU_EACH (const CuSection, section, image->sections)
        total += section->size;
    return total <= image->bytes.length ||
           cu_fail(context, CU_EXIT_DATA, "%s: its sections overlap; build or copy it again",
                   image->path);
}

static bool load_sections(CuContext *context, CuImage *image) {
    uint64_t total = 0;
    CU_EACH (CuSection, section, image->sections) {
        if (!image->text && (section->header.sh_flags & SHF_EXECINSTR) && section->header.sh_size)
            image->text = section;
        if (section->header.sh_type != SHT_PROGBITS || !section->size ||
            !(section->header.sh_flags & SHF_ALLOC))
            continue;
        if ((total += section->size) > CU_MAX_LOADED_BYTES)
            return cu_fail(context, CU_EXIT_DATA,
                           "%s has more than the limit of %d MiB of code and data, which no "
                           "account could hold",
                           image->path, CU_MAX_LOADED_BYTES >> 20);
        section->loaded = cu_arena_bytes(&image->arena, section->size);
        memcpy(section->loaded, image->bytes.data + section->header.sh_offset, section->size);
    }
    if (!image->text || image->text->size % CU_SLOT_BYTES)
        return cu_fail(context, CU_EXIT_DATA, "%s has %s; build or copy it again", image->path,
                       image->text ? "code that ends within an instruction" : "no code");
    image->slot_count = image->text->loaded ? image->text->size / CU_SLOT_BYTES : 0;
    uint64_t entry = image->header.e_entry - image->text->header.sh_addr;
    return entry < image->text->header.sh_size ||
           cu_fail(context, CU_EXIT_DATA,
                   "%s: the entrypoint is out of range of the code; build or copy it again",
                   image->path);
}

bool cu_read_image(CuContext *context, CuImage *image, const char *path, const char *bytes,
                   size_t size) {
    *image = (CuImage){.path = path, .bytes = {bytes, size}};
    return check_identity(context, image) && read_header(context, image) &&
           (image->header.e_shnum ? read_sections(context, image)
                                  : read_segments(context, image)) &&
           check_total(context, image) && load_sections(context, image);
}

void cu_close_image(CuImage *image) {
    cu_map_free(&image->syscalls);
    cu_arena_free(&image->arena);
}

const CuSection *cu_section_at(const CuImage *image, uint64_t address) {
    CU_EACH (const CuSection, section, image->sections)
        if (section->loaded && address - section->address < section->size)
            return section;
    return NULL;
}
