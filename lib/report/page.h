/* What a renderer is given. */
#ifndef CU_PAGE_H
#define CU_PAGE_H

#include "document.h"

#include <cu/report.h>

/* What only the command line knows of a run, for the command that accepts its rises. */
typedef struct CuCommandLine {
    bool known;           /* false in a filter, which sees only its own flags */
    CuTexts flags;        /* those that shape a baseline's entry and are not in the report */
    bool finds_its_input; /* it names no file, so the config chose them */
    bool from_npm;        /* so cu-ci is not on the PATH of the user's shell */
    CuText saved_json;    /* where this run's JSON report is kept; may be absent */
} CuCommandLine;

/* What a renderer draws, and where. It may use the arena freely. */
typedef struct CuPage CuPage;
struct CuPage {
    const CuReport *report;
    CuHistory history; /* oldest first, ending with this run; empty without --history */
    CuReal margin_pct;
    CuCount unit_price;        /* in micro-lamports, for the fee in an explanation */
    const CuScenario *subject; /* the one scenario that an explanation is of */
    CuText test; /* --test, and then the subject and profiles of the tests that match it */
    const CuScenario *test_subject;
    const CuReport *test_report;
    CuText caution; /* a sentence for the top of an explanation */
    CuCommandLine command_line;
    bool colour;
    CuArena *arena;
    CuBuffer *out;
    /* May be NULL. Writes and empties `out`, so that a large report need not be held whole. */
    void (*drain)(const CuPage *page);
};

typedef void CuRenderer(const CuPage *page);

/* A document that goes on after whatever is on the page already. */
static inline CuDocument cu_document_on(const CuPage *page, const CuDocumentWriter *writer) {
    return (CuDocument){
        .writer = writer, .arena = page->arena, .out = page->out, .colour = page->colour};
}

#endif
