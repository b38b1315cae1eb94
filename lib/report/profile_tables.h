/* Where the CU of traced invocations went. */
#ifndef CU_PROFILE_TABLES_H
#define CU_PROFILE_TABLES_H

#include "document.h"

#include <cu/binary.h>

/* The profiles that come near a limit of the runtime, once for each scenario. */
void cu_add_profile_warnings(CuDocument *document, const CuProfiles *profiles);
/* The most expensive of them in full, each under a heading. */
void cu_add_profiles(CuDocument *document, const CuProfiles *profiles);
/* One of them, with at most `rows` in each table. */
void cu_add_profile(CuDocument *document, const CuProfile *profile, size_t rows);
/* Splits its dominant line by what that calls, and its helpers by the lines that call them. */
void cu_add_line_splits(CuDocument *document, const CuProfile *profile);

#endif
