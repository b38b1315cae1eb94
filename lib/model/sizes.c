#include "sizes.h"

#include "base/number.h"

#include <stdio.h>

static CuFigure in_sol(const char *sign, uint64_t lamports) {
    CuFigure figure;
    int decimals = lamports == 0 || lamports >= 1000000 ? 4 : lamports >= 10000 ? 6 : 9;
    snprintf(figure.text, sizeof figure.text, "%s%.*f", sign, decimals, (double)lamports / 1e9);
    return figure;
}

CuFigure cu_sol(uint64_t lamports) {
    return in_sol("", lamports);
}

CuFigure cu_signed_sol(int64_t lamports) {
    return in_sol(lamports < 0 ? "-" : "+", cu_magnitude(lamports));
}

int cu_order_by_size(const void *a, const void *b) {
    int order = cu_order(((const CuSize *)b)->size, ((const CuSize *)a)->size);
    return order ? order : cu_order_by_name(a, b);
}

void cu_sum_sizes_by_name(CuSizes *sizes) {
    CU_SORT(*sizes, cu_order_by_name);
    size_t kept = 0;
    CU_EACH (const CuSize, size, *sizes) {
        CuSize *last = kept ? &sizes->items[kept - 1] : NULL;
        if (last && cu_equal(last->name, size->name))
            last->size = cu_add(last->size, size->size);
        else
            sizes->items[kept++] = *size;
    }
    sizes->count = kept;
}
