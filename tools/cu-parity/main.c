#include "cli/program.h"
#include "parity.h"

int main(int argc, char **argv) {
    return cu_main(&cu_parity_program, argc, argv);
}
