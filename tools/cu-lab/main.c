#include "cli/program.h"
#include "lab.h"

int main(int argc, char **argv) {
    return cu_main(&cu_lab_program, argc, argv);
}
