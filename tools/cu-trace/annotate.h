/* Writes a capture again, with what its traces show of each call. */
#ifndef CU_ANNOTATE_H
#define CU_ANNOTATE_H

#include "join.h"

/*
 * Copies the file to standard output, with `cuCalls` in place of each `cuTraces`, and a `cuProfile`
 * line before the first use of each profile. `offered` has the CuOffers for each `cuTraces` name.
 * Also tells whether the capture has any transaction.
 */
bool cu_annotate_capture(CuContext *context, CuText path, const CuMap *offered, bool *has_samples);

#endif
