#include "comment.h"

int main(int argc, char **argv) {
    return cu_main(&cu_comment_program, argc, argv);
}
