/*
 * The filter that lets most lines of a capture go unread. A line has a hint when it holds one of a
 * few rare pairs of bytes, or begins or ends in one of a few ways. tests/unit/test_forms.c checks
 * that every form of line has one.
 */
#ifndef CU_HINTS_H
#define CU_HINTS_H

#include "base/scan.h"
#include "base/text.h"

/* None may name a digit, since a stencil cannot tell one from another. */
static const CuPairGroup cu_hint_pairs[CU_PAIR_GROUPS] = {
    {"\n\x1b", NULL}, /* the end of the line, or a colour */
    {"\"'", NULL},    /* a string */
    {"P", "rFA"},     /* Program, BPF, PASS */
    {"{", NULL},      /* an object */
    {"L", "o "},      /* Log truncated, Log Messages, Logs, FAIL */
    {"CST", "UTr"},   /* CU_SCENARIO, START, STDERR, Transaction */
    {".-", ". "},     /* test NAME ..., ---- NAME stdout */
    {"^", "["},       /* a colour's escape, spelled out */
};

/* For the forms with no rare pair. `line` is followed by its line end. */
static inline bool cu_has_hint_at_edge(CuText line) {
    if (line.data[0] == '>' || line.data[0] == 'I')
        return true; /* another explorer's `> Invoking` */
    switch (line.length ? line.data[line.length - 1] : 0) {
    case '[':
        return true;
    case ']': /* the rest of a wrapped line */
        return line.length > 2 && cu_ends((CuText){line.data, line.length - 2}, "invoke [");
    case ')':
        return cu_contains(line, "Running ");
    default: /* running N tests */
        return cu_ends(line, " test") || cu_ends(line, " tests");
    }
}

#endif
