/* The tokens of TOML 1.1, for toml.c. Each function that returns false has reported why. */
#ifndef CU_TOML_SCAN_H
#define CU_TOML_SCAN_H

#include "value.h"

typedef struct CuTomlScanner {
    CuContext *context;
    CuArena *arena;
    const char *file;
    CuText rest; /* valid UTF-8, with no control character but tab, LF and the CR of a CRLF */
    uint64_t line;
    CuBuffer scratch;
} CuTomlScanner;

/* Always false. */
__attribute__((format(printf, 2, 3))) bool cu_toml_fail(CuTomlScanner *scanner, const char *format,
                                                        ...);

/* Refuses a text that breaks the rule for `rest`. */
bool cu_toml_check_characters(CuTomlScanner *scanner);

/* These report nothing. */
void cu_toml_skip_spaces(CuTomlScanner *scanner);
/* Skips spaces and a comment, and says whether the line or the text then ended. */
bool cu_toml_take_line_end(CuTomlScanner *scanner);

/* One part of a dotted key, bare or quoted. */
bool cu_toml_key(CuTomlScanner *scanner, CuText *key);
/* Sets the kind and text of a string, boolean, number or date. */
bool cu_toml_scalar(CuTomlScanner *scanner, CuValue *value);

#endif
