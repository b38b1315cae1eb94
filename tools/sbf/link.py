"""Links one BPF object of stock LLVM into a program that Solana's loader takes.

    python3 link.py IN.o OUT.so [0|3]

Stock lld cannot link BPF, and the tests should not need Solana's own toolchain. The two sBPF versions differ
in where things are loaded and how a syscall is named:

    v0  Addresses are file offsets, and the loader maps the file at 4 GiB. Each syscall has a dynamic
        relocation, so a program without any does not load.
    v3  Constants are at 0 and code is at 4 GiB. A syscall is the murmur3 hash of its name.
"""
import struct
import sys
from dataclasses import dataclass, field
from pathlib import Path

FILE_HEADER = struct.Struct("<16sHHIQQQIHHHHHH")
PROGRAM_HEADER = struct.Struct("<IIQQQQQQ")
SECTION_HEADER = struct.Struct("<IIQQQQIIQQ")
SYMBOL = struct.Struct("<IBBHQQ")
RELOCATION = struct.Struct("<QII")
DYNAMIC_ENTRY = struct.Struct("<QQ")

ET_DYN, EM_BPF = 3, 247
SHT_PROGBITS, SHT_SYMTAB, SHT_STRTAB, SHT_DYNAMIC, SHT_REL, SHT_DYNSYM = 1, 2, 3, 6, 9, 11
SHF_WRITE, SHF_ALLOC, SHF_EXECINSTR = 1, 2, 4
PT_LOAD, PT_DYNAMIC = 1, 2
PF_X, PF_W, PF_R = 1, 2, 4
DT_NULL, DT_STRTAB, DT_SYMTAB, DT_STRSZ, DT_SYMENT, DT_REL, DT_RELSZ, DT_RELENT = 0, 5, 6, 10, 11, 17, 18, 19
STT_FUNC, GLOBAL = 2, 0x10
R_BPF_64_64, R_BPF_64_ABS64, R_BPF_64_ABS32, R_BPF_64_NODYLD32, R_BPF_64_32 = 1, 2, 3, 4, 10

PROGRAM_REGION = 1 << 32
SLOT = 8  # the bytes of one instruction
IMMEDIATE = 4  # where an instruction keeps its operand
CALLX = 0x8D
LOW_32 = 0xFFFFFFFF


class LinkError(Exception):
    pass


@dataclass(eq=False)
class Section:
    name: str
    kind: int
    flags: int = 0
    data: bytearray = field(default_factory=bytearray)
    link: "Section | None" = None
    info: int = 0
    entry_size: int = 0
    address: int = 0
    offset: int = 0

    def append(self, data: bytes | bytearray) -> int:
        start = len(self.data)
        self.data += data
        return start

    def add_string(self, text: str) -> int:
        return self.append(text.encode() + b"\0")

    def string_at(self, offset: int) -> str:
        return self.data[offset:self.data.index(0, offset)].decode()


@dataclass
class Symbol:
    name: str
    kind: int
    section: Section | None
    value: int
    size: int


def string_table(name: str, flags: int = 0) -> Section:
    return Section(name, SHT_STRTAB, flags, bytearray(1))


def symbol_table(name: str, kind: int, names: Section) -> Section:
    return Section(name, kind, names.flags, bytearray(SYMBOL.size), names, info=1, entry_size=SYMBOL.size)


def padded(data: bytearray) -> bytearray:
    return data + bytes(-len(data) % SLOT)


def murmur3(key: bytes) -> int:
    """The 32-bit hash, with a seed of 0."""
    def rotate(value: int, bits: int) -> int:
        return (value << bits | value >> 32 - bits) & LOW_32

    state = 0
    for start in range(0, len(key), 4):
        block = key[start:start + 4]
        state ^= rotate(int.from_bytes(block, "little") * 0xCC9E2D51 & LOW_32, 15) * 0x1B873593 & LOW_32
        if len(block) == 4:
            state = rotate(state, 13) * 5 + 0xE6546B64 & LOW_32
    state ^= len(key)
    state = (state ^ state >> 16) * 0x85EBCA6B & LOW_32
    state = (state ^ state >> 13) * 0xC2B2AE35 & LOW_32
    return state ^ state >> 16


def read_sections(image: bytes) -> list[Section]:
    header = FILE_HEADER.unpack_from(image)
    table, count, names_index = header[6], header[12], header[13]
    rows = list(SECTION_HEADER.iter_unpack(image[table:table + count * SECTION_HEADER.size]))
    sections = [Section("", kind, flags, bytearray(image[offset:offset + size]), info=info)
                for _, kind, flags, _, offset, size, _, info, _, _ in rows]
    for section, row in zip(sections, rows):
        section.name = sections[names_index].string_at(row[0])
        section.link = sections[row[6]]
    return sections


