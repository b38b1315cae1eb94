#include "line_program.h"

#include "base/number.h"

#include <stdlib.h>

enum {
    DW_LNS_extended,
    DW_LNS_copy,
    DW_LNS_advance_pc,
    DW_LNS_advance_line,
    DW_LNS_set_file,
    DW_LNS_const_add_pc = 8,
    DW_LNS_fixed_advance_pc,
};
enum { DW_LNE_end_sequence = 1, DW_LNE_set_address };
enum { DW_LNCT_path = 1, DW_LNCT_directory_index };

typedef struct Header {
    CuDwarfEncoding encoding;
    uint64_t instruction_bytes;
    int8_t line_base;
    uint8_t line_range;
    uint8_t first_special;
    const char *operand_counts;
} Header;

typedef struct Sequence {
    uint64_t address;
    CuLineRow row;
    bool is_in_code;
    uint64_t last_address;
    CuLineRow last_row; /* which holds up to the next row's address */
} Sequence;

typedef struct Reader {
    CuArena *arena;
    const CuDwarf *dwarf;
    CuLines *lines;
    uint64_t text;
    uint64_t text_bytes;
    size_t inside; /* the sequences that begin in the code */
    size_t beyond;
} Reader;

static void take_old_names(CuArena *arena, CuCursor *cursor, CuLineTable *table) {
    *CU_APPEND(arena, table->folders) = (CuText){0};
    for (CuText folder; (folder = cu_take_string(cursor)).length;)
        *CU_APPEND(arena, table->folders) = folder;
    *CU_APPEND(arena, table->files) = (CuLineFile){0};
    for (CuText name; (name = cu_take_string(cursor)).length;) {
        *CU_APPEND(arena, table->files) =
            (CuLineFile){.name = name, .folder = cu_take_uleb(cursor)};
        cu_take_uleb(cursor); /* its time */
        cu_take_uleb(cursor); /* its size */
    }
}

/* DWARF 5 lists folders and files alike: what each item holds and in which form, then the items. */
static void take_names(Reader *reader, const Header *header, CuCursor *cursor, CuLineTable *table,
                       bool are_files) {
    uint64_t field_count = cu_take_number(cursor, 1);
    CuCursor first_field = *cursor;
    for (uint64_t i = 0; i < 2 * field_count; i++)
        cu_take_uleb(cursor);
    for (uint64_t left = cu_take_uleb(cursor); left && !cursor->failed; left--) {
        CuLineFile item = {0};
        CuCursor fields = first_field;
        for (uint64_t i = 0; i < field_count; i++) {
            uint64_t content = cu_take_uleb(&fields);
            CuDwarfValue value = cu_take_dwarf_value(reader->dwarf, &header->encoding, cursor,
                                                     cu_take_uleb(&fields));
            if (content == DW_LNCT_path)
                item.name = cu_text(value.string);
            else if (content == DW_LNCT_directory_index)
                item.folder = value.number;
        }
        if (!item.name.data)
            cu_fail_cursor(cursor);
        else if (are_files)
            *CU_APPEND(reader->arena, table->files) = item;
        else
            *CU_APPEND(reader->arena, table->folders) = item.name;
    }
}

static bool take_header(Reader *reader, CuCursor *unit, Header *header, CuLineTable *table) {
    uint64_t version = header->encoding.version;
    cu_take_bytes(unit, version >= 5 ? 2 : 0); /* the sizes of an address and a segment */
    CuCursor cursor = cu_take_part(unit, cu_take_number(unit, header->encoding.offset_bytes));
    header->instruction_bytes = cu_take_number(&cursor, 1);
    cu_take_bytes(&cursor, version >= 4 ? 2 : 1); /* operations in an instruction, and is_stmt */
    header->line_base = (int8_t)cu_take_number(&cursor, 1);
    header->line_range = (uint8_t)cu_take_number(&cursor, 1);
    header->first_special = (uint8_t)cu_take_number(&cursor, 1);
    header->operand_counts = cu_take_bytes(&cursor, (uint64_t)header->first_special - 1);
    if (version >= 5) {
        take_names(reader, header, &cursor, table, false);
        take_names(reader, header, &cursor, table, true);
    } else {
        take_old_names(reader->arena, &cursor, table);
    }
    return !cursor.failed && header->line_range;
}

static size_t first_slot_from(const Reader *reader, uint64_t address) {
    uint64_t offset = cu_min(cu_subtract(address, reader->text), reader->text_bytes);
    return (offset + CU_SLOT_BYTES - 1) / CU_SLOT_BYTES;
}

static void add_row(const Reader *reader, Sequence *sequence) {
    if (sequence->last_row.table) {
        size_t end = first_slot_from(reader, sequence->address);
        for (size_t slot = first_slot_from(reader, sequence->last_address); slot < end; slot++)
            reader->lines->rows[slot] = sequence->last_row;
    }
    sequence->last_address = sequence->address;
    sequence->last_row = sequence->is_in_code ? sequence->row : (CuLineRow){0};
}

