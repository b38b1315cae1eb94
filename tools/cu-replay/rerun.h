/* Runs a capture's transactions on other builds, and writes what they did there. */
#ifndef CU_REPLAY_RERUN_H
#define CU_REPLAY_RERUN_H

#include "base/map.h"
#include "builds.h"
#include "layouts.h"
#include "machine.h"

typedef struct CuRerunJob {
    const CuCapture *capture;
    CuReplacements old; /* the builds whose behaviour the new ones are held to */
    CuReplacements now;
    CuLayoutOwners layouts;
    bool allow_behavior_change;
    CuText cluster; /* where some of the builds came from */
    int output;
    int old_output; /* for the old side's capture, which a gate can pair with the other; or 0 */
    /*
     * From the names of some tests to the CuText that each is called on the old side, which then
     * has no others. Those others keep their recorded lines, and behaviour is not compared.
     */
    const CuMap *tests;
} CuRerunJob;

bool cu_rerun(CuContext *context, CuMachine *machine, const CuRerunJob *job);

/* Of `names`, the tests whose every transaction is verified, and ends alike on the old builds. */
bool cu_find_accepted_tests(CuContext *context, CuArena *arena, CuMachine *machine,
                            const CuRerunJob *job, const CuTexts *names, CuTexts *accepted);

#endif
