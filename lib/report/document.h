/*
 * The one way to write for people. A renderer says what its blocks are, and the document's writer
 * lays each one out as it comes. Every text may be a log's: the writers escape all of it, so that
 * none becomes markup, a terminal code, a spreadsheet formula or a GitHub workflow command.
 */
#ifndef CU_DOCUMENT_H
#define CU_DOCUMENT_H

#include "grid.h"

#include <cu/policy.h>

typedef struct CuDocumentWriter CuDocumentWriter;

/* CSV holds only the tables. The words of its other blocks are kept in the document's `asides`. */
extern const CuDocumentWriter cu_terminal_writer, cu_markdown_writer, cu_html_writer, cu_csv_writer;

typedef enum CuBlock {
    CU_BLOCK_NONE,
    CU_BLOCK_TITLE,
    CU_BLOCK_HEADING,
    CU_BLOCK_PARAGRAPH,
    CU_BLOCK_ITEM,
    CU_BLOCK_FINDING,
    CU_BLOCK_TABLE,
    CU_BLOCK_COMMAND,
    CU_BLOCK_FOLD,
    CU_BLOCK_END_OF_FOLD,
    CU_BLOCK_END_OF_SECTION,
} CuBlock;

/* Set the first four members and leave the rest zero. It needs no closing. */
typedef struct CuDocument {
    const CuDocumentWriter *writer;
    CuArena *arena;
    CuBuffer *out;
    bool colour;     /* whether a terminal gets colour codes */
    CuBlock last;    /* the block before, which decides the space above the next */
    bool in_section; /* a heading is in force, under which a terminal indents */
    size_t folds;    /* how many are open */
    CuTexts asides;  /* what the format has no place for, for the caller to tell as notes */
} CuDocument;

/* A statement under a word that gives its weight. */
typedef struct CuFinding {
    const char *word; /* such as FAIL or warning: */
    CuColour colour;
    CuText text;
    CuText advice; /* may be absent */
} CuFinding;

/* A format. Each function is called while `last`, `in_section` and `folds` still describe what came
 * before. */
struct CuDocumentWriter {
    /* A title, a heading, a paragraph, an item, or either end of a fold. */
    void (*text)(CuDocument *document, CuBlock block, CuText text);
    void (*finding)(CuDocument *document, const CuFinding *finding);
    void (*table)(CuDocument *document, const CuGrid *grid);
    void (*command)(CuDocument *document, CuText lead, CuText command);
};

/* The name of the whole document. */
void cu_title(CuDocument *document, CuText text);
/* Starts a section, which lasts until the next heading, a fold or cu_end_section. */
void cu_heading(CuDocument *document, CuText text);
void cu_end_section(CuDocument *document);

/* In these, a command or a key between backticks is shown as code. */
void cu_paragraph(CuDocument *document, CuText text);
__attribute__((format(printf, 2, 3))) void cu_say(CuDocument *document, const char *format, ...);
/* One entry of a list. Entries that follow each other are one list. */
void cu_item(CuDocument *document, CuText text);
void cu_items(CuDocument *document, CuTexts texts);
void cu_finding(CuDocument *document, CuFinding finding);

/* Only CSV writes a grid that has no rows. */
void cu_table(CuDocument *document, const CuGrid *grid);
/* A shell command made of cu_put_shell's words, after a few words of `lead`. It can be pasted. */
void cu_command(CuDocument *document, CuText lead, CuText command);

/* What is between these is hidden until the reader opens it. A terminal shows it as a section. */
void cu_open_fold(CuDocument *document, CuText summary);
void cu_close_fold(CuDocument *document);

CuColour cu_status_colour(CuStatus status);
CuColour cu_severity_colour(CuSeverity severity);

#endif