def read_symbols(sections: list[Section]) -> list[Symbol]:
    table = next(section for section in sections if section.kind == SHT_SYMTAB)
    assert table.link
    return [Symbol(table.link.string_at(name), info & 15,
                   sections[index] if 0 < index < len(sections) else None, value, size)
            for name, info, _, index, value, size in SYMBOL.iter_unpack(table.data)]


class Linker:
    def __init__(self, image: bytes, version: int) -> None:
        self.version = version
        self.inputs = read_sections(image)
        self.symbols = read_symbols(self.inputs)
        self.text = Section(".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR)
        self.rodata = Section(".rodata", SHT_PROGBITS, SHF_ALLOC)
        self.debug: list[Section] = []
        self.homes: dict[Section, tuple[Section, int]] = {}  # an input's output section, and its start there
        self.syscalls: list[tuple[int, str]] = []  # the address of each call, and its name
        self.headers_size = FILE_HEADER.size + PROGRAM_HEADER.size * (2 if version else 3)

    def place_sections(self) -> None:
        for section in self.inputs:
            if section.flags & SHF_EXECINSTR:
                self.homes[section] = self.text, self.text.append(padded(section.data))
            elif section.name.startswith((".rodata", ".data.rel.ro", ".security.txt")):
                self.homes[section] = self.rodata, self.rodata.append(padded(section.data))
            elif section.name.startswith(".debug_"):
                self.debug.append(Section(section.name, SHT_PROGBITS, data=section.data))
                self.homes[section] = self.debug[-1], 0
            elif section.flags & SHF_WRITE and section.data:
                raise LinkError(f"{section.name} holds a writable global, which a program may not have")
        if not self.rodata.data:
            self.rodata.append(bytes(SLOT))
        self.text.address = PROGRAM_REGION if self.version else self.headers_size
        self.rodata.address = 0 if self.version else self.text.address + len(self.text.data)

    def address_of(self, symbol: Symbol) -> int:
        if symbol.section is None or symbol.section not in self.homes:
            raise LinkError(f"{symbol.name} is not defined in this object")
        output, start = self.homes[symbol.section]
        return output.address + start + symbol.value

    def relocate_call(self, at: int, symbol: Symbol) -> None:
        code, address = self.text.data, self.text.address + at
        if symbol.section:
            (addend,) = struct.unpack_from("<i", code, at + IMMEDIATE)
            struct.pack_into("<i", code, at + IMMEDIATE, (self.address_of(symbol) - address) // SLOT + addend)
        elif self.version:
            code[at + 1] = 0  # a source register of 0 tells a syscall from a call
            struct.pack_into("<I", code, at + IMMEDIATE, murmur3(symbol.name.encode()))
        else:
            self.syscalls.append((address, symbol.name))

    def relocate(self, output: Section, at: int, kind: int, symbol: Symbol) -> None:
        if kind == R_BPF_64_32:
            self.relocate_call(at, symbol)
            return
        # Debug information speaks of the file's addresses, and running code of the machine's.
        mapped = not self.version and output.flags & SHF_ALLOC
        target = self.address_of(symbol) + (PROGRAM_REGION if mapped else 0)
        if kind == R_BPF_64_64:  # lddw, whose two slots each hold half of the address
            target += struct.unpack_from("<I", output.data, at + IMMEDIATE)[0]
            struct.pack_into("<I", output.data, at + IMMEDIATE, target & LOW_32)
            struct.pack_into("<I", output.data, at + SLOT + IMMEDIATE, target >> 32)
        elif kind == R_BPF_64_ABS64:
            struct.pack_into("<Q", output.data, at, target + struct.unpack_from("<Q", output.data, at)[0])
        elif kind in (R_BPF_64_ABS32, R_BPF_64_NODYLD32):
            target += struct.unpack_from("<I", output.data, at)[0]
            struct.pack_into("<I", output.data, at, target & LOW_32)
        else:
            raise LinkError(f"relocation type {kind} is not supported")

    def relocate_all(self) -> None:
        for table in self.inputs:
            if table.kind == SHT_REL and self.inputs[table.info] in self.homes:
                output, start = self.homes[self.inputs[table.info]]
                for offset, kind, symbol in RELOCATION.iter_unpack(table.data):
                    self.relocate(output, start + offset, kind, self.symbols[symbol])

    def rewrite_indirect_calls(self) -> None:
        """Newer LLVM names the register of a callx in its destination field, and v0 reads the immediate."""
        code = self.text.data
        for at in range(0, len(code), SLOT):
            if code[at] == CALLX and code[at + 1] and not self.version:
                code[at + IMMEDIATE], code[at + 1] = code[at + 1], 0

    def dynamic_sections(self) -> list[Section]:
        """What tells the v0 loader of each syscall. They follow .rodata, with .dynamic first."""
        names = string_table(".dynstr", SHF_ALLOC)
        symbols = symbol_table(".dynsym", SHT_DYNSYM, names)
        calls = Section(".rel.dyn", SHT_REL, SHF_ALLOC, link=symbols, entry_size=RELOCATION.size)
        indexes: dict[str, int] = {}
        for address, name in self.syscalls:
            if name not in indexes:
                row = SYMBOL.pack(names.add_string(name), GLOBAL, 0, 0, 0, 0)
                indexes[name] = symbols.append(row) // SYMBOL.size
            calls.append(RELOCATION.pack(address, R_BPF_64_32, indexes[name]))
        dynamic = Section(".dynamic", SHT_DYNAMIC, SHF_ALLOC | SHF_WRITE, bytearray(8 * DYNAMIC_ENTRY.size),
                          link=names, entry_size=DYNAMIC_ENTRY.size)
        sections = [dynamic, symbols, names, calls]
        for before, section in zip([self.rodata, *sections], sections):
            section.address = before.address + len(padded(before.data))
        entries = {DT_REL: calls.address, DT_RELSZ: len(calls.data), DT_RELENT: RELOCATION.size,
                   DT_SYMTAB: symbols.address, DT_SYMENT: SYMBOL.size,
                   DT_STRTAB: names.address, DT_STRSZ: len(names.data), DT_NULL: 0}
        dynamic.data[:] = b"".join(DYNAMIC_ENTRY.pack(*entry) for entry in entries.items())
        return sections

    def function_tables(self, text_index: int) -> list[Section]:
        names = string_table(".strtab")
        table = symbol_table(".symtab", SHT_SYMTAB, names)
        for symbol in self.symbols:
            if symbol.kind == STT_FUNC and symbol.section:
                table.append(SYMBOL.pack(names.add_string(symbol.name), GLOBAL | STT_FUNC, 0, text_index,
                                         self.address_of(symbol), symbol.size))
        return [table, names]

    def program_headers(self, loaded: list[Section]) -> bytes:
        def segment(kind: int, flags: int, first: Section, last: Section) -> bytes:
            size = last.offset + len(last.data) - first.offset
            address = first.address
            return PROGRAM_HEADER.pack(kind, flags, first.offset, address, address, size, size, SLOT)

        if self.version:
            return (segment(PT_LOAD, PF_R, self.rodata, self.rodata)
                    + segment(PT_LOAD, PF_X, self.text, self.text))
        dynamic = next(section for section in loaded if section.kind == SHT_DYNAMIC)
        return (segment(PT_LOAD, PF_R | PF_X, self.text, self.text)
                + segment(PT_LOAD, PF_R, self.rodata, loaded[-1])
                + segment(PT_DYNAMIC, PF_R | PF_W, dynamic, dynamic))

    def entry_address(self) -> int:
        for symbol in self.symbols:
            if symbol.name == "entrypoint":
                return self.address_of(symbol)
        raise LinkError("there is no function named entrypoint")

    def link(self) -> bytes:
        self.place_sections()
        self.relocate_all()
        self.rewrite_indirect_calls()
        loaded = ([self.rodata, self.text] if self.version
                  else [self.text, self.rodata, *self.dynamic_sections()])
        names = string_table(".shstrtab")
        sections = [*loaded, *self.debug, *self.function_tables(loaded.index(self.text) + 1), names]
        name_offsets = [names.add_string(section.name) for section in sections]
        body, table = bytearray(), bytearray(SECTION_HEADER.size)
        for section, name in zip(sections, name_offsets):
            section.offset = self.headers_size + len(body)
            body += padded(section.data)
            table += SECTION_HEADER.pack(
                name, section.kind, section.flags, section.address, section.offset, len(section.data),
                sections.index(section.link) + 1 if section.link else 0, section.info,
                1 if section.kind == SHT_STRTAB else SLOT, section.entry_size)
        segments = self.program_headers(loaded)
        header = FILE_HEADER.pack(
            b"\x7fELF\2\1\1", ET_DYN, EM_BPF, 1, self.entry_address(), FILE_HEADER.size,
            self.headers_size + len(body), self.version, FILE_HEADER.size, PROGRAM_HEADER.size,
            len(segments) // PROGRAM_HEADER.size, SECTION_HEADER.size, len(sections) + 1, len(sections))
        return header + segments + body + table


def main(arguments: list[str]) -> None:
    if len(arguments) < 2 or arguments[2:] not in ([], ["0"], ["3"]):
        sys.exit("usage: link.py IN.o OUT.so [0|3]")
    version = int(arguments[2]) if arguments[2:] else 0
    try:
        Path(arguments[1]).write_bytes(Linker(Path(arguments[0]).read_bytes(), version).link())
    except (LinkError, OSError) as error:
        sys.exit(f"error: {arguments[0]}: {error}")


if __name__ == "__main__":
    main(sys.argv[1:])
