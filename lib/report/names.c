#include "names.h"

#include "base/figures.h"

CuText cu_display_name(CuArena *arena, CuText text) {
    return cu_shorten_addresses(arena, text);
}
