/* cu-lab: readings.c collects what each run measured, and the other files make a table of it. */
#ifndef CU_LAB_LAB_H
#define CU_LAB_LAB_H

#include "base/map.h"
#include "cli/options.h"
#include "report/figure_table.h"
#include "table.h"

#include <cu/transaction.h>

enum {
    CU_LAB_MAX_PRIMITIVES = 4096,
    CU_LAB_MAX_RUNS = 64,
    CU_LAB_MAX_NAME_BYTES = 1024,
    CU_LAB_MAX_PROVENANCE = 256, /* distinct pairs of key and value */
};

typedef struct CuLabSettings {
    CuTableFormat format;
    CuText probe;
    CuCount overhead;
    CuText notes;
    CuPairs provenance;
    CuText baseline;
    CuPolicy policy;
    bool allow_missing;
    bool allow_mixed;
} CuLabSettings;

/* One primitive in one run. */
typedef struct CuLabReading {
    bool seen;
    uint64_t line;
    CuCount disc;
    CuCount whole;
    CuCount bracketed;
    CuText trouble;    /* why it has no bracket, when it should have one */
    bool whole_varies; /* it is in several instructions of different cost */
    bool holds_scopes;
} CuLabReading;

typedef struct CuLabPrimitive {
    CuText name;
    size_t order;
    CU_LIST(CuLabReading) runs; /* by the index of the run; later runs may be missing */
} CuLabPrimitive;

/* Set `arena` and start from zeros. Free `by_name` at the end. */
typedef struct CuLabReadings {
    CuArena *arena;
    CuTexts runs;
    CU_LIST(CuLabPrimitive *) primitives;
    CuMap by_name;
    CuPairs provenance; /* a key comes once for each value that it had */
    uint64_t transactions;
    uint64_t damaged; /* transactions in which a primitive may have run unseen */
    uint64_t nameless_failures;
} CuLabReadings;

/* readings.c. A primitive with two costs in one run is exit 3. */
bool cu_lab_read(CuContext *context, CuLabReadings *readings, const CuTransaction *transaction);
bool cu_lab_read_provenance(CuContext *context, CuLabReadings *readings, const CuPair *item);
/* Gives the index of the run in `file`, which may be new. */
bool cu_lab_add_run(CuContext *context, CuLabReadings *readings, CuText file, size_t *run);
/* Exit 3 unless every run has the same figures for the same primitives. */
bool cu_lab_require_agreement(CuContext *context, const CuLabReadings *readings);

/* tabulate.c */
bool cu_lab_tabulate(CuContext *context, CuLabReadings *readings, const CuLabSettings *settings,
                     CuLabTable *table);

/* compare.c: gives each row its `change`, and the table its verdicts. */
bool cu_lab_compare(CuContext *context, CuArena *arena, const CuLabSettings *settings,
                    CuLabTable *table);

/* print.c */
bool cu_lab_print(CuContext *context, CuArena *arena, const CuLabSettings *settings,
                  const CuLabTable *table);

/* The provenance keys that move a primitive's cost. Ends in NULL. */
extern const char *const cu_lab_guarded_keys[];

extern const CuOptionGroup cu_lab_options;
extern const CuCommand cu_lab_program;

#endif
