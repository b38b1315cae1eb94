#include "command.h"
#include "program.h"

int main(int argc, char **argv) {
    return cu_main(&cu_trace_program, argc, argv);
}
