/* A renderer for each row of record/formats.h. */
#ifndef CU_FORMATS_H
#define CU_FORMATS_H

#include "record/formats.h"
#include "report/page.h"

#define CU_DECLARE_RENDERER(name, id) CuRenderer cu_render_##id;
CU_FORMATS(CU_DECLARE_RENDERER)

#endif
