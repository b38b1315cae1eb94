#include "cli/program.h"
#include "command.h"

int main(int argc, char **argv) {
    return cu_main(&cu_replay_program, argc, argv);
}
