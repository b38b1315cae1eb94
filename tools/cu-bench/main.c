#include "command.h"

int main(int argc, char **argv) {
    return cu_main(&cu_bench_program, argc, argv);
}
