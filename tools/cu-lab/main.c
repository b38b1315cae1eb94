#include "lab.h"
#include "program.h"

int main(int argc, char **argv) {
    return cu_main(&cu_lab_program, argc, argv);
}
