/* Which files a run reads. */
#ifndef CU_INPUTS_H
#define CU_INPUTS_H

/* Where `cu-ci test` keeps its recording, which a command with no other input reads. */
#define CU_KEPT_CAPTURE ".cu/capture.ndjson"

#endif
