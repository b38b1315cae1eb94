/* GitHub refuses Markdown past a size, in comments and in job summaries. */
#ifndef CU_FIT_H
#define CU_FIT_H

#include "base/buffer.h"

typedef enum CuSizeUnit {
    CU_IN_BYTES,
    CU_IN_CHARACTERS, /* UTF-16 units, the larger way to count them */
} CuSizeUnit;

/*
 * Appends valid UTF-8 `markdown` if it is within `limit`. Otherwise it keeps the lines that fit,
 * closes a code block or <details> that they leave open, and ends with `notice`. The limit must
 * have room for the notice.
 */
void cu_put_fitted_markdown(CuBuffer *out, CuText markdown, size_t limit, CuSizeUnit unit,
                            CuText notice);

#endif
