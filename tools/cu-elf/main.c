#include "command.h"
#include "program.h"

int main(int argc, char **argv) {
    return cu_main(&cu_elf_program, argc, argv);
}
