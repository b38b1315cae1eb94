#include "fetch.h"

int main(int argc, char **argv) {
    return cu_main(&cu_fetch_program, argc, argv);
}
