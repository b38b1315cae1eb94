#include "cli/program.h"
#include "command.h"

int main(int argc, char **argv) {
    return cu_main(&cu_elf_program, argc, argv);
}