static Sequence new_sequence(const Reader *reader) {
    return (Sequence){
        .row = {.table = (uint32_t)reader->lines->tables.count, .file = 1, .line = 1}};
}

/*
 * lld keeps the rows of the functions that it dropped, and counts them from address 0, so that in
 * sBPF v0 they lie over real code. Newer linkers count them from -1.
 */
static void set_address(Reader *reader, Sequence *sequence, uint64_t address) {
    sequence->address = address;
    sequence->is_in_code = address >= reader->text && address - reader->text <= reader->text_bytes;
    if (sequence->is_in_code) {
        reader->inside++;
    } else {
        reader->beyond += address > reader->text && address != UINT64_MAX;
        sequence->last_row = (CuLineRow){0};
    }
}

static void run_extended(Reader *reader, Sequence *sequence, CuCursor operation) {
    uint64_t opcode = cu_take_number(&operation, 1);
    if (opcode == DW_LNE_set_address) {
        set_address(reader, sequence,
                    cu_take_number(&operation, (size_t)(operation.end - operation.at)));
    } else if (opcode == DW_LNE_end_sequence) {
        add_row(reader, sequence);
        *sequence = new_sequence(reader);
    }
}

static void run_standard(Reader *reader, const Header *header, Sequence *sequence,
                         CuCursor *program, unsigned opcode) {
    switch (opcode) {
    case DW_LNS_extended:
        run_extended(reader, sequence, cu_take_part(program, cu_take_uleb(program)));
        break;
    case DW_LNS_copy:
        add_row(reader, sequence);
        break;
    case DW_LNS_advance_pc:
        sequence->address += header->instruction_bytes * cu_take_uleb(program);
        break;
    case DW_LNS_advance_line:
        sequence->row.line += (uint32_t)cu_take_leb128(program, true);
        break;
    case DW_LNS_set_file:
        sequence->row.file = (uint32_t)cu_take_uleb(program);
        break;
    case DW_LNS_const_add_pc:
        sequence->address +=
            header->instruction_bytes * ((255u - header->first_special) / header->line_range);
        break;
    case DW_LNS_fixed_advance_pc:
        sequence->address += cu_take_number(program, 2);
        break;
    default:
        for (unsigned i = 0; i < (unsigned char)header->operand_counts[opcode - 1]; i++)
            cu_take_uleb(program);
    }
}

static bool read_table(Reader *reader, CuCursor *section) {
    CuLineTable *table = CU_APPEND(reader->arena, reader->lines->tables);
    *table = (CuLineTable){.offset = (uint64_t)(section->at - reader->dwarf->line.data)};
    Header header = {0};
    CuCursor program = cu_take_dwarf_unit(section, &header.encoding);
    if (!take_header(reader, &program, &header, table))
        return false;
    Sequence sequence = new_sequence(reader);
    while (program.at < program.end) {
        unsigned opcode = (unsigned char)*program.at++;
        if (opcode < header.first_special) {
            run_standard(reader, &header, &sequence, &program, opcode);
            continue;
        }
        unsigned steps = opcode - header.first_special;
        sequence.address += header.instruction_bytes * (steps / header.line_range);
        sequence.row.line += (uint32_t)header.line_base + steps % header.line_range;
        add_row(reader, &sequence);
    }
    return !program.failed;
}

bool cu_run_line_programs(CuArena *arena, const CuDwarf *dwarf, uint64_t text, size_t slot_count,
                          CuLines *lines) {
    *lines = (CuLines){.rows = cu_arena_array(arena, slot_count, sizeof(CuLineRow))};
    Reader reader = {arena, dwarf, lines, text, .text_bytes = slot_count * CU_SLOT_BYTES};
    for (CuCursor section = cu_cursor_at(dwarf->line, 0); section.at < section.end;)
        if (!read_table(&reader, &section))
            return false;
    return reader.beyond <= reader.inside;
}

static int by_offset(const void *offset, const void *table) {
    return cu_order(*(const uint64_t *)offset, ((const CuLineTable *)table)->offset);
}

CuLineTable *cu_line_table_at(const CuLines *lines, uint64_t offset) {
    if (!lines->tables.count)
        return NULL;
    return bsearch(&offset, lines->tables.items, lines->tables.count, sizeof(CuLineTable),
                   by_offset);
}

CuText cu_line_file(CuArena *arena, CuLineTable *table, uint64_t index, CuText unit_folder) {
    if (index >= table->files.count)
        return (CuText){0};
    CuLineFile *file = &table->files.items[index];
    if (file->path.data || !file->name.data || file->folder >= table->folders.count)
        return file->path;
    CuText folder = table->folders.items[file->folder];
    if (!folder.data)
        folder = unit_folder;
    bool stands_alone = !folder.length || cu_starts(file->name, "/");
    file->path =
        stands_alone ? file->name : cu_format(arena, "%s/%s", folder.data, file->name.data);
    return file->path;
}
