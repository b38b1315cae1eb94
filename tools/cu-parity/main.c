#include "parity.h"
#include "program.h"

int main(int argc, char **argv) {
    return cu_main(&cu_parity_program, argc, argv);
}
