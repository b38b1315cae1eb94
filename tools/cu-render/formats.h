/* A renderer for each row of record/formats.h. */
#ifndef CU_FORMATS_H
#define CU_FORMATS_H

#include "base/context.h"
#include "record/formats.h"
#include "report/page.h"

#define CU_DECLARE_RENDERER(name, id) CuRenderer cu_render_##id;
CU_FORMATS(CU_DECLARE_RENDERER)

/* An unknown name is exit 2, and gives NULL. */
CuRenderer *cu_find_renderer(CuContext *context, CuText format);

#endif
